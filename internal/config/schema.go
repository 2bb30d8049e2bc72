package config

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/shared/validator"
	"github.com/mcpgen/mcpgen/internal/sorted"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// typeKeys are the keys of a parameter that its schema replaces.
var typeKeys = []string{
	"type", "enum", "minimum", "maximum", "min_length", "max_length", "pattern", "format", "max_items", "items",
}

// annotationKeywords are the keywords that a schema may have although they constrain nothing.
var annotationKeywords = []string{
	"title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly",
	"$comment", "$defs", "definitions", "contentSchema",
}

// schemaParameter reads a parameter that has the key schema.
func (l *loader) schemaParameter(t *table, tool *spec.Tool, p *spec.Param, args *arguments) {
	for _, key := range typeKeys {
		if t.get(key, "") != nil {
			t.Errorf(t.posOf(key), "%s cannot be used together with schema; move it into the schema", key)
		}
	}
	description := t.word("description")
	schema := readSchema(t)
	if schema == nil {
		return
	}
	refs := schemadoc.NewResolver(schema)
	types := typesOf(refs, schema)
	if slices.Contains(types, "string") && !limitsLength(refs, schema) {
		if limit := l.defaultMaxLength(t, tool, p, listedValues(refs, schema)); limit != nil {
			schema.Set("maxLength", jsontree.NewInt(*limit))
		}
	}
	p.Schema, p.Type.Kind = schema.String(), onlyKind(types)
	if p.Type.Kind == spec.Array {
		p.Type.Items = &spec.Type{}
		itemTypes := typesOf(refs, schema.Get("items"))
		if !slices.Contains(itemTypes, "null") && !schema.Has("prefixItems") && onlyKind(itemTypes) != spec.Array {
			p.Type.Items.Kind = onlyKind(itemTypes)
		}
	}
	compileSchema(t, p)

	if description != "" {
		schema.Set("description", jsontree.NewString(description))
	}
	if p.Default != "" {
		schema.Set("default", jsontree.MustParse(p.Default))
	}
	args.addSchema(p.Name, schema)
}

// readSchema parses the schema, and reports what the server cannot list or enforce.
// It returns nil after an error.
func readSchema(t *table) *jsontree.Value {
	text, pos := t.required("schema"), t.posOf("schema")
	if text == "" {
		return nil
	}
	schema, err := jsontree.Parse([]byte(text))
	if err != nil {
		t.Errorf(pos, "schema is not valid JSON: %v", err)
		return nil
	}
	if schema.Kind() != jsontree.Object {
		t.Errorf(pos, `schema must be a JSON object, such as {"type":["string","null"]}`)
		return nil
	}
	if strings.Contains(schema.Get("$schema").Text(), "2020-12") {
		schema.Delete("$schema")
	}
	before, refs := len(t.List), schemadoc.NewResolver(schema)
	schemadoc.Walk(schema, func(n *schemadoc.Node) {
		for _, m := range n.Schema.Members() {
			checkKeyword(t, "schema at #"+n.Pointer(), m, refs)
		}
	})
	if t.List[before:].HasErrors() {
		return nil
	}
	return schema
}

func checkKeyword(t *table, where string, m jsontree.Member, refs *schemadoc.Resolver) {
	pos := t.posOf("schema")
	switch m.Key {
	case "$ref":
		if ref := m.Value.Text(); !strings.HasPrefix(ref, "#") || refs.Resolve(ref) == nil {
			t.Errorf(pos, "%s: $ref %s is not in this schema; put its target under $defs", where, m.Value)
		}
	case "$schema", "$id", "$anchor", "$dynamicAnchor", "$dynamicRef", "$recursiveRef", "x-mcp-header":
		t.Errorf(pos, "%s: %s cannot be used, because this becomes part of the tool's JSON Schema 2020-12; remove it",
			where, m.Key)
	case "nullable":
		t.Warnf(pos, `%s: nullable has no effect in JSON Schema; add "null" to type, as in "type":["string","null"]`, where)
	default:
		if schemadoc.Constrains(m.Key) || slices.Contains(annotationKeywords, m.Key) || strings.HasPrefix(m.Key, "x-") {
			return
		}
		known := slices.Concat(annotationKeywords, []string{"type", "enum", "const", "format", "allOf", "anyOf", "oneOf"})
		for _, name := range schemadoc.AllTypes {
			known = append(known, schemadoc.TypeKeywords[name]...)
		}
		t.Warnf(pos, "%s: %q is not a JSON Schema keyword, so it has no effect; %s",
			where, m.Key, diag.SuggestOr(m.Key, known, "remove it"))
	}
}

// compileSchema compiles p.Schema as the runtime will, and sets the fields of p that follow from it.
func compileSchema(t *table, p *spec.Param) {
	compiled, err := validator.Compile(p.Schema, func(source string) (string, error) {
		goSyntax, err := pattern.ToGo(source)
		converted := spec.Pattern{Source: source, Regexp: goSyntax}
		if err == nil && goSyntax != source && !slices.Contains(p.Patterns, converted) {
			p.Patterns = append(p.Patterns, converted)
		}
		return goSyntax, err
	})
	if err != nil {
		t.Errorf(t.posOf("schema"), "schema is not a valid JSON Schema: %v", err)
		return
	}
	// The library compiles patterns in random order, and generated files must not vary.
	sorted.InPlace(p.Patterns, func(a, b spec.Pattern) int { return cmp.Compare(a.Source, b.Source) })
	_, err = compiled.Check("$", "null")
	p.Nullable = err == nil
	if p.Default == "" {
		return
	}
	if _, err := compiled.Check("$", p.Default); err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		t.Errorf(t.posOf("default"), "the default %s breaks its own schema (%s); change one of them", p.Default, first)
	}
}

