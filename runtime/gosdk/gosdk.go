// Package gosdk serves generated routers from a server of the official SDK,
// github.com/modelcontextprotocol/go-sdk, beside what it already has. That server
// keeps its transport and its authentication, so tools can be moved to mcpgen one at a time.
//
// [Mount] adds the tools, and [MountAll] everything. A program that decides which tools to register,
// or that changes them first, takes them from [Tools], [Prompts] and [Resources] instead.
//
// Calls are decoded, validated and recovered from panics as they are under
// [runtime.Main]. Of the [runtime.Options], those that choose items and those that
// apply to one call are used; those of the transports are not. The caller is the
// one whom the SDK's auth.RequireBearerToken verified, or else the one given to
// [runtime.WithCaller], and a tool's scopes are checked only if there is one.
// In a session, the SDK gives every call the context of the initialize request, so
// only its own token check, with TokenInfo.UserID set, tells later callers apart.
// Handlers can report progress and log, but cannot elicit, sample or list roots.
package gosdk

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/internal/adapter"
)

// Tool holds the two arguments of [mcp.Server.AddTool], and what a program needs to decide whether to add them.
type Tool struct {
	// Tool may be changed, to translate its description or to rename it for example.
	// Its schemas are of type [json.RawMessage].
	Tool    *mcp.Tool
	Handler mcp.ToolHandler
	Group   string
	Scopes  []string
	// Aliases are other names for the tool. Only [Mount] adds them, since they must be hidden from lists.
	Aliases []string
}

// Prompt holds the two arguments of [mcp.Server.AddPrompt].
type Prompt struct {
	Prompt  *mcp.Prompt
	Handler mcp.PromptHandler
	Group   string
}

// Resource holds the two arguments of [mcp.Server.AddResource], or those of
// [mcp.Server.AddResourceTemplate]. Either Resource or Template is nil.
type Resource struct {
	Resource *mcp.Resource
	Template *mcp.ResourceTemplate
	Handler  mcp.ResourceHandler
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
	Package: "gosdk", InsteadOfVerifier: "wrap the SDK's handler in auth.RequireBearerToken instead",
	Tool: newTool, Prompt: newPrompt, Resource: newResource,
}

type sdkItems = adapter.Items[Tool, Prompt, Resource]

func newTool(inner *runtime.Server, listing runtime.Listing) (Tool, error) {
	// Schemas and _meta stay raw, which keeps the order of their keys and their large numbers.
	var listed struct {
		mcp.Tool
		InputSchema  json.RawMessage `json:"inputSchema"`
		OutputSchema json.RawMessage `json:"outputSchema"`
		Meta         rawMeta         `json:"_meta"`
	}
	if err := json.Unmarshal(listing.JSON, &listed); err != nil {
		return Tool{}, err
	}
	tool := &listed.Tool
	tool.InputSchema, tool.Meta = listed.InputSchema, listed.Meta.forSDK()
	if listed.OutputSchema != nil {
		tool.OutputSchema = listed.OutputSchema
	}
	call := func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		peer := peerOf(ctx, request)
		encoded, err := inner.CallTool(ctx, peer, listing.Name, request.Params.Arguments)
		if err != nil {
			return nil, errorForSDK(err)
		}
		return decodeResult(encoded)
	}
	return Tool{
		Tool: tool, Handler: withRequest(call),
		Group: listing.Item.Group, Scopes: slices.Clone(listing.Item.Tool.Scopes), Aliases: listing.Aliases,
	}, nil
}

func newPrompt(inner *runtime.Server, listing runtime.Listing) (Prompt, error) {
	prompt := Prompt{Group: listing.Item.Group}
	if err := json.Unmarshal(listing.JSON, &prompt.Prompt); err != nil {
		return Prompt{}, err
	}
	prompt.Handler = func(ctx context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		peer := peerOf(ctx, request)
		return decode[mcp.GetPromptResult](inner.GetPrompt(ctx, peer, listing.Name, marshal(request.Params.Arguments)))
	}
	return prompt, nil
}

func newResource(inner *runtime.Server, listing runtime.Listing) (Resource, error) {
	resource := Resource{Group: listing.Item.Group}
	err := errors.Join(json.Unmarshal(listing.JSON, &resource.Resource), json.Unmarshal(listing.JSON, &resource.Template))
	if err != nil {
		return Resource{}, err
	}
	if resource.Template.URITemplate != "" {
		resource.Resource = nil
	} else {
		resource.Template = nil
	}
	resource.Handler = func(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		encoded, err := inner.ReadResource(ctx, peerOf(ctx, request), request.Params.URI)
		if isResourceNotFound(err) {
			return nil, mcp.ResourceNotFoundError(request.Params.URI) // The SDK chooses the error code.
		}
		return decode[mcp.ReadResourceResult](encoded, err)
	}
	return resource, nil
}

func isResourceNotFound(err error) bool {
	const code = -32002
	refusal, ok := errors.AsType[*runtime.ProtocolError](err)
	return ok && refusal.Code == code
}
