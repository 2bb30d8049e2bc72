// Package mcpgo serves generated routers from a server of github.com/mark3labs/mcp-go,
// beside what it already has. That server keeps its transport and its authentication,
// so tools can be moved to mcpgen one at a time.
//
// [Mount] adds the tools, and [MountAll] everything. A program that decides which tools to register,
// or that changes them first, takes them from [Tools], [Prompts] and [Resources] instead.
//
// Calls are decoded, validated and recovered from panics as they are under
// [runtime.Main]. Of the [runtime.Options], those that choose items and those that
// apply to one call are used; those of the transports are not. A tool's scopes are
// checked only if the program names the caller with [runtime.WithCaller].
// Handlers can report progress and log, but cannot elicit, sample or list roots.
package mcpgo

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/internal/adapter"
)

// Tool holds the two arguments of [server.MCPServer.AddTool], and what a program needs to decide whether to add them.
type Tool struct {
	// Tool may be changed, to translate its description or to rename it for example.
	// Its schemas are in RawInputSchema and RawOutputSchema.
	Tool    mcp.Tool
	Handler server.ToolHandlerFunc
	Group   string
	Scopes  []string
	// Aliases are other names for the tool. mcp-go lists every name that can be called, so nothing adds them for you.
	Aliases []string
}

// Prompt holds the two arguments of [server.MCPServer.AddPrompt].
type Prompt struct {
	Prompt  mcp.Prompt
	Handler server.PromptHandlerFunc
	Group   string
}

// Resource holds the two arguments of [server.MCPServer.AddResource], or those of
// [server.MCPServer.AddResourceTemplate]. Either Resource or Template is nil.
type Resource struct {
	Resource *mcp.Resource
	Template *mcp.ResourceTemplate
	Handler  func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error)
	Group    string
}

// Tools returns the routers' tools, for the program to register as it does its own.
// opts.Filter refuses calls to a tool, but only [Mount] can also hide it from a list.
func Tools(opts runtime.Options, routers ...runtime.Router) ([]Tool, error) {
	items, err := sdk.Only(opts, routers, runtime.KindTool)
	return items.Tools, err
}

// Prompts is like [Tools], for prompts.
func Prompts(opts runtime.Options, routers ...runtime.Router) ([]Prompt, error) {
	items, err := sdk.Only(opts, routers, runtime.KindPrompt)
	return items.Prompts, err
}

// Resources is like [Tools], for resources and resource templates.
func Resources(opts runtime.Options, routers ...runtime.Router) ([]Resource, error) {
	items, err := sdk.Only(opts, routers, runtime.KindResource)
	return items.Resources, err
}

var sdk = adapter.SDK[Tool, Prompt, Resource]{
	Package: "mcpgo", InsteadOfVerifier: "check the token in your HTTP middleware, and call runtime.WithCaller there",
	Tool: newTool, Prompt: newPrompt, Resource: newResource,
}

type sdkItems = adapter.Items[Tool, Prompt, Resource]

func newTool(inner *runtime.Server, listing runtime.Listing) (Tool, error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(listing.JSON, &members); err != nil {
		return Tool{}, err
	}
	// The schemas stay raw, because mcp.Tool would drop the keywords that it has no field for.
	input, output := members["inputSchema"], members["outputSchema"]
	delete(members, "inputSchema")
	delete(members, "outputSchema")
	var tool mcp.Tool
	if err := json.Unmarshal(marshal(members), &tool); err != nil {
		return Tool{}, err
	}
	tool.RawInputSchema, tool.RawOutputSchema, tool.Meta = input, output, exactMeta(listing.JSON)
	return Tool{
		Tool: tool, Handler: toolHandler(inner, listing.Name),
		Group: listing.Item.Group, Scopes: slices.Clone(listing.Item.Tool.Scopes), Aliases: listing.Aliases,
	}, nil
}

func toolHandler(inner *runtime.Server, name string) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		// A program that builds a request itself sets only Arguments.
		arguments := request.Params.RawArguments
		if len(arguments) == 0 {
			var err error
			if arguments, err = json.Marshal(request.Params.Arguments); err != nil {
				return nil, fmt.Errorf("mcpgo: the arguments of %s: %w", name, err)
			}
		}
		encoded, err := inner.CallTool(ctx, peerOf(ctx, request.Header, request.Params.Meta), name, arguments)
		if err != nil {
			return nil, err
		}
		return decodeResult(encoded)
	}
}

func newPrompt(inner *runtime.Server, listing runtime.Listing) (Prompt, error) {
	prompt := Prompt{Group: listing.Item.Group}
	prompt.Handler = func(ctx context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		peer := peerOf(ctx, request.Header, request.Params.Meta)
		encoded, err := inner.GetPrompt(ctx, peer, listing.Name, marshal(request.Params.Arguments))
		if err != nil {
			return nil, err
		}
		return decodePrompt(encoded)
	}
	err := json.Unmarshal(listing.JSON, &prompt.Prompt)
	return prompt, err
}

func newResource(inner *runtime.Server, listing runtime.Listing) (Resource, error) {
	resource := Resource{Group: listing.Item.Group}
	resource.Handler = func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		encoded, err := inner.ReadResource(ctx, peerOf(ctx, request.Header, request.Params.Meta), request.Params.URI)
		if err != nil {
			return nil, err
		}
		return decodeContents(encoded)
	}
	err := json.Unmarshal(listing.JSON, &resource.Template)
	if err == nil && resource.Template.URITemplate == nil {
		resource.Template = nil
		err = json.Unmarshal(listing.JSON, &resource.Resource)
	}
	return resource, err
}
