package schema

import (
	"cmp"
	"slices"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
)

// Checker finds keywords that contradict each other or their type. It reports each type once.
type Checker struct {
	Diagnostics diag.List

	visited map[*model.Type]bool
	// annotated lists the places with defaults, examples or enum values, which Finish checks.
	annotated []site
	defaults  defaultChains
}

// site is one use of a type. t may be a pointer to it, and field is nil unless the use is a field.
type site struct {
	field *model.Field
	t     *model.Type
}

// Type checks t, which may be nil, and every type inside it.
func (c *Checker) Type(t *model.Type) {
	if t != nil {
		c.visit(site{t: t})
	}
}

func (c *Checker) visit(at site) {
	t := at.t.Held()
	if at.field != nil && at.field.Quoted && (t.Keywords.Constrains() || t.Values() != nil) {
		c.Diagnostics.Errorf(at.field.Pos, `%q has the ",string" option, so its schema cannot state its constraints; `+
			"remove one or the other", at.field.Name)
		return
	}
	if c.visited[t] || t.Kind == model.Invalid {
		return
	}
	if c.visited == nil {
		c.visited = map[*model.Type]bool{}
	}
	c.visited[t] = true

	before := len(c.Diagnostics)
	c.keywords(t, position(at))
	k := &t.Keywords
	hasSamples := k.Default != nil || k.Examples != nil || t.Values() != nil && k.Constrains()
	if hasSamples && !c.Diagnostics[before:].HasErrors() {
		c.annotated = append(c.annotated, at)
	}
	if t.Kind == model.Union {
		c.variants(t)
	}
	if t.Kind == model.Struct || t.Kind == model.Tuple {
		for _, field := range t.Body.AllFields() {
			c.visit(site{field, field.Type})
		}
		return
	}
	for _, child := range t.Children() {
		c.visit(site{t: child})
	}
}

func position(at site) diag.Position {
	t := at.t.Held()
	if at.field != nil {
		return cmp.Or(t.Keywords.Pos, at.field.Pos)
	}
	return cmp.Or(t.Keywords.Pos, t.Pos)
}

func (c *Checker) keywords(t *model.Type, pos diag.Position) {
	k := &t.Keywords
	c.bounds(t, pos)
	c.counts(k, pos)
	if t.Kind == model.Array && (k.MinItems != nil && *k.MinItems > t.Len || k.MaxItems != nil && *k.MaxItems < t.Len) {
		c.Diagnostics.Errorf(pos, "the array always has %d items, which minItems or maxItems rules out; "+
			"remove the keyword", t.Len)
	}
	if t.Kind == model.Tuple && t.Body.Rest {
		if _, rest := t.Body.Positions(); rest.Type.Keywords.UniqueItems {
			c.Diagnostics.Errorf(rest.Pos, "uniqueItems cannot apply to the rest of a tuple alone; "+
				"put it on the tuple, or check it in a Validate method")
		}
	}
	c.enforceable(Constraints(t), pos, "")
	if k.JSON != nil {
		c.given(k.JSON, pos)
	}
}

// counts reports a lower limit, such as minLength, that is above its upper limit.
func (c *Checker) counts(k *model.Keywords, pos diag.Position) {
	for _, keyword := range model.KeywordTable {
		low, high := k.Get(keyword), k.Get(model.KeywordNamed(keyword.Upper))
		if low != nil && high != nil && low[0].Rat().Cmp(high[0].Rat()) > 0 {
			c.Diagnostics.Errorf(pos, "%s %s is more than %s %s, so no value is valid; change one of them",
				keyword.Name, low[0], keyword.Upper, high[0])
		}
	}
}

func (c *Checker) variants(union *model.Type) {
	if union.Body.Discriminator != "" || union.Body.IsUntagged() {
		return
	}
	for i, variant := range union.Body.Variants {
		name, kind := variant.Type.Go.Label(), variant.Type.JSONKind()
		earlier := slices.IndexFunc(union.Body.Variants[:i], func(v model.Variant) bool { return v.Type.JSONKind() == kind })
		switch {
		case variant.Type.Kind == model.Invalid:
		case kind == jsontree.Absent:
			c.Diagnostics.Errorf(variant.Pos, "%s can be more than one kind of JSON, "+
				"so the union %s cannot tell it apart; give it a schema with one type",
				name, union.Go.Label())
		case earlier >= 0:
			c.Diagnostics.Errorf(variant.Pos, "%s and %s are both a JSON %s, so the union %s cannot tell them apart; "+
				"make its variants structs, and add discriminator=KEY to //mcp:union",
				union.Body.Variants[earlier].Type.Go.Label(), name, kind, union.Go.Label())
		}
	}
}
