package mcpgo

import (
	"cmp"
	"context"
	"log/slog"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpgen/mcpgen/runtime"
)

// Mount adds the routers' tools to s. As with [server.MCPServer.AddTool], each
// replaces any other of the same name. [MountAll] adds prompts and resources too.
//
// Mount knows nothing of the program's own switches. If the program has a read-only
// mode or toolsets, set opts.ReadOnly and opts.Groups from them, or use [Tools].
//
// mcp-go gives its filters only a context, so opts.Filter must decide by
// [runtime.Request.Context], the caller or the client, and not by headers or _meta.
func Mount(s *server.MCPServer, opts runtime.Options, routers ...runtime.Router) error {
	items, err := sdk.ForMount(opts, routers)
	if err == nil {
		mount(s, opts, items)
	}
	return err
}

// MountAll is like [Mount], but also adds the routers' prompts and resources.
// A resource that opts.Filter hides cannot be read, but is still listed.
func MountAll(s *server.MCPServer, opts runtime.Options, routers ...runtime.Router) error {
	items, err := sdk.All(opts, routers)
	if err == nil {
		mount(s, opts, items)
	}
	return err
}

func mount(s *server.MCPServer, opts runtime.Options, items sdkItems) {
	if opts.Filter != nil {
		server.WithToolFilter(listFilter[mcp.Tool](items, runtime.KindTool))(s)
		server.WithPromptFilter(listFilter[mcp.Prompt](items, runtime.KindPrompt))(s)
	}
	for _, t := range items.Tools {
		s.AddTool(t.Tool, t.Handler)
		if len(t.Aliases) > 0 {
			cmp.Or(opts.Logger, slog.Default()).Warn("mcp-go cannot hide an alias from its list, so the aliases are not mounted; "+
				"to list them, add them from mcpgo.Tools", "tool", t.Tool.Name)
		}
	}
	for _, p := range items.Prompts {
		s.AddPrompt(p.Prompt, p.Handler)
	}
	for _, r := range items.Resources {
		if r.Template != nil {
			s.AddResourceTemplate(*r.Template, r.Handler)
		} else {
			s.AddResource(*r.Resource, r.Handler)
		}
	}
}

// listFilter returns a function that removes the mounted items that Options.Filter hides.
func listFilter[T interface{ GetName() string }](items sdkItems, kind runtime.Kind) func(context.Context, []T) []T {
	byName := map[string]runtime.Item{}
	for _, listing := range items.Listings {
		if listing.Item.Kind == kind {
			byName[listing.Name] = listing.Item
		}
	}
	return func(ctx context.Context, list []T) []T {
		peer := peerOf(ctx, nil, nil)
		return slices.DeleteFunc(slices.Clone(list), func(entry T) bool {
			item, mounted := byName[entry.GetName()]
			return mounted && !items.Server.Sees(ctx, peer, item)
		})
	}
}
