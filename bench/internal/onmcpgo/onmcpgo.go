// Package onmcpgo serves tools with mark3labs/mcp-go.
package onmcpgo

import (
	"context"
	"encoding/json"
	"net/http"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpgen/mcpgen/bench/internal/launch"
)

// New returns a server with no tools. It validates if BENCH_VALIDATE is set.
func New() *server.MCPServer {
	options := []server.ServerOption{server.WithToolCapabilities(false)}
	if os.Getenv("BENCH_VALIDATE") != "" {
		options = append(options, server.WithInputSchemaValidation(), server.WithOutputSchemaValidation())
	}
	return server.NewMCPServer("bench", "1.0.0", options...)
}

// Add adds a typed tool. The library infers its schemas unless they are given,
// which is how to state constraints.
func Add[A, R any](s *server.MCPServer, name, description, input, output string, run func(context.Context, A) (R, error)) {
	var tool mcp.Tool
	if input == "" {
		tool = mcp.NewTool(name, mcp.WithDescription(description), mcp.WithInputSchema[A](), mcp.WithOutputSchema[R]())
	} else {
		tool = mcp.NewToolWithRawSchema(name, description, json.RawMessage(input))
		tool.RawOutputSchema = json.RawMessage(output)
	}
	s.AddTool(tool, mcp.NewStructuredToolHandler(func(ctx context.Context, _ mcp.CallToolRequest, args A) (R, error) {
		return run(ctx, args)
	}))
}

// Main runs the server.
func Main(s *server.MCPServer) {
	launch.Main(
		func() error { return server.ServeStdio(s) },
		func() http.Handler { return server.NewStreamableHTTPServer(s) },
	)
}
