package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mcpgen/mcpgen/internal/shared/uritemplate"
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
	// offers holds the kinds that the server declares as capabilities.
	offers [kindCount]bool
	// lacking names, for a profile, a router that was not generated for it.
	lacking map[Profile]string

	listsMu sync.RWMutex
	lists   map[listKey]*listing
}

func emptyCatalog() *catalog {
	return &catalog{offers: [kindCount]bool{KindTool: true}, lacking: map[Profile]string{}}
}

func allProfiles() []Profile {
	return []Profile{ProfileExact, ProfileDraft07, ProfilePortable, ProfileBasic, ProfileGemini, ProfileOpenAIStrict, ProfileAnthropicStrict}
}

// without returns a copy of c that lacks some items.
func (c *catalog) without(kind Kind, names []string) *catalog {
	next := &catalog{offers: c.offers, lacking: maps.Clone(c.lacking)}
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

// with returns a copy of c that also has what opts offers of the routers. What
// it leaves out is checked all the same, so that a flag cannot hide a clash.
func (c *catalog) with(routers []Router, opts *Options) (*catalog, error) {
	next := c.without(0, nil)
	var problems []error
	var withheld []*entry
	for i := range routers {
		router := &routers[i]
		for _, profile := range allProfiles() {
			if router.Profiles != nil && len(router.Tools) > 0 && !slices.Contains(router.Profiles, profile) {
				next.lacking[profile] = router.Name
			}
		}
		for _, e := range newEntries(router) {
			if err := e.prepare(router.Profiles == nil); err != nil {
				problems = append(problems, fmt.Errorf("%s %q of %s: %w", e.Kind, e.Name, e.router, err))
			}
			problems = append(problems, next.index(e))
			next.offers[e.Kind] = true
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
			return fmt.Errorf("the %s name %q is used twice, by %s and by %s; rename one", e.Kind, name, first.place(name), e.place(name))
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
		return spellings(e.Name)
	}
	return []string{e.Name}
}

func (e *entry) place(name string) string {
	if name != e.Name {
		return fmt.Sprintf("%s (as an alias of %q)", e.router, e.Name)
	}
	return e.router
}

// newEntries copies a router's items, so that its owner cannot change them under a request.
func newEntries(router *Router) []*entry {
	entries := make([]*entry, 0, len(router.Tools)+len(router.Prompts)+len(router.Resources))
	add := func(item Item, handler Handler) {
		entries = append(entries, &entry{Item: item, handler: handler, router: cmp.Or(router.Name, "a router with no name")})
	}
	for _, tool := range router.Tools {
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

// prepare checks an entry. Generated JSON was checked by mcpgen, so start-up does not pay for it again.
func (e *entry) prepare(byHand bool) (err error) {
	switch {
	case e.Name == "":
		return errors.New("it has no name")
	case e.handler == nil:
		return errors.New("it has no handler")
	case e.Resource != nil && strings.Contains(e.Name, "{"):
		e.template, err = uritemplate.Parse(e.Name)
		return err
	case e.Tool != nil && byHand:
		return prepareTool(e.Tool)
	}
	return nil
}

func prepareTool(tool *Tool) error {
	type field struct{ name, text string }
	schemas := []field{{"InputSchema", tool.InputSchema}, {"OutputSchema", tool.OutputSchema}}
	for _, p := range tool.Projections {
		schemas = append(schemas, field{"projected InputSchema", p.InputSchema}, field{"projected OutputSchema", p.OutputSchema})
	}
	for _, f := range append(schemas, field{"Meta", tool.Meta}, field{"Icons", tool.Icons}) {
		if f.text == "" {
			continue
		}
		value, err := compactJSON(f.text)
		switch {
		case err != nil:
			return fmt.Errorf("its %s is not valid JSON: %w", f.name, err)
		case f.name == "Icons" && !value.isArray():
			return errors.New("its Icons must be a JSON array")
		case f.name == "Meta" && !value.isObject():
			return errors.New("its Meta must be a JSON object")
		case strings.HasSuffix(f.name, "Schema") && value.get("type").str() != "object":
			return fmt.Errorf(`its %s must have "type":"object"`, f.name)
		case f.name == "InputSchema" && tool.Headers == nil:
			if err := tool.findHeaders(value, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// findHeaders adds the properties of a raw schema that are marked x-mcp-header.
// It refuses the marks for which an HTTP client must drop the tool.
func (t *Tool) findHeaders(schema rawJSON, parent []string) error {
	for key, property := range schema.get("properties").members() {
		path := append(slices.Clip(parent), string(key))
		if mark := property.get("x-mcp-header"); mark != nil {
			name := mark.str()
			switch {
			case !isToken(name):
				return fmt.Errorf("the x-mcp-header %s is not a header's name; use ASCII letters, digits and hyphens", mark)
			case slices.ContainsFunc(t.Headers, func(h Header) bool { return strings.EqualFold(h.Name, name) }):
				return fmt.Errorf("the x-mcp-header %s is used twice; rename one", mark)
			case slices.Contains([]string{"number", "array", "object"}, property.get("type").str()):
				return fmt.Errorf("the x-mcp-header %s can mirror only a string, an integer or a boolean", mark)
			}
			t.Headers = append(t.Headers, Header{Name: name, Path: path})
		}
		if err := t.findHeaders(property, path); err != nil {
			return err
		}
	}
	return nil
}

// isToken reports whether name is a token of RFC 9110.
func isToken(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(c rune) bool {
		return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c)
	})
}

func (o *Options) offers(item Item) bool {
	if o.ReadOnly && item.Tool != nil && item.Tool.Annotations.ReadOnly != HintTrue {
		return false
	}
	return len(o.Groups) == 0 || item.Group == "" || slices.Contains(o.Groups, item.Group)
}

func checkGroups(wanted []string, routers []Router) error {
	if len(wanted) == 0 {
		return nil
	}
	groups := map[string]bool{}
	for i := range routers {
		for _, e := range newEntries(&routers[i]) {
			groups[e.Group] = true
		}
	}
	delete(groups, "")
	for _, group := range wanted {
		if !groups[group] {
			return fmt.Errorf("there is no group %q; the groups are %q", group, slices.Sorted(maps.Keys(groups)))
		}
	}
	return nil
}

func (c *catalog) checkProfile(profile Profile) error {
	if !slices.Contains(allProfiles(), profile) {
		return fmt.Errorf("there is no profile %s; the profiles are %q", quote(string(profile)), allProfiles())
	}
	if router, ok := c.lacking[profile]; ok {
		return fmt.Errorf("%s was not generated for the profile %q; add //mcp:package profiles=%s and run go generate", router, profile, profile)
	}
	return nil
}

// sees reports whether the filter lets r list and call e.
func (r *Request) sees(e *entry) bool {
	filter := r.server.opts.Filter
	return filter == nil || filter(r, e.Item)
}

// find returns the item that name stands for. What the filter hides does not exist.
func (r *Request) find(kind Kind, name rawJSON) (*entry, error) {
	if !name.isString() {
		return nil, invalidParams("the request must name a %s, with a string", kind)
	}
	e := r.server.catalog.Load().byName[kind][string(name.text())]
	if e == nil || !r.sees(e) {
		return nil, invalidParams("unknown %s %s", kind, quote(name.text()))
	}
	return e, nil
}

// findResource returns the resource at uri, or nil, and the values of a template's
// variables. Of those that r sees, a fixed URI wins, and then the first template that matches.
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
