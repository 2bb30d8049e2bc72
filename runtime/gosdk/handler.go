package gosdk

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/wire"
)

// The exported functions of this file are for generated code. With them, it
// calls a handler that was written for mcp.AddTool as that function would.

// mountedCall is a call that came through the SDK's server.
type mountedCall struct {
	request *mcp.CallToolRequest
	// inputRequired is the handler's result if it asks the client for input,
	// which a runtime.Result cannot express.
	inputRequired *mcp.CallToolResult
}

type mountedCallKey struct{}

// withRequest returns an SDK handler whose context gives [Request] the SDK's own
// request, and so its session.
func withRequest(next mcp.ToolHandler) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		mounted := &mountedCall{request: request}
		result, err := next(context.WithValue(ctx, mountedCallKey{}, mounted), request)
		if mounted.inputRequired != nil {
			return mounted.inputRequired, nil
		}
		return result, err
	}
}

// Request is called by generated code. It returns the request for a handler that
// takes one. For a tool mounted on the SDK's server, that is the SDK's own.
// Otherwise it has the name, the arguments, _meta, the HTTP headers and the
// token, and its Session is nil.
func Request(ctx context.Context, call *runtime.Call) *mcp.CallToolRequest {
	if mounted, ok := ctx.Value(mountedCallKey{}).(*mountedCall); ok {
		return mounted.request
	}
	from := runtime.RequestFrom(ctx)
	var message struct {
		Params struct {
			Meta mcp.Meta `json:"_meta"`
		} `json:"params"`
	}
	_ = json.Unmarshal(from.Raw(), &message) // a _meta that is not an object counts as none
	request := &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{
		Meta: message.Params.Meta, Name: call.Item().Name, Arguments: bytes.Clone(call.Arguments()),
	}}
	header, caller := from.Header(), from.Caller()
	if header != nil || caller != nil {
		request.Extra = &mcp.RequestExtra{Header: header}
	}
	if caller != nil {
		token := &auth.TokenInfo{UserID: caller.Subject, Scopes: caller.Scopes, Expiration: caller.Expiry}
		_ = json.Unmarshal(caller.Claims, &token.Extra) // a caller may have no claims
		request.Extra.TokenInfo = token
	}
	return request
}

// Error is called by generated code. It gives a handler's error the meaning that
// it has in the SDK: a *jsonrpc.Error, if not wrapped, fails the request, and the
// client reads any other error's own text, without that of its causes.
func Error(err error) error {
	if refusal, ok := err.(*jsonrpc.Error); ok { //nolint:errorlint // the SDK does not unwrap it either
		return &runtime.ProtocolError{Code: int(refusal.Code), Message: refusal.Message, Data: string(refusal.Data)}
	}
	return handlerError{err}
}

// handlerError has no Unwrap method, through which the runtime would find causes
// to add to the text. Middleware can still use errors.Is and errors.As.
type handlerError struct{ err error }

func (e handlerError) Error() string        { return e.err.Error() }
func (e handlerError) Is(target error) bool { return errors.Is(e.err, target) }
func (e handlerError) As(target any) bool   { return errors.As(e.err, target) }

// Reply is called by generated code. It sets the result of a handler that
// returned result, which may be nil. Unless out is nil, its JSON is the
// structured content.
func Reply(ctx context.Context, call *runtime.Call, result *mcp.CallToolResult, out any) error {
	if out == nil || ignoresOutput(result) {
		return send(ctx, call, result, nil)
	}
	structured, err := json.Marshal(out)
	if err != nil {
		return fmt.Errorf("marshaling output: %w", err)
	}
	return send(ctx, call, result, structured)
}

// ReplyEncoded is called by generated code. It is [Reply] for an output that has a generated encoder.
func ReplyEncoded(ctx context.Context, call *runtime.Call, result *mcp.CallToolResult, encode func(*wire.Encoder)) error {
	if ignoresOutput(result) {
		return send(ctx, call, result, nil)
	}
	e := call.Structured()
	encode(e)
	if e.Err() != nil {
		return nil //nolint:nilerr // the runtime reports the encoder's error, as for any other tool
	}
	return send(ctx, call, result, e.Bytes())
}

// ignoresOutput reports whether the Out that came with result is only a placeholder.
func ignoresOutput(result *mcp.CallToolResult) bool {
	return result != nil && (result.IsError || asksForInput(result))
}

func asksForInput(result *mcp.CallToolResult) bool {
	return result.InputRequests != nil || result.RequestState != ""
}

// send sets result, with structured as its structured content unless that is nil.
func send(ctx context.Context, call *runtime.Call, result *mcp.CallToolResult, structured []byte) error {
	isObject := bytes.HasPrefix(structured, []byte("{"))
	if result == nil && isObject { // the usual case, which needs no second pass over the JSON
		text := string(structured)
		call.SetResult(&runtime.Result{Content: []runtime.Content{runtime.WholeText(text)}, Structured: text})
		return nil
	}
	reply := *cmp.Or(result, &mcp.CallToolResult{}) // a copy, since a handler may return one value to every call
	// A task may outlive the SDK's request, which then can no longer carry its questions.
	mounted, ok := ctx.Value(mountedCallKey{}).(*mountedCall)
	if ok && asksForInput(&reply) && runtime.RequestFrom(ctx).TaskID() == "" {
		mounted.inputRequired = &reply
		return errors.New("the tool asked the client for input")
	}
	if structured != nil {
		reply.StructuredContent = json.RawMessage(structured)
		// Older clients read structured content only if it is an object.
		if reply.Content == nil || !isObject {
			reply.Content = append(slices.Clip(reply.Content), &mcp.TextContent{Text: string(structured)})
		}
	}
	encoded, err := json.Marshal(&reply)
	if err != nil {
		return fmt.Errorf("marshaling the result: %w", err)
	}
	return call.SetResultJSON(encoded)
}
