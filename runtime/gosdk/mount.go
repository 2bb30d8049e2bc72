package gosdk

import (
	"cmp"
	"context"
	"log/slog"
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
	a, err := newAdapter(opts, routers)
	if err != nil {
		return err
	}
	if len(a.prompts)+len(a.resources) > 0 {
		cmp.Or(opts.Logger, slog.Default()).Warn("gosdk.Mount adds only tools; use gosdk.MountAll for prompts or resources too")
	}
	a.prompts, a.resources = nil, nil
	a.listings = slices.DeleteFunc(a.listings, func(l runtime.Listing) bool { return l.Item.Kind != runtime.KindTool })
	a.mount(server, opts)
	return nil
}

// MountAll is like [Mount], but also adds the routers' prompts and resources.
func MountAll(server *mcp.Server, opts runtime.Options, routers ...runtime.Router) error {
	a, err := newAdapter(opts, routers)
	if err != nil {
		return err
	}
	a.mount(server, opts)
	return nil
}

func (a adapter) mount(server *mcp.Server, opts runtime.Options) {
	if opts.Filter != nil || slices.ContainsFunc(a.tools, func(t Tool) bool { return len(t.Aliases) > 0 }) {
		server.AddReceivingMiddleware(newListFilter(a, opts.Filter != nil).middleware)
	}
	for _, t := range a.tools {
		server.AddTool(t.Tool, t.Handler)
		for _, name := range t.Aliases {
			alias := *t.Tool
			alias.Name = name
			server.AddTool(&alias, t.Handler)
		}
	}
	for _, p := range a.prompts {
		server.AddPrompt(p.Prompt, p.Handler)
	}
	for _, r := range a.resources {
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

func newListFilter(a adapter, varies bool) *listFilter {
	f := &listFilter{inner: a.inner, items: map[itemKey]runtime.Item{}, varies: varies}
	for _, listing := range a.listings {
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
