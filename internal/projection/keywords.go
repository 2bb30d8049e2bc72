package projection

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsontree"
)

const headerKeyword = "x-mcp-header"

// typeKeywords lists the keywords that constrain values of one type alone.
var typeKeywords = map[string][]string{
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
	allTypes = []string{"string", "number", "boolean", "object", "array", "null"}
)

// Constrains reports whether a keyword can make a value invalid.
func Constrains(keyword string) bool {
	return slices.Contains(generalKeywords, keyword) ||
		slices.ContainsFunc(allTypes, func(t string) bool { return slices.Contains(typeKeywords[t], keyword) })
}

// constraints returns a schema less its annotations. It shares the schema's values.
func constraints(schema *jsontree.Value) *jsontree.Value {
	if schema.Kind() != jsontree.Object {
		return schema
	}
	return jsontree.NewObject(slices.DeleteFunc(slices.Clone(schema.Members()), func(m jsontree.Member) bool {
		return !Constrains(m.Key)
	})...)
}

// acceptsAll reports whether a schema is true, empty, or the list of all types.
func acceptsAll(schema *jsontree.Value) bool {
	own := constraints(schema)
	return own.IsTrue() || own.Kind() == jsontree.Object && len(own.Members()) == 0 || IsAny(own)
}

// Types returns the names in a schema's type keyword.
func Types(schema *jsontree.Value) []string {
	if name := schema.Get("type").Text(); name != "" {
		return []string{name}
	}
	return schema.Get("type").Strings()
}

// HasType reports whether a schema's type keyword lists name.
func HasType(schema *jsontree.Value, name string) bool { return slices.Contains(Types(schema), name) }

// IsTyped reports whether a schema names a type, or leaves that to other schemas.
func IsTyped(schema *jsontree.Value) bool {
	return hasAny(schema, "type", "anyOf", "oneOf", "allOf", "$ref", "$dynamicRef", "$recursiveRef")
}

func hasAny(schema *jsontree.Value, keywords ...string) bool {
	return slices.ContainsFunc(keywords, schema.Has)
}

func byKey(object *jsontree.Value) map[string]*jsontree.Value {
	values := make(map[string]*jsontree.Value, len(object.Members()))
	for _, m := range object.Members() {
		values[m.Key] = m.Value
	}
	return values
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// take removes keywords from a schema, and returns them as a schema of their own.
func take(schema *jsontree.Value, keywords ...string) *jsontree.Value {
	taken := jsontree.NewObject()
	for _, m := range schema.Members() {
		if slices.Contains(keywords, m.Key) {
			taken.Set(m.Key, m.Value)
		}
	}
	schema.Delete(keywords...)
	return taken
}

func keys(object *jsontree.Value) []string {
	names := make([]string, len(object.Members()))
	for i, m := range object.Members() {
		names[i] = m.Key
	}
	return names
}

// rename changes a keyword where it stands. The new one must be absent.
func rename(schema *jsontree.Value, from, to string) {
	if i := slices.Index(keys(schema), from); i >= 0 {
		schema.Members()[i].Key = to
	}
}

func object(keyword string, value *jsontree.Value) *jsontree.Value {
	return jsontree.NewObject().Set(keyword, value)
}

func ofType(name string) *jsontree.Value { return object("type", jsontree.NewString(name)) }

// conjoin adds a schema to another's allOf.
func conjoin(schema, more *jsontree.Value) {
	schema.Set("allOf", jsontree.NewArray(append(slices.Clone(schema.Get("allOf").Items()), more)...))
}

// distinct drops repeats, whatever the order of their keys.
func distinct(values []*jsontree.Value) []*jsontree.Value {
	if len(values) < 2 {
		return values
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(v *jsontree.Value) bool {
		key := canonical(v)
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
}

// canonical prints a value with its keys sorted.
func canonical(v *jsontree.Value) string {
	var sortKeys func(*jsontree.Value)
	sortKeys = func(v *jsontree.Value) {
		slices.SortFunc(v.Members(), func(a, b jsontree.Member) int { return strings.Compare(a.Key, b.Key) })
		for _, m := range v.Members() {
			sortKeys(m.Value)
		}
		for _, item := range v.Items() {
			sortKeys(item)
		}
	}
	v = v.Clone()
	sortKeys(v)
	return v.String()
}

// union returns the anyOf of the distinct schemas, or the only one.
func union(schemas []*jsontree.Value) *jsontree.Value {
	if schemas = distinct(schemas); len(schemas) == 1 {
		return schemas[0]
	}
	return object("anyOf", jsontree.NewArray(schemas...))
}

// note adds to a schema's description what its keywords no longer say.
func note(schema *jsontree.Value, facts ...string) {
	if len(facts) == 0 {
		return
	}
	text := "(" + strings.Join(facts, ", ") + ")"
	if description := schema.Get("description").Text(); description != "" {
		text = description + " " + text
	}
	schema.Set("description", jsontree.NewString(text))
}

// facts words each keyword of a schema for a note.
func facts(schema *jsontree.Value) []string {
	var list []string
	for _, m := range schema.Members() {
		value := m.Value.String()
		if m.Value.Kind() == jsontree.String && (m.Key == "pattern" || m.Key == "format") {
			value = m.Value.Text() // Quoting would double a pattern's backslashes.
		}
		list = append(list, m.Key+": "+value)
	}
	return list
}

// demote moves keywords into the description.
func demote(schema *jsontree.Value, keywords ...string) {
	note(schema, facts(take(schema, keywords...))...)
}
