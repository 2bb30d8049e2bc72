package schemadoc

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// TypeKeywords lists, for each type, the keywords that apply only to values of that type.
var TypeKeywords = map[string][]string{
	"string":  {"minLength", "maxLength", "pattern", "contentEncoding", "contentMediaType"},
	"number":  numberKeywords,
	"integer": numberKeywords,
	"array":   {"prefixItems", "items", "minItems", "maxItems", "uniqueItems", "contains", "minContains", "maxContains"},
	"object": {
		"properties", "required", "additionalProperties", "patternProperties", "propertyNames",
		"minProperties", "maxProperties", "dependentRequired", "dependentSchemas", "dependencies",
	},
}

var (
	numberKeywords = []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
	// generalKeywords constrain a value of any type.
	generalKeywords = []string{
		"type", "enum", "const", "format", "allOf", "anyOf", "oneOf", "not", "if", "then", "else",
		"$ref", "$dynamicRef", "$recursiveRef", "unevaluatedItems", "unevaluatedProperties",
	}
	// AllTypes are the types of JSON values.
	AllTypes = []string{"string", "number", "boolean", "object", "array", "null"}
)

// Constrains reports whether a keyword can make a value invalid.
func Constrains(keyword string) bool {
	return slices.Contains(generalKeywords, keyword) ||
		slices.ContainsFunc(AllTypes, func(t string) bool { return slices.Contains(TypeKeywords[t], keyword) })
}

// Types returns the names in a schema's type keyword.
func Types(schema *jsontree.Value) []string {
	if name := schema.Get("type").Text(); name != "" {
		return []string{name}
	}
	return schema.Get("type").Strings()
}

// JSONKind returns the kind of JSON value that a type has: "number" for "integer", and otherwise the
// type itself.
func JSONKind(name string) string {
	if name == "integer" {
		return "number"
	}
	return name
}

// HasType reports whether a schema's type keyword lists name.
func HasType(schema *jsontree.Value, name string) bool { return slices.Contains(Types(schema), name) }

// IsTyped reports whether a schema has a type, or gets one from subschemas or a reference.
func IsTyped(schema *jsontree.Value) bool {
	return HasAny(schema, "type", "anyOf", "oneOf", "allOf", "$ref", "$dynamicRef", "$recursiveRef")
}

// HasAny reports whether a schema has one of the keywords.
func HasAny(schema *jsontree.Value, keywords ...string) bool {
	return slices.ContainsFunc(keywords, schema.Has)
}

// Optional returns the names of the properties that a schema does not require.
func Optional(schema *jsontree.Value) []string {
	var names []string
	required := SetOf(schema.Get("required").Strings())
	for _, name := range Keys(schema.Get("properties")) {
		if !required[name] {
			names = append(names, name)
		}
	}
	return names
}

// AllowedValues returns a schema's const, or else its enum.
func AllowedValues(schema *jsontree.Value) []*jsontree.Value {
	if schema.Has("const") {
		return []*jsontree.Value{schema.Get("const")}
	}
	return schema.Get("enum").Items()
}

// IsNever reports whether a schema is false or {"not": {}}, which no value matches.
func IsNever(schema *jsontree.Value) bool {
	not := schema.Get("not")
	return schema.IsFalse() || not.IsTrue() || not.Kind() == jsontree.Object && len(not.Members()) == 0
}
