// Package onsdk serves tools with modelcontextprotocol/go-sdk.
package onsdk

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/bench/internal/launch"
)

// New returns a server with no tools.
func New() *mcp.Server {
	return mcp.NewServer(&mcp.Implementation{Name: "bench", Version: "1.0.0"}, nil)
}

// Add adds a typed tool. The SDK infers its schemas unless they are given,
// which is how to state constraints.
func Add[A, R any](server *mcp.Server, name, description, input, output string, run func(context.Context, A) (R, error)) {
	tool := &mcp.Tool{Name: name, Description: description}
	if input != "" {
		tool.InputSchema, tool.OutputSchema = json.RawMessage(input), json.RawMessage(output)
	}
	mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, args A) (*mcp.CallToolResult, R, error) {
		result, err := run(ctx, args)
		return nil, result, err
	})
}

// Main runs the server. The SDK speaks 2026-07-28 over HTTP only when it is stateless.
func Main(server *mcp.Server) {
	launch.Main(
		func() error { return server.Run(context.Background(), &mcp.StdioTransport{}) },
		func() http.Handler {
			options := &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}
			return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
		},
	)
}
