// Package schematest draws random schemas for property tests.
package schematest

import (
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// Schemas and values use the same few keys and scalars, so that a value often matches a schema.
var (
	keyNames = []string{"a", "b", "c"}
	scalars  = []string{`null`, `true`, `false`, `-1`, `0`, `0.5`, `1`, `2`, `3`, `6`,
		`""`, `"a"`, `"b"`, `"ab"`, `"abc"`, `"2020-01-01"`}
	operands = map[string][]string{
		"type": {
			`"string"`, `"integer"`, `"number"`, `"boolean"`, `"array"`, `"object"`, `"object"`,
			`["string","null"]`, `["integer","object"]`, `["array","string"]`,
		},
		"enum":    {`["a"]`, `["a","b"]`, `["b","ab"]`, `[1,2]`, `[0.5,1,"a",null]`, `[true]`, `[[],{}]`},
		"const":   {`"a"`, `"b"`, `1`, `null`, `{"a":1}`},
		"minimum": {`0`, `0.5`, `1`, `2`}, "maximum": {`0`, `1`, `2.5`, `3`},
		"exclusiveMinimum": {`0`, `0.5`, `1`}, "exclusiveMaximum": {`1`, `2.5`, `3`}, "multipleOf": {`0.5`, `1`, `2`, `3`},
		"minLength": {`0`, `1`, `2`}, "maxLength": {`0`, `1`, `2`}, "pattern": {`"^a"`, `"b$"`}, "format": {`"date"`},
		"minItems": {`0`, `1`, `2`}, "maxItems": {`0`, `1`, `2`}, "uniqueItems": {`true`, `false`}, "maxContains": {`1`},
		"minProperties": {`1`, `2`}, "maxProperties": {`1`, `2`},
		"required": {`["a"]`, `["b"]`, `["a","b"]`, `["c"]`}, "dependentRequired": {`{"a":["b"]}`, `{"b":["c"]}`},
		"additionalProperties": {`false`, `true`}, "unevaluatedProperties": {`false`}, "unevaluatedItems": {`false`},
		"description": {`"x"`, `"y"`},
	}
	// themes are a type and the keywords that usually go with it.
	themes = [][]string{
		{"object", "properties", "properties", "required", "additionalProperties"}, {}, {},
		{"string", "minLength", "pattern"}, {"integer", "minimum", "multipleOf"}, {"array", "items", "prefixItems", "minItems"},
	}
	applicators = []string{
		"properties", "properties", "properties", "properties", "items", "items", "prefixItems", "additionalProperties",
		"anyOf", "anyOf", "oneOf", "oneOf", "allOf", "not", "if", "then", "contains", "propertyNames", "patternProperties",
	}
)

func operandKeywords() []string {
	keywords := []string{"type", "type", "type", "type", "required", "enum"}
	for keyword := range operands {
		keywords = append(keywords, keyword)
	}
	slices.Sort(keywords)
	return keywords
}

func pick[T any](t *rapid.T, from []T) T { return rapid.SampledFrom(from).Draw(t, "") }
func upTo(t *rapid.T, n int) int         { return rapid.IntRange(0, n).Draw(t, "") }

func drawSchema(t *rapid.T, depth int) *jsontree.Value {
	schema := jsontree.NewObject()
	// Keywords drawn one by one would seldom make the schemas that people write.
	theme := pick(t, themes)
	if len(theme) > 0 {
		schema.Set("type", jsontree.NewString(theme[0]))
		for _, keyword := range theme[1:] {
			if upTo(t, 1) == 0 {
				setKeyword(t, schema, keyword, depth)
			}
		}
	}
	for range upTo(t, 2-min(len(theme), 1)) {
		addKeyword(t, schema, depth)
	}
	return schema
}

// drawPart draws the schema of a property or an item. Only these may be recursive references, so that
// validation ends.
func drawPart(t *rapid.T, depth int) *jsontree.Value {
	if n := upTo(t, 12); n >= 10 {
		return jsontree.MustParse([]string{`{"$ref":"#"}`, `{"$ref":"#/$defs/shared"}`, `false`}[n-10])
	}
	return drawSchema(t, depth)
}

func addKeyword(t *rapid.T, schema *jsontree.Value, depth int) {
	if depth == 0 || upTo(t, 1) == 0 {
		setKeyword(t, schema, pick(t, operandKeywords()), 0)
	} else {
		setKeyword(t, schema, pick(t, applicators), depth)
	}
}

func setKeyword(t *rapid.T, schema *jsontree.Value, keyword string, depth int) {
	if choices := operands[keyword]; choices != nil &&
		(depth == 0 || !slices.Contains(applicators, keyword) || upTo(t, 1) == 0) {
		schema.Set(keyword, jsontree.MustParse(pick(t, choices)))
		return
	}
	if depth == 0 {
		return
	}
	switch keyword {
	case "properties", "patternProperties":
		if !schema.Has(keyword) {
			schema.Set(keyword, jsontree.NewObject())
		}
		schema.Get(keyword).Set(pick(t, keyNames), drawPart(t, depth-1))
	case "anyOf", "oneOf", "allOf", "prefixItems":
		if !schema.Has(keyword) {
			schema.Set(keyword, jsontree.NewArray(drawSchema(t, depth-1)))
		}
		schema.Get(keyword).Append(drawSchema(t, depth-1))
	case "items", "additionalProperties":
		schema.Set(keyword, drawPart(t, depth-1))
	default:
		schema.Set(keyword, drawSchema(t, depth-1))
	}
}

func objectsIn(root *jsontree.Value) []*jsontree.Value {
	var objects []*jsontree.Value
	used := schemadoc.NewResolver(root).Reach(root)
	schemadoc.Walk(root, func(n *schemadoc.Node) {
		if n.Schema.Kind() == jsontree.Object && used[n.Schema] {
			objects = append(objects, n.Schema)
		}
	})
	return objects
}

// Schema draws a root schema.
func Schema(t *rapid.T) *jsontree.Value {
	return drawSchema(t, 2).Set("$defs", jsontree.NewObject().Set("shared", drawSchema(t, 1)))
}

// Change draws a schema and an edited copy of it.
func Change(t *rapid.T) (before, after *jsontree.Value) {
	before = Schema(t)
	after = before.Clone()
	for range 1 + upTo(t, 1) {
		place := pick(t, objectsIn(after))
		if keys := removable(place); len(keys) > 0 && upTo(t, 2) == 0 {
			place.Delete(pick(t, keys))
		} else if place.Has("properties") && upTo(t, 1) == 0 {
			setKeyword(t, place, "properties", 1)
		} else {
			addKeyword(t, place, 1)
		}
	}
	if upTo(t, 1) == 0 {
		return after, before
	}
	return before, after
}

func removable(schema *jsontree.Value) []string {
	var keys []string
	for _, member := range schema.Members() {
		if member.Key != "$defs" {
			keys = append(keys, member.Key)
		}
	}
	return keys
}

// Values returns the values that the schemas are tried on.
func Values() []any {
	texts := slices.Clone(scalars)
	few := []string{`null`, `1`, `0.5`, `"a"`, `"b"`, `[]`, `{}`}
	inner := slices.Concat(scalars,
		[]string{`[]`, `[1]`, `["a","a"]`, `{}`, `{"a":1}`, `{"a":"a"}`, `{"b":"b"}`, `{"c":null}`, `{"a":1,"b":1}`})
	texts = append(texts, `[]`, `{}`, `[1,2,3]`, `["a","a","a"]`, `{"a":1,"b":1,"c":1}`)
	for _, v := range inner {
		texts = append(texts, `[`+v+`]`, `{"a":`+v+`}`, `{"b":`+v+`}`, `{"c":`+v+`}`)
	}
	for _, v := range few {
		for _, w := range few {
			texts = append(texts, `[`+v+`,`+w+`]`, `{"a":`+v+`,"b":`+w+`}`, `{"b":`+v+`,"c":`+w+`}`)
		}
	}
	values := make([]any, len(texts))
	for i, text := range texts {
		values[i], _ = jsonschema.UnmarshalJSON(strings.NewReader(text))
	}
	return values
}
