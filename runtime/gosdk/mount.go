package gosdk

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
)

// Mount adds the routers' tools to server. As with [mcp.Server.AddTool], each
// replaces any other of the same name. [MountAll] adds prompts and resources too.
//
// Mount knows nothing of the program's own switches. If the program has a read-only
// mode or toolsets, set opts.ReadOnly and opts.Groups from them, or use [Tools].
func Mount(server *mcp.Server, opts runtime.Options, routers ...runtime.Router) error {
	items, err := sdk.ForMount(opts, routers)
	if err == nil {
		mount(server, opts, items)
	}
	return err
}

// MountAll is like [Mount], but also adds the routers' prompts and resources.
func MountAll(server *mcp.Server, opts runtime.Options, routers ...runtime.Router) error {
	items, err := sdk.All(opts, routers)
	if err == nil {
		mount(server, opts, items)
	}
	return err
}

func mount(server *mcp.Server, opts runtime.Options, items sdkItems) {
	if opts.Filter != nil || slices.ContainsFunc(items.Tools, func(t Tool) bool { return len(t.Aliases) > 0 }) {
		server.AddReceivingMiddleware(newListFilter(items, opts.Filter != nil).middleware)
	}
	for _, t := range items.Tools {
		server.AddTool(t.Tool, t.Handler)
		for _, name := range t.Aliases {
			alias := *t.Tool
			alias.Name = name
			server.AddTool(&alias, t.Handler)
		}
	}
	for _, p := range items.Prompts {
		server.AddPrompt(p.Prompt, p.Handler)
	}
	for _, r := range items.Resources {
		if r.Template != nil {
			server.AddResourceTemplate(r.Template, r.Handler)
		} else {
			server.AddResource(r.Resource, r.Handler)
		}
	}
}

// listFilter removes aliases, and the items that Options.Filter hides, from the SDK's lists.
type listFilter struct {
	inner *runtime.Server
	// items holds the mounted items, under their aliases too.
	items map[itemKey]runtime.Item
	// varies is true if clients may get different lists.
	varies bool
}

type itemKey struct {
	kind runtime.Kind
	name string
}

func newListFilter(items sdkItems, varies bool) *listFilter {
	f := &listFilter{inner: items.Server, items: map[itemKey]runtime.Item{}, varies: varies}
	for _, listing := range items.Listings {
		for _, name := range append([]string{listing.Name}, listing.Aliases...) {
			f.items[itemKey{listing.Item.Kind, name}] = listing.Item
		}
	}
	return f
}

func (f *listFilter) middleware(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, received mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, received)
		request, ok := received.(clientRequest)
		if err != nil || !ok {
			return result, err
		}
		switch list := result.(type) {
		case *mcp.ListToolsResult:
			shown := *list
			shown.Tools = visible(ctx, f, request, &shown.Cacheable, list.Tools,
				func(t *mcp.Tool) itemKey { return itemKey{runtime.KindTool, t.Name} })
			return &shown, nil
		case *mcp.ListPromptsResult:
			shown := *list
			shown.Prompts = visible(ctx, f, request, &shown.Cacheable, list.Prompts,
				func(p *mcp.Prompt) itemKey { return itemKey{runtime.KindPrompt, p.Name} })
			return &shown, nil
		case *mcp.ListResourcesResult:
			shown := *list
			shown.Resources = visible(ctx, f, request, &shown.Cacheable, list.Resources,
				func(r *mcp.Resource) itemKey { return itemKey{runtime.KindResource, r.URI} })
			return &shown, nil
		case *mcp.ListResourceTemplatesResult:
			shown := *list
			shown.ResourceTemplates = visible(ctx, f, request, &shown.Cacheable, list.ResourceTemplates,
				func(t *mcp.ResourceTemplate) itemKey { return itemKey{runtime.KindResource, t.URITemplate} })
			return &shown, nil
		}
		return result, nil
	}
}

// visible returns the entries that the client may see, and marks a list that depends on the client as private.
func visible[T any](
	ctx context.Context, f *listFilter, request clientRequest, cache *mcp.Cacheable, list []T, key func(T) itemKey,
) []T {
	if f.varies {
		cache.CacheScope = "private"
	}
	peer := peerOf(ctx, request)
	return slices.DeleteFunc(slices.Clone(list), func(entry T) bool {
		item, mounted := f.items[key(entry)]
		return mounted && (item.Name != key(entry).name || !f.inner.Sees(ctx, peer, item))
	})
}
