package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpgen/mcpgen/internal/shared/uritemplate"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// Kind tells tools, prompts and resources apart.
type Kind uint8

// The kinds of [Item].
const (
	KindTool Kind = iota + 1
	KindPrompt
	KindResource
	kindCount
)

// String returns "tool", "prompt" or "resource".
func (k Kind) String() string {
	if k >= kindCount {
		return ""
	}
	return [kindCount]string{"", "tool", "prompt", "resource"}[k]
}

// Item is a tool, a prompt or a resource, as filters and middleware see it.
type Item struct {
	Kind Kind
	// Name is the name of a tool (never an alias) or a prompt, or the URI or
	// the URI template of a resource.
	Name  string
	Group string
	// One of these is set, by Kind. It must not be changed.
	Tool     *Tool
	Prompt   *Prompt
	Resource *Resource
}

// entry is an item that a server offers.
type entry struct {
	Item
	router   string
	handler  Handler
	template *uritemplate.Template
}

// catalog is what a server offers. It is replaced, never changed, so requests read it with no lock.
type catalog struct {
	entries [kindCount][]*entry
	// byName holds aliases too.
	byName [kindCount]map[string]*entry
	// declares holds the kinds that the server declares as capabilities.
	declares [kindCount]bool
	// lacking maps a profile to the name of a router that was not generated for it.
	lacking map[Profile]string

	// tasks is nil unless the server has Options.Tasks, or has ever had a task tool.
	tasks *taskTable

	lists listCache
}

func emptyCatalog() *catalog {
	return &catalog{declares: [kindCount]bool{KindTool: true}, lacking: map[Profile]string{}}
}

func allProfiles() []Profile {
	return []Profile{
		ProfileExact, ProfileDraft07, ProfilePortable, ProfileBasic, ProfileGemini, ProfileOpenAIStrict, ProfileAnthropicStrict,
	}
}

// without returns a copy of c that lacks some items.
func (c *catalog) without(kind Kind, names []string) *catalog {
	next := &catalog{declares: c.declares, lacking: maps.Clone(c.lacking), tasks: c.tasks}
	for k := KindTool; k < kindCount; k++ {
		gone := func(e *entry) bool { return k == kind && slices.Contains(names, e.Name) }
		next.entries[k] = slices.DeleteFunc(slices.Clone(c.entries[k]), gone)
		next.byName[k] = make(map[string]*entry, len(c.byName[k]))
		for name, e := range c.byName[k] {
			if !gone(e) {
				next.byName[k][name] = e
			}
		}
	}
	return next
}

// with returns a copy of c with the routers' items added. Items that opts does not
// offer are left out but still checked, so that a flag cannot hide a name conflict.
func (c *catalog) with(routers []Router, opts *Options) (*catalog, error) {
	next := c.without(0, nil)
	var problems []error
	var withheld []*entry
	var check fieldChecker
	for i := range routers {
		router := &routers[i]
		for _, profile := range allProfiles() {
			if router.Profiles != nil && len(router.Tools) > 0 && !slices.Contains(router.Profiles, profile) {
				next.lacking[profile] = router.Name
			}
		}
		for _, e := range newEntries(router) {
			if err := e.prepare(&check); err != nil {
				problems = append(problems, fmt.Errorf("%s %q of %s: %w", e.Kind, e.Name, e.router, err))
			}
			problems = append(problems, next.index(e))
			next.declares[e.Kind] = true
			if opts.offers(e.Item) {
				next.entries[e.Kind] = append(next.entries[e.Kind], e)
			} else {
				withheld = append(withheld, e)
			}
		}
	}
	for _, e := range withheld {
		for _, name := range e.names() {
			delete(next.byName[e.Kind], name)
		}
	}
	return next, errors.Join(problems...)
}

func (c *catalog) index(e *entry) error {
	for _, name := range e.names() {
		if first := c.byName[e.Kind][name]; first != nil {
			return fmt.Errorf("the %s name %q is used twice, by %s and by %s; rename one",
				e.Kind, name, first.place(name), e.place(name))
		}
		c.byName[e.Kind][name] = e
	}
	return nil
}

func (e *entry) names() []string {
	if e.Tool != nil {
		return append([]string{e.Name}, e.Tool.Aliases...)
	}
	if e.Resource != nil && e.template == nil {
		return uriForms(e.Name)
	}
	return []string{e.Name}
}

// place says in an error message where a name comes from.
func (e *entry) place(name string) string {
	if name != e.Name {
		return fmt.Sprintf("%s (as an alias of %q)", e.router, e.Name)
	}
	return e.router
}

// newEntries copies a router's items, so that its owner cannot change them while a request uses them.
func newEntries(router *Router) []*entry {
	entries := make([]*entry, 0, len(router.Tools)+len(router.Prompts)+len(router.Resources))
	add := func(item Item, handler Handler) {
		entries = append(entries, &entry{Item: item, handler: handler, router: cmp.Or(router.Name, "a router with no name")})
	}
	for _, tool := range router.Tools {
		if tool.Task == TaskPollStatus {
			tool.Handler = pollStatus
		}
		add(Item{Kind: KindTool, Name: tool.Name, Group: tool.Group, Tool: &tool}, tool.Handler)
	}
	for _, prompt := range router.Prompts {
		add(Item{Kind: KindPrompt, Name: prompt.Name, Group: prompt.Group, Prompt: &prompt}, prompt.Handler)
	}
	for _, resource := range router.Resources {
		add(Item{Kind: KindResource, Name: resource.URI, Group: resource.Group, Resource: &resource}, resource.Handler)
	}
	return entries
}

// offers reports whether the options let the server offer an item.
func (o *Options) offers(item Item) bool {
	if o.ReadOnly && item.Tool != nil && item.Tool.Annotations.ReadOnly != HintTrue {
		return false
	}
	return len(o.Groups) == 0 || item.Group == "" || slices.Contains(o.Groups, item.Group)
}

// scopes returns every scope that some tool needs, sorted.
func (c *catalog) scopes() []string {
	var scopes []string
	for _, e := range c.entries[KindTool] {
		scopes = append(scopes, e.Tool.Scopes...)
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

// sees reports whether the filter lets r list and call e.
func (r *Request) sees(e *entry) bool {
	filter := r.server.opts.Filter
	return filter == nil || filter(r, e.Item)
}

// find returns the item with this name or alias. An item that the filter hides is reported as unknown.
func (r *Request) find(kind Kind, name rawjson.Value) (*entry, error) {
	if !name.IsString() {
		return nil, invalidParams("the request must name a %s, with a string", kind)
	}
	e := r.server.catalog.Load().byName[kind][string(name.Text())]
	if e == nil || !r.sees(e) {
		return nil, invalidParams("unknown %s %s", kind, quote(name.Text()))
	}
	return e, nil
}

// findResource returns the resource at uri, or nil, and the values of a template's
// variables. Among the resources that r sees, a fixed URI comes first, and then the templates in order.
func (r *Request) findResource(uri string) (*entry, map[string]string) {
	c := r.server.catalog.Load()
	if e := c.byName[KindResource][uri]; e != nil && e.template == nil && r.sees(e) {
		return e, nil
	}
	for _, e := range c.entries[KindResource] {
		if e.template != nil {
			if values, ok := e.template.Match(uri); ok && r.sees(e) {
				return e, values
			}
		}
	}
	return nil, nil
}
