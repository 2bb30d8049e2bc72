package importer

import (
	"crypto/sha256"
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// annotationKeywords are the keywords that describe a value of any type.
var annotationKeywords = []string{"title", "description", "default", "examples", "deprecated", "x-mcp-header"}

// layoutKeywords organize a document, and do not constrain a value.
var layoutKeywords = []string{"$schema", "$id", "$defs", "definitions", "$anchor"}

func constrains(schema *jsontree.Value) bool {
	return slices.ContainsFunc(schema.Members(), func(m jsontree.Member) bool { return schemadoc.Constrains(m.Key) })
}

// modern returns a shallow copy of a schema in 2020-12, without the keywords that have no effect.
func modern(schema *jsontree.Value) *jsontree.Value {
	if schema.IsFalse() {
		return jsontree.MustParse(`{"not":{}}`)
	}
	s := schemadoc.Modern(schema)
	s.Delete(layoutKeywords...)
	s.Delete("additionalItems") // It has no effect unless items is a list.
	if possible := schemadoc.Possible(s.Get("anyOf").Items()); len(possible) > 0 {
		s.Set("anyOf", jsontree.NewArray(possible...))
	}
	if s.Has("const") && !s.Has("enum") {
		s.Set("enum", jsontree.NewArray(s.Get("const"))).Delete("const")
	}
	for _, flag := range []string{"uniqueItems", "deprecated"} {
		if s.Get(flag).IsFalse() {
			s.Delete(flag)
		}
	}
	if s.Get("propertyNames").String() == `{"type":"string"}` {
		s.Delete("propertyNames")
	}
	return s
}

// wrapped returns the inner schema if s is only a wrapper: a $ref, or an allOf, anyOf or oneOf with
// one member, and perhaps annotations. Otherwise it returns nil.
func (c *converter) wrapped(s *jsontree.Value) (inner *jsontree.Value, keyword string) {
	for _, keyword := range []string{"$ref", "allOf", "anyOf", "oneOf"} {
		inner := c.target(s)
		if items := s.Get(keyword).Items(); keyword != "$ref" {
			if len(items) != 1 {
				continue
			}
			inner = items[0]
		}
		if inner != nil && !constrains(schemadoc.Without(s, keyword)) {
			return inner, keyword
		}
	}
	return nil, ""
}

func (c *converter) target(s *jsontree.Value) *jsontree.Value {
	if c.refs.Scoped {
		return nil
	}
	return c.refs.Target(s)
}

// flat returns a copy of a schema with its $ref and allOf merged into it. If they cannot be merged,
// the copy keeps them.
func (c *converter) flat(schema *jsontree.Value) *jsontree.Value {
	own := modern(schema)
	result, seen := jsontree.NewObject(), map[*jsontree.Value]bool{}
	for parts := []*jsontree.Value{schema}; len(parts) > 0; parts = parts[1:] {
		if seen[parts[0]] {
			continue
		}
		seen[parts[0]] = true
		part := modern(parts[0])
		if target := c.target(part); target != nil {
			parts = append(parts, target)
			part.Delete("$ref")
		}
		parts = append(parts, part.Get("allOf").Items()...)
		if result = merge(result, schemadoc.Without(part, "allOf")); result == nil {
			return own
		}
	}
	return result
}

// merge returns one schema that means the same as a and b together, or nil if
// their keywords conflict. Where both have an annotation, a's is kept.
func merge(a, b *jsontree.Value) *jsontree.Value {
	// "additionalProperties": true refuses nothing, so it need not keep the properties apart.
	open := false
	withoutOpen := func(s *jsontree.Value) *jsontree.Value {
		if !s.Get("additionalProperties").IsTrue() {
			return s
		}
		open = true
		return schemadoc.Without(s, "additionalProperties")
	}
	merged, rest := schemadoc.Merge(withoutOpen(a), withoutOpen(b), under("allOf"))
	if len(rest.Members()) > 0 {
		return nil
	}
	if open && !merged.Has("additionalProperties") {
		merged.Set("additionalProperties", jsontree.NewBool(true))
	}
	return merged
}

// under combines two different schemas of a property by listing them under
// allOf or anyOf. It leaves them unchanged, since references may point at them.
func under(keyword string) schemadoc.Combine {
	return func(a, b *jsontree.Value) *jsontree.Value {
		if schemadoc.Same(a, b) {
			return a
		}
		return jsontree.NewObject().Set(keyword, jsontree.NewArray(a, b))
	}
}

// typesOf returns the types that a schema names, or that its enum implies.
func typesOf(s *jsontree.Value) []string {
	if s.Has("type") {
		return schemadoc.Types(s)
	}
	var types []string
	for _, value := range s.Get("enum").Items() {
		name := value.Kind().String()
		if n := value.Rat(); n != nil && n.IsInt() {
			name = "integer"
		}
		if !slices.Contains(types, name) {
			types = append(types, name)
		}
	}
	if slices.Contains(types, "number") {
		return slices.DeleteFunc(types, func(name string) bool { return name == "integer" })
	}
	return types
}

// unionKeyword returns "anyOf" or "oneOf" if s has just one of them, and else "".
func unionKeyword(s *jsontree.Value) string {
	switch {
	case s.Has("anyOf") == s.Has("oneOf"):
		return ""
	case s.Has("anyOf"):
		return "anyOf"
	}
	return "oneOf"
}

// withoutNull takes a schema that allows null and other values, and returns a schema for the other
// values. For any other schema it returns nil.
func withoutNull(s *jsontree.Value) *jsontree.Value {
	isNull := func(v *jsontree.Value) bool { return v.Kind() == jsontree.Null }
	if keyword := unionKeyword(s); keyword != "" {
		branches := s.Get(keyword).Items()
		rest := slices.DeleteFunc(slices.Clone(branches), func(branch *jsontree.Value) bool {
			return slices.Equal(typesOf(modern(branch)), []string{"null"})
		})
		if len(rest) != len(branches)-1 || len(rest) == 0 || constrains(schemadoc.Without(s, keyword)) {
			return nil
		}
		return schemadoc.Without(s).Set(keyword, jsontree.NewArray(rest...))
	}
	types := typesOf(s)
	if len(types) < 2 || !slices.Contains(types, "null") ||
		slices.ContainsFunc([]string{"not", "allOf", "anyOf", "$ref", "const"}, s.Has) {
		return nil
	}
	types = slices.DeleteFunc(types, func(name string) bool { return name == "null" })
	rest := schemadoc.Without(s).Set("type", jsontree.NewStrings(types...))
	if values := s.Get("enum").Items(); s.Has("enum") {
		if !slices.ContainsFunc(values, isNull) {
			return nil
		}
		rest.Set("enum", jsontree.NewArray(slices.DeleteFunc(slices.Clone(values), isNull)...))
	}
	return rest
}

// fingerprint returns a hash of a schema and all that it refers to. It returns "" for a recursive schema.
func (c *converter) fingerprint(schema *jsontree.Value) string {
	if known, ok := c.fingerprints[schema]; ok {
		return known
	}
	c.fingerprints[schema] = ""
	hash, ok := sha256.New(), true
	hash.Write([]byte(schema.String()))
	schemadoc.Walk(schema, func(n *schemadoc.Node) {
		// The type for such a union cannot be an argument, so an input must not share it.
		if c.isResult && c.becomesUntagged(n.Schema) {
			hash.Write([]byte("result"))
		}
		if n.Schema.Has("$ref") && ok {
			target := c.target(n.Schema)
			ok = target != nil && c.fingerprint(target) != ""
			hash.Write([]byte(c.fingerprints[target]))
		}
	})
	if ok {
		c.fingerprints[schema] = string(hash.Sum(nil))
	}
	return c.fingerprints[schema]
}