// branches returns schema and the schemas that describe the same value through
// $ref, allOf, anyOf and oneOf.
func branches(refs *schemadoc.Resolver, schema *jsontree.Value) []*jsontree.Value {
	found, seen := []*jsontree.Value{schema}, map[*jsontree.Value]bool{schema: true, nil: true}
	for i := 0; i < len(found); i++ {
		s := found[i]
		next := slices.Concat(s.Get("allOf").Items(), s.Get("anyOf").Items(), s.Get("oneOf").Items())
		for _, branch := range append(next, refs.Target(s)) {
			if !seen[branch] {
				seen[branch], found = true, append(found, branch)
			}
		}
	}
	return found
}

func limitsLength(refs *schemadoc.Resolver, schema *jsontree.Value) bool {
	return slices.ContainsFunc(branches(refs, schema), func(s *jsontree.Value) bool { return s.Has("maxLength") })
}

// listedValues returns the values of enum and const in the schema's branches.
func listedValues(refs *schemadoc.Resolver, schema *jsontree.Value) (values []*jsontree.Value) {
	for _, s := range branches(refs, schema) {
		values = append(values, s.Get("enum").Items()...)
		if s.Has("const") {
			values = append(values, s.Get("const"))
		}
	}
	return values
}

// typesOf returns the types that a value of the schema may have. It may return too many, but never too few.
func typesOf(refs *schemadoc.Resolver, schema *jsontree.Value) []string {
	known := map[*jsontree.Value][]string{}
	var visit func(*jsontree.Value) []string
	visit = func(s *jsontree.Value) []string {
		if types, ok := known[s]; ok {
			return types
		}
		known[s] = schemadoc.AllTypes // which also ends a cycle
		switch {
		case s.Has("type"):
			known[s] = schemadoc.Types(s)
		case s.Has("$ref"):
			known[s] = visit(refs.Target(s))
		case s.Has("anyOf") || s.Has("oneOf"):
			var types []string
			for _, branch := range cmp.Or(s.Get("anyOf"), s.Get("oneOf")).Items() {
				types = append(types, visit(branch)...)
			}
			known[s] = sorted.Distinct(types)
		default:
			for _, part := range s.Get("allOf").Items() {
				if types := visit(part); len(types) < len(known[s]) {
					known[s] = types
				}
			}
		}
		return known[s]
	}
	return visit(schema)
}

// onlyKind returns the one type in the list other than null, or "" if there are several.
func onlyKind(types []string) spec.Kind {
	types = slices.DeleteFunc(slices.Clone(types), func(name string) bool { return name == "null" })
	if len(types) != 1 {
		return ""
	}
	return spec.Kind(types[0])
}

// addSchema makes a parameter's schema a property of the tool's input schema. Its
// $defs move to the root, where hosts look for them, and its references follow.
func (a *arguments) addSchema(name string, schema *jsontree.Value) {
	if a.schemas == nil {
		a.schemas = jsontree.NewObject().Set("properties", jsontree.NewObject())
	}
	shared := cmp.Or(a.schemas.Get("$defs"), jsontree.NewObject())
	// Parameters share the definitions that are equal. If one differs, this parameter's all get a prefix.
	for n, prefix := 2, ""; ; n, prefix = n+1, fmt.Sprintf("p%d_", n) {
		moved := withMovedRefs(schema, name, prefix)
		defs := moved.Get("$defs").Members()
		if slices.ContainsFunc(defs, func(def jsontree.Member) bool {
			return shared.Has(prefix+def.Key) && !schemadoc.Same(shared.Get(prefix+def.Key), def.Value)
		}) {
			continue
		}
		for _, def := range defs {
			a.schemas.Set("$defs", shared.Set(prefix+def.Key, def.Value))
		}
		moved.Delete("$defs")
		a.schemas.Get("properties").Set(name, moved)
		return
	}
}

// withMovedRefs returns a copy of a parameter's schema whose references start from the tool's input schema.
func withMovedRefs(schema *jsontree.Value, name, prefix string) *jsontree.Value {
	property := "#/properties/" + url.PathEscape(strings.NewReplacer("~", "~0", "/", "~1").Replace(name))
	moved := schema.Clone()
	schemadoc.Walk(moved, func(n *schemadoc.Node) {
		ref := strings.Replace(n.Schema.Get("$ref").Text(), "#/%24defs/", "#/$defs/", 1)
		if def, ok := strings.CutPrefix(ref, "#/$defs/"); ok {
			n.Schema.Set("$ref", jsontree.NewString("#/$defs/"+prefix+def))
		} else if ref != "" {
			n.Schema.Set("$ref", jsontree.NewString(property+ref[1:]))
		}
	})
	return moved
}
