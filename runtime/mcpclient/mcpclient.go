// Package mcpclient supports the typed client that //mcp:package client generates:
//
//	client := NewMCPClient(mcptest.New(t, server.MCPRouter())) // or gosdk.Conn(session)
//	greeting, err := client.Greet(ctx, GreetArgs{Name: "world"})
//
// A method fails with a [*ToolError] if the tool reported an error, and with a
// [*runtime.ProtocolError] if the server refused the request.
package mcpclient

import (
	"context"
	"fmt"

	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/wire"
)

// Conn carries calls to a server. A *mcptest.Client is one, and gosdk.Conn makes one from a session of the official SDK.
type Conn interface {
	// CallTool sends tools/call with arguments, a JSON object, and returns the
	// CallToolResult as JSON. A result with isError set is not an error here.
	CallTool(ctx context.Context, name string, arguments []byte) ([]byte, error)
}

// ToolError is an error that a tool reported as its result: the handler failed, or the arguments broke the schema.
type ToolError struct {
	// Tool is the tool's name.
	Tool string
	// Text is what a model would read: the result's text blocks, joined by line breaks.
	Text string
	// Result is the whole result.
	Result *runtime.Result
}

// Error returns the tool's name and the text.
func (e *ToolError) Error() string { return e.Tool + ": " + e.Text }

// TruncatedError says that the server sent only a part of the result. A method
// returns that part with it: the start of a text that is longer than the server's
// limit, or some elements of a list in a tool with budget=.
type TruncatedError struct {
	// Tool is the tool's name.
	Tool string
	// Returned and Total count the list's elements, or the text's bytes.
	Returned, Total int
	// NextOffset is what to give [Offset] for the next part, or 0 if there is no way to get it.
	NextOffset int
}

// Error says how much of the result was sent.
func (e *TruncatedError) Error() string {
	return fmt.Sprintf("%s: the server shortened the result from %d to %d", e.Tool, e.Total, e.Returned)
}

// Option is an argument that a tool has because of its directive, and not because its Go function takes it.
type Option struct {
	key   string
	write func(*wire.Encoder)
}

// Fields chooses the properties to return, for a tool with the key fields. The others keep their zero values.
func Fields(paths ...string) Option {
	return Option{resultfit.FieldsKey, func(e *wire.Encoder) { wire.EncodeSlice(e, &paths, wire.EncodeString) }}
}

// Offset skips the first n elements of the list, for a readonly tool with budget=.
func Offset(n int) Option {
	return Option{resultfit.OffsetKey, func(e *wire.Encoder) { wire.EncodeInt(e, &n) }}
}
