package parse

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// edit adds keywords to a type. It copies each shared node the first time that
// it changes it, so a field with nothing to add keeps the shared node.
type edit struct {
	p       *parser
	subject string // the Go name of the field or type
	root    *model.Type
	owned   []*model.Type
	pos     diag.Position // of the current directive
	// addingSchema is set while json= is applied to a field or an alias.
	addingSchema bool
}

func (p *parser) editField(t *model.Type, name string) *edit {
	return &edit{p: p, subject: name, root: t}
}

// editShared edits a named type's own node in place.
func (p *parser) editShared(t *model.Type, name string) *edit {
	return &edit{p: p, subject: name, root: t, owned: []*model.Type{t}}
}

// at returns the type that is depth levels of elements below the root, as a copy
// that may be changed. It is nil if there is none, or if that type is still being
// built.
func (e *edit) at(depth int) *model.Type {
	for link := &e.root; e.own(link); link = &(*link).Elem {
		t := *link
		if e.addingSchema && depth == 0 && t.Kind != model.Pointer {
			e.dropMapping(t)
		}
		switch {
		case isWrapper(t):
		case depth == 0 || t.Kind == model.Invalid:
			return t
		case !hasItems(t):
			return nil
		default:
			depth--
		}
	}
	return nil
}

// dropMapping turns t, a copy of a mapped type, into a copy of the same type without
// its mapping, because json= outranks that. It keeps the annotations that the edit has added.
func (e *edit) dropMapping(t *model.Type) {
	plain := e.p.unmapped(t)
	if plain == nil {
		return
	}
	added, inherited := t.Held().Keywords, e.p.facts[t].original.Held().Keywords
	isField, name := t.Origin != nil, t.Go
	*t, e.p.facts[t] = *plain, e.p.facts[plain]
	t.Go = name
	if isField {
		t.Origin = plain
	}
	for _, keyword := range model.KeywordTable {
		values := added.Get(keyword)
		isAdded := values != nil && !slices.EqualFunc(values, inherited.Get(keyword), (*jsontree.Value).Equal)
		if isAdded && keyword.Role == model.Annotation {
			t.Keywords.Add(keyword, values[0])
		}
	}
}

func (e *edit) own(link **model.Type) bool {
	shared := *link
	if link == &e.root && len(e.owned) > 0 || shared != e.root && slices.Contains(e.owned, shared) {
		return true
	}
	if e.p.facts[shared].unfinished {
		if e.pos != (diag.Position{}) {
			e.p.reportSelfHolding(e.pos, e.subject)
		}
		return false
	}
	clone := new(*shared)
	if clone.Origin == nil {
		clone.Origin = shared
	}
	e.p.facts[clone], e.owned, *link = e.p.facts[shared], append(e.owned, clone), clone
	return true
}

func (p *parser) reportSelfHolding(pos diag.Position, name string) {
	p.diags.Errorf(pos, "%s holds itself with no struct between, so its elements cannot have keywords of their own; "+
		"put them on the type of the elements", name)
}

func (e *edit) describe(text string) {
	if text != "" {
		if t := e.at(0); t != nil {
			t.Keywords.Description = text
		}
	}
}

// apply adds what //mcp:enum and //mcp:schema say. The enum comes first, since
// it decides how values are read.
func (e *edit) apply(directives directive.Set) {
	schema := directives.Get(directive.Schema)
	if d := directives.Get(directive.Enum); d != nil {
		e.pos = d.Pos
		e.markEnum(d, schema.Get("enum"))
	}
	if schema != nil {
		e.pos = schema.Pos
		e.addKeywords(schema.Args)
	}
}

// quote turns the default and examples of a ",string" field into strings, as its value is encoded.
func (e *edit) quote() {
	t := e.root.Held()
	k := t.Keywords
	k.Examples = t.Examples()
	if k.Default == nil && k.Examples == nil {
		return
	}
	own := &e.at(0).Keywords
	own.Examples = nil
	for _, example := range k.Examples {
		own.Examples = append(own.Examples, jsontree.NewString(example.String()))
	}
	if k.Default != nil {
		own.Default = jsontree.NewString(k.Default.String())
	}
}

// finish checks the keywords that a type and a field have brought together, and returns the type.
func (e *edit) finish() *model.Type {
	for _, t := range e.owned {
		k := t.Keywords
		bound := firstBound(k)
		if bound == "" && k.JSON != nil && (k.Enum != nil || t.Enum != nil) {
			bound = "enum"
		}
		switch {
		case bound == "" || e.pos == diag.Position{}:
		case k.JSON != nil:
			e.p.diags.Errorf(k.Pos, "json is the whole schema of %s, so %s cannot go with it; put that keyword inside it",
				e.subject, bound)
		case t.ByName():
			e.p.diags.Errorf(k.Pos, "%s is encoded by name, so the %s of its type cannot apply; "+
				"remove that keyword or //mcp:enum", e.subject, bound)
		}
	}
	return e.root
}

// firstBound names an assertion in k other than enum, or returns "".
func firstBound(k model.Keywords) string {
	for _, keyword := range model.KeywordTable {
		if keyword.Role == model.Assertion && keyword.Name != "enum" && k.Get(keyword) != nil {
			return keyword.Name
		}
	}
	return ""
}
