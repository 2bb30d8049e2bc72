package schemadoc

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Modern returns a shallow copy of a schema object, with the keywords of
// draft-04, draft-07 and OpenAPI 3.0 converted to JSON Schema 2020-12. It does
// not convert subschemas, so references into the document still find them.
func Modern(schema *jsontree.Value) *jsontree.Value {
	s := Without(schema)
	ConvertTuple(s)
	ConvertNullable(s)
	ConvertBounds(s)
	return s
}

// ConvertTuple turns draft-07's {"items": [A], "additionalItems": B} into
// {"prefixItems": [A], "items": B}.
func ConvertTuple(schema *jsontree.Value) {
	if schema.Get("items").Kind() != jsontree.Array || schema.Has("prefixItems") {
		return
	}
	Rename(schema, "items", "prefixItems")
	Rename(schema, "additionalItems", "items")
}

// ConvertNullable turns OpenAPI's {"type": T, "nullable": true} into
// {"type": [T, "null"]}. With no "type" to add null to, it leaves the keyword.
func ConvertNullable(schema *jsontree.Value) {
	names := NullableTypes(schema)
	if len(names) > len(Types(schema)) {
		SetTypes(schema, names)
	}
	nullable := schema.Get("nullable")
	if nullable.IsFalse() || nullable.IsTrue() && schema.Has("type") {
		schema.Delete("nullable")
	}
}

// NullableTypes is like Types, but adds null if the schema has OpenAPI's
// "nullable": true. Ajv, the validator in most clients, reads it the same way.
func NullableTypes(schema *jsontree.Value) []string {
	names := Types(schema)
	if names != nil && schema.Get("nullable").IsTrue() && !slices.Contains(names, "null") {
		names = append(names, "null")
	}
	return names
}

// ConvertBounds turns {"minimum": N, "exclusiveMinimum": true}, as draft-04 and
// OpenAPI 3.0 write it, into {"exclusiveMinimum": N}. It does the same for the maximum.
func ConvertBounds(schema *jsontree.Value) {
	for _, b := range [][2]string{{"minimum", "exclusiveMinimum"}, {"maximum", "exclusiveMaximum"}} {
		inclusive, exclusive := b[0], b[1]
		flag := schema.Get(exclusive)
		if flag.Kind() != jsontree.Bool {
			continue
		}
		schema.Delete(exclusive)
		if flag.IsTrue() {
			Rename(schema, inclusive, exclusive)
		}
	}
}
