package importer

import (
	"cmp"
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// branch is one alternative of a union.
type branch struct {
	schema *jsontree.Value // with references merged, and with the keywords that are beside the union
	kind   string          // its one type
	label  string          // for its type's name and its path, if its kind does not set it apart
	name   string          // of the definition that it refers to, or ""
}

// planUnion plans an interface type for a union whose branches differ by a discriminator or by their
// JSON kind, or for an anyOf of structs in a result.
func (c *converter) planUnion(s *jsontree.Value, at place) (builder, []string) {
	branches, used := c.branches(s)
	if len(branches) < 2 {
		return nil, nil
	}
	if values := constants(branches); values != nil {
		return c.planConstants(branches, values, at, used)
	}
	discriminator := c.discriminator(branches)
	untagged := c.isUntagged(s, branches)
	kinds := namespace{}
	for _, b := range branches {
		kinds[schemadoc.JSONKind(b.kind)]++
		if discriminator == "" && !untagged && kinds[schemadoc.JSONKind(b.kind)] > 1 {
			return nil, nil
		}
		build, used := c.plan(schemadoc.Without(b.schema, annotationKeywords...), place{unshared: true})
		if build == nil || c.gainsFromJSON(b.schema, used) || unionKeyword(b.schema) != "" {
			return nil, nil
		}
	}
	return func() goType {
		d := c.declare(at)
		d.directives, d.method = []string{"//mcp:union"}, "is"+d.name
		if discriminator != "" {
			d.directives[0] += " discriminator=" + quoteIfNeeded(discriminator)
		}
		c.pending = append(c.pending, func() {
			if untagged {
				nameByProperty(branches)
			}
			for _, b := range branches {
				c.variant(d, b, discriminator, at)
			}
		})
		return goType{expr: d.name, decl: d, zeroIsAbsent: true}
	}, used
}

// isUntagged reports whether s is an anyOf of structs that have no discriminator,
// such as a value or an error. Only a result can be that, since it is never decoded.
func (c *converter) isUntagged(s *jsontree.Value, branches []branch) bool {
	notStruct := func(b branch) bool {
		return b.kind != "object" || len(propertyNames(b.schema)) == 0 && !isClosed(b.schema)
	}
	return c.isResult && unionKeyword(s) == "anyOf" && len(branches) > 1 &&
		!slices.ContainsFunc(branches, notStruct) && c.discriminator(branches) == ""
}

// becomesUntagged is isUntagged for a schema as it is written in the document.
func (c *converter) becomesUntagged(schema *jsontree.Value) bool {
	s := c.flat(schema)
	s = cmp.Or(withoutNull(s), s)
	branches, _ := c.branches(s)
	return c.isUntagged(s, branches)
}

// nameByProperty labels each branch with its first property that no other branch has.
func nameByProperty(branches []branch) {
	uses := map[string]int{}
	for _, b := range branches {
		for _, name := range propertyNames(b.schema) {
			uses[name]++
		}
	}
	for i, b := range branches {
		names := propertyNames(b.schema)
		if own := slices.IndexFunc(names, func(name string) bool { return uses[name] == 1 }); own >= 0 {
			branches[i].label = names[own]
		}
	}
}

// gainsFromJSON reports whether json= would keep a constraint that the Go type does not express.
func (c *converter) gainsFromJSON(s *jsontree.Value, used []string) bool {
	if !constrains(schemadoc.Without(s, used...)) {
		return false
	}
	kept, _ := c.enforceable(s)
	return constrains(schemadoc.Without(kept, used...))
}

// branches returns the alternatives of an anyOf, a oneOf or a list of types, if each has one type.
func (c *converter) branches(s *jsontree.Value) (branches []branch, used []string) {
	common := schemadoc.Filter(s, schemadoc.Constrains)
	used = schemadoc.Keys(common)
	keyword := unionKeyword(s)
	if keyword == "" {
		return splitByType(common), used
	}
	for _, schema := range s.Get(keyword).Items() {
		own := merge(c.flat(schema), schemadoc.Without(common, keyword))
		types := typesOf(own)
		switch {
		case len(types) == 0 || unionKeyword(own) != "":
			return nil, nil
		case len(types) == 1:
			branches = append(branches, branch{schema: own, kind: types[0], name: definitionName(schema)})
		default:
			branches = append(branches, splitByType(own)...)
		}
	}
	return branches, used
}

func splitByType(s *jsontree.Value) []branch {
	groups := map[string][]string{
		"string": stringKeywords, "number": numberKeywords,
		"array":  append([]string{"items", "prefixItems"}, arrayKeywords...),
		"object": {"properties", "required", "additionalProperties"},
	}
	var branches []branch
	for _, kind := range typesOf(s) {
		own := schemadoc.Without(s).Set("type", jsontree.NewString(kind))
		for other, keywords := range groups {
			if other != schemadoc.JSONKind(kind) {
				own.Delete(keywords...)
			}
		}
		branches = append(branches, branch{schema: own, kind: kind})
	}
	return branches
}

// constants returns the values of a union of distinct string constants, which becomes an enum. For any
// other union it returns nil.
func constants(branches []branch) []*jsontree.Value {
	var values []*jsontree.Value
	for _, b := range branches {
		if b.kind != "string" || !b.schema.Has("enum") || constrains(schemadoc.Without(b.schema, "type", "enum")) {
			return nil
		}
		values = append(values, b.schema.Get("enum").Items()...)
	}
	enum := jsontree.NewObject().Set("enum", jsontree.NewArray(values...))
	if len(valuesOf("string", enum)) != len(values) || len(values) < 2 {
		return nil
	}
	return values
}

func (c *converter) planConstants(branches []branch, values []*jsontree.Value, at place, used []string) (builder, []string) {
	return func() goType {
		for _, b := range branches {
			c.leftOut(at.child("="+b.schema.Get("enum").String(), ""), schemadoc.Without(b.schema, "type", "enum"))
		}
		return c.enum(values, nil, at)
	}, used
}

// discriminator returns a required property that each branch fixes to a different string, or "".
func (c *converter) discriminator(branches []branch) string {
	var schemas []*jsontree.Value
	for _, b := range branches {
		if b.kind != "object" {
			return ""
		}
		schemas = append(schemas, b.schema)
	}
	candidates := slices.DeleteFunc(schemadoc.RequiredByAll(schemas), isNoTagName)
	return schemadoc.Discriminator(schemas, candidates, func(property *jsontree.Value) *jsontree.Value {
		tag := c.flat(property)
		value := schemadoc.OnlyValue(tag)
		if value.Text() == "" || constrains(schemadoc.Without(tag, "type", "enum")) {
			return nil
		}
		return value
	})
}

func (c *converter) variant(union *decl, b branch, discriminator string, from place) {
	label := cmp.Or(b.label, b.kind)
	at := from.child("("+quoteIfNeeded(label)+")", union.name+titled(label))
	at.short, at.unshared = b.name, true
	s := schemadoc.Without(b.schema, annotationKeywords...)
	var t goType
	if discriminator == "" {
		t = c.plain(s, at)
	} else {
		tag := c.flat(s.Get("properties").Get(discriminator))
		value := tag.Get("enum").Items()[0].Text()
		at.path, at.name = from.path+"("+quoteIfNeeded(value)+")", truncated(union.name+constantSuffix(value))
		c.leftOut(at.child("."+quoteIfNeeded(discriminator), ""), schemadoc.Without(tag, "type", "enum"))
		c.leftOut(at, schemadoc.Without(s, append(usedByStruct(s), "type")...))
		required := slices.DeleteFunc(s.Get("required").Strings(), func(name string) bool { return name == discriminator })
		s.Set("properties", schemadoc.Without(s.Get("properties"), discriminator))
		s.Set("required", jsontree.NewStrings(required...))
		t = c.structure(s, at, "")
		if directive.SnakeCase(t.expr) != value {
			t.decl.directives = append(t.decl.directives, "//mcp:variant name="+quoteIfNeeded(value))
		}
	}
	t = c.named(c.annotated(t, b.schema, at), at)
	c.leftOut(at, t.annotations)
	t.decl.keywords = append(t.decl.keywords, t.keywords...)
	t.decl.implements = union.method
}
