// Package adapter holds what the adapters for other SDKs' servers, gosdk and mcpgo, have in common.
// Each runs handlers in a runtime.Server that has no transport, and converts its listings to the SDK's types.
package adapter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/mcpgen/mcpgen/runtime"
)

// SDK describes one adapter, whose types for a tool, a prompt and a resource are T, P and R.
type SDK[T, P, R any] struct {
	// Package is the adapter's name, for messages.
	Package string
	// InsteadOfVerifier says how to check tokens on the SDK's server.
	InsteadOfVerifier string

	Tool     Converter[T]
	Prompt   Converter[P]
	Resource Converter[R]
}

// Converter returns a listing in an SDK's types, with a handler that calls the server.
type Converter[T any] func(*runtime.Server, runtime.Listing) (T, error)

// Items holds the items of the kinds that were asked for.
type Items[T, P, R any] struct {
	Server    *runtime.Server
	Listings  []runtime.Listing
	Tools     []T
	Prompts   []P
	Resources []R
}

// All returns the routers' tools, prompts and resources.
func (sdk SDK[T, P, R]) All(opts runtime.Options, routers []runtime.Router) (Items[T, P, R], error) {
	return sdk.Only(opts, routers, runtime.KindTool, runtime.KindPrompt, runtime.KindResource)
}

// ForMount returns the routers' tools, and warns if that leaves anything out.
func (sdk SDK[T, P, R]) ForMount(opts runtime.Options, routers []runtime.Router) (Items[T, P, R], error) {
	items, err := sdk.Only(opts, routers, runtime.KindTool)
	if err != nil {
		return items, err
	}
	for _, router := range routers {
		if len(router.Prompts)+len(router.Resources) > 0 {
			message := sdk.Package + ".Mount adds only tools; use " + sdk.Package + ".MountAll for prompts or resources too"
			cmp.Or(opts.Logger, slog.Default()).Warn(message, "router", router.Name)
		}
	}
	return items, nil
}

// Only returns the routers' items of some kinds.
func (sdk SDK[T, P, R]) Only(opts runtime.Options, routers []runtime.Router, kinds ...runtime.Kind) (Items[T, P, R], error) {
	var none Items[T, P, R]
	if opts.Verifier != nil {
		return none, fmt.Errorf("%s: Options.Verifier would never be called; %s", sdk.Package, sdk.InsteadOfVerifier)
	}
	// Tools are what makes a server slow to build, and a task store can serve only one server.
	if !slices.Contains(kinds, runtime.KindTool) {
		opts.Tasks, routers = nil, withoutTools(routers, len(opts.Groups) > 0)
	}
	server, err := runtime.NewServer(opts, routers...)
	if err != nil {
		return none, fmt.Errorf("%s: %w", sdk.Package, err)
	}
	items := Items[T, P, R]{Server: server}
	items.Listings = slices.DeleteFunc(server.Listings(), func(l runtime.Listing) bool {
		return !slices.Contains(kinds, l.Item.Kind)
	})
	for _, listing := range items.Listings {
		switch listing.Item.Kind {
		case runtime.KindTool:
			err = add(&items.Tools, sdk.Tool, server, listing)
		case runtime.KindPrompt:
			err = add(&items.Prompts, sdk.Prompt, server, listing)
		case runtime.KindResource:
			err = add(&items.Resources, sdk.Resource, server, listing)
		}
		if err != nil {
			return none, fmt.Errorf("%s: %s %s: %w", sdk.Package, listing.Item.Kind, listing.Name, err)
		}
	}
	return items, nil
}

func add[T any](list *[]T, convert Converter[T], server *runtime.Server, listing runtime.Listing) error {
	item, err := convert(server, listing)
	*list = append(*list, item)
	return err
}

// withoutTools returns a copy of routers that has no tools. A server refuses a name in Options.Groups
// that no item has, so with keepGroups each tool leaves a placeholder that has only its name and group.
func withoutTools(routers []runtime.Router, keepGroups bool) []runtime.Router {
	refuse := func(context.Context, *runtime.Call) error { return errors.ErrUnsupported }
	routers = slices.Clone(routers)
	for i, router := range routers {
		routers[i].Tools = nil
		if !keepGroups {
			continue
		}
		for _, tool := range router.Tools {
			routers[i].Tools = append(routers[i].Tools, runtime.Tool{Name: tool.Name, Group: tool.Group, Handler: refuse})
		}
	}
	return routers
}
