package gosdk

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// Conn returns a connection for a generated NewMCPClient. The session's
// transport, authentication and handlers, such as that for elicitation, all apply.
func Conn(session *mcp.ClientSession) mcpclient.Conn { return sessionConn{session} }

type sessionConn struct{ session *mcp.ClientSession }

func (c sessionConn) CallTool(ctx context.Context, name string, arguments []byte) ([]byte, error) {
	call := func() (*mcp.CallToolResult, error) {
		return c.session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	}
	result, err := call()
	// The SDK sends a tool's x-mcp-header arguments as headers only after it has listed that tool.
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code == mcp.CodeHeaderMismatch && c.lists(ctx, name) {
		result, err = call()
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return nil, &runtime.ProtocolError{Code: int(refusal.Code), Message: refusal.Message, Data: string(refusal.Data)}
	}
	if err != nil {
		return nil, err
	}
	if err := restoreNumbers(result); err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

// lists reports whether the server lists a tool.
func (c sessionConn) lists(ctx context.Context, name string) bool {
	for tool, err := range c.session.Tools(ctx, nil) {
		if err == nil && tool.Name == name {
			return true
		}
	}
	return false
}

// restoreNumbers replaces the structured content by its copy in a text block.
// Older releases of the SDK read its numbers as float64, which rounds large integers.
func restoreNumbers(result *mcp.CallToolResult) error {
	if result.StructuredContent == nil {
		return nil
	}
	for _, block := range result.Content {
		var copied any
		text, ok := block.(*mcp.TextContent)
		if ok && json.Unmarshal([]byte(text.Text), &copied) == nil && reflect.DeepEqual(copied, result.StructuredContent) {
			result.StructuredContent = json.RawMessage(text.Text)
			return nil
		}
	}
	if mayBeRounded(result.StructuredContent) {
		return errors.New("the result has a number of 2^53 or more, which the SDK may have rounded, " +
			"and no whole copy as text; raise the server's Options.MaxTextBytes")
	}
	return nil
}

func mayBeRounded(value any) bool {
	switch value := value.(type) {
	case float64:
		return math.Abs(value) >= 1<<53
	case []any:
		return slices.ContainsFunc(value, mayBeRounded)
	case map[string]any:
		return mayBeRounded(slices.Collect(maps.Values(value)))
	}
	return false
}
