package schemadoc

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Rename renames a keyword, and keeps its position. The schema must not have the new keyword yet.
func Rename(schema *jsontree.Value, from, to string) {
	if i := slices.Index(Keys(schema), from); i >= 0 {
		schema.Members()[i].Key = to
	}
}

// Take removes keywords from a schema, and returns them as a new schema.
func Take(schema *jsontree.Value, keywords ...string) *jsontree.Value {
	taken := Only(schema, keywords...)
	if len(taken.Members()) > 0 {
		*schema = *Without(schema, keywords...)
	}
	return taken
}

// SetTypes sets a schema's "type": to a string for one name, and to a list for several.
func SetTypes(schema *jsontree.Value, names []string) {
	if len(names) == 1 {
		schema.Set("type", jsontree.NewString(names[0]))
	} else {
		schema.Set("type", jsontree.NewStrings(names...))
	}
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
