package openapi

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// repair corrects the mistakes that are common in documents and have one clear meaning.
func repair(s *jsontree.Value) {
	// This is a parameter's "required: true", written inside its schema.
	if s.Get("required").Kind() == jsontree.Bool {
		s.Delete("required")
	}
	for _, keyword := range []string{"enum", "allOf", "anyOf", "oneOf", "required"} {
		if value := s.Get(keyword); value.Kind() == jsontree.Null || value.Kind() == jsontree.Array && len(value.Items()) == 0 {
			s.Delete(keyword)
		}
	}
	for _, keyword := range []string{"title", "description"} {
		if text := prose(s.Get(keyword)); text != "" {
			s.Set(keyword, jsontree.NewString(text))
		} else {
			s.Delete(keyword)
		}
	}
	repairNumbers(s)
	// YAML reads the last word of "type: [string, null]" as a null.
	for _, name := range append(s.Get("type").Items(), s.Get("type")) {
		if name.Kind() == jsontree.Null {
			*name = *jsontree.NewString("null")
		}
	}
	// YAML reads the unquoted values of "type: string, enum: [1, true]" as a number and a boolean.
	if s.Get("type").Text() == "string" {
		for _, value := range s.Get("enum").Items() {
			if text := scalarText(value); text != "" {
				*value = *jsontree.NewString(text)
			}
		}
	}
}

// repairNumbers reads the limits "9" and 9.0 as 9, and removes a limit of null.
func repairNumbers(s *jsontree.Value) {
	for _, keyword := range []string{"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"} {
		value := s.Get(keyword)
		if quoted, err := jsontree.Parse([]byte(value.Text())); err == nil {
			value = quoted
		}
		if whole, ok := value.Int(); ok {
			value = jsontree.NewInt(whole)
		} else if value.Kind() == jsontree.Null {
			value = nil
		}
		s.Set(keyword, value)
	}
}

// simplify rewrites a schema in place, into the short form that a person would write.
func simplify(root *jsontree.Value) {
	schemadoc.WalkUp(&schemadoc.Node{Schema: root}, func(n *schemadoc.Node) {
		s := n.Schema
		if s.Kind() != jsontree.Object {
			return
		}
		// Documents often write oneOf for branches that overlap, or that only a discriminator
		// tells apart. Enforced as written, it would refuse values that the API accepts.
		schemadoc.RelaxOneOf(s)
		schemadoc.MergeAllOf(s)
		if schemadoc.Take(s, "nullable").Get("nullable").IsTrue() {
			allowNull(s)
		}
		foldNullBranch(s)
	})
	schemadoc.Walk(root, func(n *schemadoc.Node) { removeReadOnly(n.Schema) })
}

func hasBranches(s *jsontree.Value) bool {
	return schemadoc.HasAny(s, "$ref", "allOf", "anyOf", "oneOf", "not", "if", "const")
}

func isNull(s *jsontree.Value) bool { return s.Get("type").Text() == "null" }

func allowNull(s *jsontree.Value) {
	if hasBranches(s) {
		outer := schemadoc.Take(s, annotations...)
		*s = *outer.Set("anyOf", jsontree.NewArray(schemadoc.Without(s), jsontree.MustParse(`{"type":"null"}`)))
		return
	}
	if s.Has("type") && !schemadoc.HasType(s, "null") {
		schemadoc.SetTypes(s, append(schemadoc.Types(s), "null"))
	}
	if s.Has("enum") {
		s.Set("enum", jsontree.NewArray(schemadoc.Distinct(append(s.Get("enum").Items(), jsontree.NewNull()))...))
	}
}

// foldNullBranch turns {"anyOf": [{"type": "null"}, {"type": T}]} into {"type": [T, "null"]}.
func foldNullBranch(s *jsontree.Value) {
	branches := s.Get("anyOf").Items()
	others := slices.DeleteFunc(slices.Clone(branches), isNull)
	if len(branches) != 2 || len(others) != 1 || !others[0].Has("type") || hasBranches(others[0]) {
		return
	}
	allowNull(others[0])
	s.Delete("anyOf")
	schemadoc.Conjoin(s, others[0])
	schemadoc.MergeAllOf(s)
}

func removeReadOnly(s *jsontree.Value) {
	properties := s.Get("properties")
	removed := map[string]bool{}
	for _, m := range properties.Members() {
		if m.Value.Has("readOnly") {
			removed[m.Key] = true
		}
	}
	if len(removed) == 0 {
		return
	}
	s.Set("properties", schemadoc.Filter(properties, func(name string) bool { return !removed[name] }))
	required := slices.DeleteFunc(s.Get("required").Strings(), func(name string) bool { return removed[name] })
	if len(required) > 0 {
		s.Set("required", jsontree.NewStrings(required...))
	} else {
		s.Delete("required")
	}
}

// withoutNull returns s for a place that cannot hold null: a path, a query, a header or a form.
func withoutNull(s schema) schema {
	s = s.unfolded()
	branches := slices.DeleteFunc(slices.Clone(s.Get("anyOf").Items()), isNull)
	if len(branches) == 1 {
		s.Delete("anyOf")
		schemadoc.Conjoin(s.Value, s.inner(branches[0]).unfolded().Value)
		schemadoc.MergeAllOf(s.Value)
	}
	types := slices.DeleteFunc(schemadoc.Types(s.Value), func(name string) bool { return name == "null" })
	if len(types) > 0 {
		schemadoc.SetTypes(s.Value, types)
	}
	isNullValue := func(value *jsontree.Value) bool { return value.Kind() == jsontree.Null }
	values := slices.DeleteFunc(slices.Clone(s.Get("enum").Items()), isNullValue)
	if len(values) > 0 {
		s.Set("enum", jsontree.NewArray(values...))
	}
	return s
}

// canBe reports whether s, or one of the branches of its union, describes a value of a type.
func canBe(s schema, name string) bool {
	describes := func(value *jsontree.Value) bool {
		value = s.inner(value).unfolded().Value
		implied := !value.Has("type") && schemadoc.HasAny(value, schemadoc.TypeKeywords[name]...)
		return implied || schemadoc.HasType(value, name)
	}
	return describes(s.Value) || slices.ContainsFunc(s.Get("anyOf").Items(), describes)
}
