// Package mcpgo serves generated routers from a server of github.com/mark3labs/mcp-go,
// beside what it already has. That server keeps its transport and its authentication,
// so tools can be moved to mcpgen one at a time.
//
// [Mount] adds everything. A program that decides which tools to register, or that
// changes them first, takes them from [Tools], [Prompts] and [Resources] instead.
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
	"errors"
	"fmt"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpgen/mcpgen/runtime"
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
	a, err := newAdapter(opts, routers)
	return a.tools, err
}

// Prompts is like [Tools], for prompts.
func Prompts(opts runtime.Options, routers ...runtime.Router) ([]Prompt, error) {
	opts.Tasks = nil // A store serves one server, which is the one that Tools makes.
	a, err := newAdapter(opts, routers)
	return a.prompts, err
}

// Resources is like [Tools], for resources and resource templates.
func Resources(opts runtime.Options, routers ...runtime.Router) ([]Resource, error) {
	opts.Tasks = nil // As in Prompts.
	a, err := newAdapter(opts, routers)
	return a.resources, err
}

// adapter holds the items of a runtime.Server in mcp-go's types.
type adapter struct {
	inner     *runtime.Server
	listings  []runtime.Listing
	tools     []Tool
	prompts   []Prompt
	resources []Resource
}

func newAdapter(opts runtime.Options, routers []runtime.Router) (adapter, error) {
	if opts.Verifier != nil {
		return adapter{}, errors.New("mcpgo: Options.Verifier would never be called; " +
			"check the token in your HTTP middleware, and call runtime.WithCaller there")
	}
	inner, err := runtime.NewServer(opts, routers...)
	if err != nil {
		return adapter{}, fmt.Errorf("mcpgo: %w", err)
	}
	a := adapter{inner: inner, listings: inner.Listings()}
	for _, listing := range a.listings {
		if err := a.add(listing); err != nil {
			return adapter{}, fmt.Errorf("mcpgo: %s %s: %w", listing.Item.Kind, listing.Name, err)
		}
	}
	return a, nil
}

func (a *adapter) add(listing runtime.Listing) error {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(listing.JSON, &members); err != nil {
		return err
	}
	switch {
	case listing.Item.Tool != nil:
		return a.addTool(listing, members)
	case listing.Item.Prompt != nil:
		prompt := Prompt{Group: listing.Item.Group, Handler: a.promptHandler(listing.Name)}
		err := json.Unmarshal(listing.JSON, &prompt.Prompt)
		a.prompts = append(a.prompts, prompt)
		return err
	}
	var err error
	resource := Resource{Group: listing.Item.Group, Handler: a.readResource}
	if members["uriTemplate"] != nil {
		err = json.Unmarshal(listing.JSON, &resource.Template)
	} else {
		err = json.Unmarshal(listing.JSON, &resource.Resource)
	}
	a.resources = append(a.resources, resource)
	return err
}

// addTool is given the members of the listing's JSON, which it changes.
func (a *adapter) addTool(listing runtime.Listing, members map[string]json.RawMessage) error {
	// The schemas stay raw, because mcp.Tool would drop the keywords that it has no field for.
	input, output := members["inputSchema"], members["outputSchema"]
	delete(members, "inputSchema")
	delete(members, "outputSchema")
	var tool mcp.Tool
	if err := json.Unmarshal(marshal(members), &tool); err != nil {
		return err
	}
	tool.RawInputSchema, tool.RawOutputSchema, tool.Meta = input, output, exactMeta(listing.JSON)
	a.tools = append(a.tools, Tool{
		Tool: tool, Handler: a.toolHandler(listing.Name),
		Group: listing.Item.Group, Scopes: slices.Clone(listing.Item.Tool.Scopes), Aliases: listing.Aliases,
	})
	return nil
}

func (a *adapter) toolHandler(name string) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		// A program that builds a request itself sets only Arguments.
		arguments := request.Params.RawArguments
		if len(arguments) == 0 {
			var err error
			if arguments, err = json.Marshal(request.Params.Arguments); err != nil {
				return nil, fmt.Errorf("mcpgo: the arguments of %s: %w", name, err)
			}
		}
		encoded, err := a.inner.CallTool(ctx, peerOf(ctx, request.Header, request.Params.Meta), name, arguments)
		if err != nil {
			return nil, err
		}
		return decodeResult(encoded)
	}
}

func (a *adapter) promptHandler(name string) server.PromptHandlerFunc {
	return func(ctx context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		peer := peerOf(ctx, request.Header, request.Params.Meta)
		encoded, err := a.inner.GetPrompt(ctx, peer, name, marshal(request.Params.Arguments))
		if err != nil {
			return nil, err
		}
		return decodePrompt(encoded)
	}
}

func (a *adapter) readResource(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	encoded, err := a.inner.ReadResource(ctx, peerOf(ctx, request.Header, request.Params.Meta), request.Params.URI)
	if err != nil {
		return nil, err
	}
	return decodeContents(encoded)
}
