package schemadoc

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Rename changes a keyword where it stands. The new one must be absent.
func Rename(schema *jsontree.Value, from, to string) {
	if i := slices.Index(Keys(schema), from); i >= 0 {
		schema.Members()[i].Key = to
	}
}

// ModernBounds respells the boolean exclusive bounds of draft-04 and OpenAPI 3.0, and returns the schema.
func ModernBounds(schema *jsontree.Value) *jsontree.Value {
	for _, b := range [][2]string{{"minimum", "exclusiveMinimum"}, {"maximum", "exclusiveMaximum"}} {
		inclusive, exclusive := b[0], b[1]
		if flag := schema.Get(exclusive); flag.Kind() == jsontree.Bool {
			if schema.Delete(exclusive); flag.IsTrue() {
				Rename(schema, inclusive, exclusive)
			}
		}
	}
	return schema
}

// Conjoin adds a schema to another's allOf.
func Conjoin(schema, more *jsontree.Value) {
	schema.Set("allOf", jsontree.NewArray(append(slices.Clone(schema.Get("allOf").Items()), more)...))
}

// RelaxOneOf turns a schema's oneOf into an anyOf, so that its branches may overlap.
func RelaxOneOf(schema *jsontree.Value) {
	if schema.Has("anyOf") {
		Conjoin(schema, jsontree.NewObject().Set("anyOf", schema.Get("oneOf")))
		schema.Delete("oneOf")
		return
	}
	Rename(schema, "oneOf", "anyOf")
}
