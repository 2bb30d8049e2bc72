// Package mount is the code of docs/mcp-go.md, where a test keeps it the same.
package mount

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpgen/mcpgen/runtime"
)

// Mount adds the routers' tools to an mcp-go server.
func Mount(s *server.MCPServer, opts runtime.Options, routers ...runtime.Router) error {
	inner, err := runtime.NewServer(opts, routers...)
	if err != nil {
		return err
	}
	listings, err := inner.Tools(runtime.Peer{})
	if err != nil {
		return err
	}
	call := func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		peer := runtime.Peer{Header: request.Header}
		encoded, err := inner.CallTool(ctx, peer, request.Params.Name, request.Params.RawArguments)
		if err != nil {
			return nil, err
		}
		var result mcp.CallToolResult
		return &result, json.Unmarshal(encoded, &result)
	}
	for _, listing := range listings {
		// The schemas stay raw, since mcp.Tool would drop keywords that it has no field for.
		var listed struct{ InputSchema, OutputSchema json.RawMessage }
		var tool mcp.Tool
		if err := errors.Join(json.Unmarshal(listing.JSON, &tool), json.Unmarshal(listing.JSON, &listed)); err != nil {
			return err
		}
		tool.InputSchema, tool.RawInputSchema = mcp.ToolInputSchema{}, listed.InputSchema
		tool.OutputSchema, tool.RawOutputSchema = mcp.ToolOutputSchema{}, listed.OutputSchema
		s.AddTool(tool, call)
	}
	return nil
}
