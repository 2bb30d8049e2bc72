package gosdk

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
)

// clientRequest is an mcp.ServerRequest with any type of parameters.
type clientRequest interface {
	mcp.Request
	ProtocolVersion() string
	ClientInfo() *mcp.Implementation
	ClientCapabilities() *mcp.ClientCapabilities
}

// peerOf describes the client that sent a request.
func peerOf(ctx context.Context, request clientRequest) runtime.Peer {
	peer := runtime.Peer{Revision: request.ProtocolVersion()}
	// A list request may have no parameters, and they are then a nil pointer.
	if params := request.GetParams(); !reflect.ValueOf(params).IsNil() && len(params.GetMeta()) > 0 {
		peer.Meta = marshal(params.GetMeta())
	}
	if client := request.ClientInfo(); client != nil {
		peer.Client.Name, peer.Client.Version = client.Name, client.Version
	}
	if capabilities := request.ClientCapabilities(); capabilities != nil {
		peer.Client.Capabilities = string(marshal(capabilities))
	}
	if session, _ := request.GetSession().(*mcp.ServerSession); session != nil {
		peer.Notify = func(method string, params []byte) error { return notify(ctx, session, method, params) }
	}
	extra := request.GetExtra()
	if extra == nil {
		return peer
	}
	peer.Header = extra.Header
	if token := extra.TokenInfo; token != nil {
		peer.Caller = &runtime.Caller{Subject: token.UserID, Scopes: token.Scopes, Expiry: token.Expiration}
		if len(token.Extra) > 0 {
			peer.Caller.Claims = marshal(token.Extra)
		}
	}
	return peer
}

// marshal returns nil for a value that cannot be encoded, which only the program's own middleware can put in a request.
func marshal(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}

// notify sends a progress report or a log message. The SDK drops the log levels that the client does not want.
func notify(ctx context.Context, session *mcp.ServerSession, method string, params []byte) error {
	switch method {
	case "notifications/progress":
		report, err := decode[mcp.ProgressNotificationParams](params, nil)
		if err != nil {
			return err
		}
		return session.NotifyProgress(ctx, report)
	case "notifications/message":
		message, err := decode[mcp.LoggingMessageParams](params, nil) //nolint:staticcheck // deprecated, but still sent
		if err != nil {
			return err
		}
		return session.Log(ctx, message) //nolint:staticcheck // as above
	}
	return errors.ErrUnsupported
}

// decode turns what a method of runtime.Server returns into what the SDK expects.
func decode[T any](encoded []byte, err error) (*T, error) {
	if err != nil {
		return nil, errorForSDK(err)
	}
	value := new(T)
	if err := json.Unmarshal(encoded, value); err != nil {
		return nil, err
	}
	return value, nil
}

func errorForSDK(err error) error {
	refusal, ok := errors.AsType[*runtime.ProtocolError](err)
	if !ok {
		return err
	}
	return &jsonrpc.Error{Code: int64(refusal.Code), Message: refusal.Message, Data: json.RawMessage(refusal.Data)}
}

// rawMeta is a _meta whose numbers do not pass through float64.
type rawMeta map[string]json.RawMessage

func (raw rawMeta) forSDK() mcp.Meta {
	if raw == nil {
		return nil
	}
	meta := make(mcp.Meta, len(raw))
	for key, value := range raw {
		meta[key] = value
	}
	return meta
}

// decodeResult passes structured content and _meta on as they are. Only a result with more
// than text takes the SDK's own, slower, decoding.
func decodeResult(encoded []byte) (*mcp.CallToolResult, error) {
	var plain struct {
		Content []struct {
			Type, Text  string
			Annotations json.RawMessage
			Meta        json.RawMessage `json:"_meta"`
		}
		StructuredContent json.RawMessage
		IsError           bool
		Meta              rawMeta `json:"_meta"`
	}
	if err := json.Unmarshal(encoded, &plain); err != nil {
		return nil, err
	}
	result := &mcp.CallToolResult{IsError: plain.IsError}
	for _, block := range plain.Content {
		if block.Type == "text" && block.Annotations == nil && block.Meta == nil {
			result.Content = append(result.Content, &mcp.TextContent{Text: block.Text})
		}
	}
	if len(result.Content) < len(plain.Content) {
		if err := result.UnmarshalJSON(encoded); err != nil {
			return nil, err
		}
	}
	result.Meta = plain.Meta.forSDK()
	if plain.StructuredContent != nil {
		result.StructuredContent = plain.StructuredContent
	}
	return result, nil
}
