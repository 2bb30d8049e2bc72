package hosts

import (
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// parse reads JSON written with single quotes.
func parse(text string) *jsontree.Value {
	return jsontree.MustParse(strings.ReplaceAll(text, "'", `"`))
}

func pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "") }

func upTo(t *rapid.T, n int) int { return rapid.IntRange(0, n).Draw(t, "") }

// Few names and scalars, so that drawn values often fit drawn schemas.
var (
	names   = []string{"a", "kind", "items"}
	scalars = []string{`0`, `1`, `2`, `1.5`, `-1`, `''`, `'a'`, `'bb'`, `true`, `null`}
	leaves  = []string{
		`{'type':'string'}`, `{'type':'number'}`, `{'type':'integer','exclusiveMinimum':0}`,
		`{'type':'integer','exclusiveMaximum':1.5,'minimum':-1}`,
		`{'type':'number','exclusiveMaximum':2}`, `{'type':'string','minLength':1,'description':'Text.'}`,
		`{'type':'null'}`, `{'type':'boolean'}`,
		`{'type':['string','null'],'maxLength':1}`, `{'type':['integer','string'],'enum':[1,'a']}`,
		`{'const':'a'}`, `{'const':'bb'}`,
		`{'type':'array','prefixItems':[{'type':'string'}],'maxItems':1}`, `{'enum':[1,null,'']}`, `{'minimum':1}`,
		`{'type':'array'}`, `{'type':'object'}`, `{'required':['a']}`, `{'not':{}}`, `{}`, `true`, `false`,
	}
)

// drawDocument draws an object schema with two definitions, which may be recursive.
func drawDocument(t *rapid.T) *jsontree.Value {
	root := drawObject(t, 3)
	if upTo(t, 3) == 3 {
		root.Set(pick(t, "oneOf", "anyOf", "allOf"),
			jsontree.NewArray(drawObject(t, 1), pick(t, drawObject(t, 1), parse(`{'$ref':'#/$defs/A'}`))))
	}
	return root.Set("$defs", jsontree.NewObject().Set("A", drawObject(t, 1)).Set("B", drawTuple(t, 1)))
}

func drawSchema(t *rapid.T, depth int) *jsontree.Value {
	if depth == 0 {
		return parse(pick(t, leaves...))
	}
	inner := func() *jsontree.Value { return drawSchema(t, depth-1) }
	switch upTo(t, 11) {
	case 1, 2:
		return drawTuple(t, depth)
	case 3:
		return drawObject(t, depth)
	case 4:
		return parse(pick(t, `{'type':'array'}`, `{'type':['array','null']}`)).Set("items", inner())
	case 5, 6:
		return parse(pick(t, `{}`, `{}`, `{'type':'object'}`, `{'type':['string','array']}`)).
			Set(pick(t, "oneOf", "anyOf", "allOf"), jsontree.NewArray(inner(), inner()))
	case 7:
		return parse(pick(t, `{'$ref':'#/$defs/A'}`, `{'$ref':'#/$defs/B','description':'B.'}`,
			`{'$ref':'#/$defs/B','minItems':1}`,
			`{'$ref':'#'}`, `{'$ref':'#/$defs/B/items'}`))
	case 8:
		return jsontree.NewObject().Set(pick(t, "not", "if", "contains"), inner()).Set("then", inner())
	case 9:
		return parse(pick(t, `{'maxContains':1}`, `{'minContains':0}`)).Set("contains", inner())
	}
	return drawSchema(t, 0)
}

func drawTuple(t *rapid.T, depth int) *jsontree.Value {
	positions := jsontree.NewArray()
	for range 1 + upTo(t, 2) {
		positions.Append(drawSchema(t, upTo(t, depth-1)))
	}
	return parse(pick(t, `{'type':'array'}`, `{'type':'array','minItems':1,'maxItems':2}`)).
		Set("prefixItems", positions).Set("items", pick(t, parse(`false`), parse(`false`), drawSchema(t, 0)))
}

func drawObject(t *rapid.T, depth int) *jsontree.Value {
	properties, required := jsontree.NewObject(), jsontree.NewArray()
	for _, name := range names[upTo(t, 2):] {
		properties.Set(name, drawSchema(t, pick(t, depth-1, depth-1, 1)))
		if upTo(t, 3) == 3 {
			required.Append(jsontree.NewString(name))
		}
	}
	return parse(pick(t, `{'type':'object'}`, `{'type':'object'}`, `{'type':'object','additionalProperties':false}`,
		`{'type':'object','additionalProperties':{'type':'number'}}`, `{'type':'object','unevaluatedProperties':false}`,
		`{'type':'object','patternProperties':{'^a':{}},'additionalProperties':false}`)).
		Set("properties", properties).Set("required", required)
}

// drawValue draws a value that is likely, but not sure, to fit a schema.
func drawValue(t *rapid.T, refs *schemadoc.Resolver, schema *jsontree.Value, depth int) *jsontree.Value {
	branches := slices.Concat(schema.Get("oneOf").Items(), schema.Get("anyOf").Items(), schema.Get("allOf").Items())
	switch {
	case depth == 0:
		return parse(pick(t, scalars...))
	case schema.Has("$ref"):
		return drawValue(t, refs, refs.Target(schema), depth-1)
	case len(branches) > 0 && (!schema.Has("properties") || upTo(t, 1) == 1):
		return drawValue(t, refs, pick(t, branches...), depth)
	case schema.Has("const"):
		return schema.Get("const")
	case schema.Has("enum"):
		return pick(t, schema.Get("enum").Items()...)
	}
	types := schemadoc.Types(schema)
	if len(types) == 0 {
		types = []string{"number", "string", "array", "object", "null"}
	}
	switch kind := pick(t, types...); kind {
	case "object":
		return drawMembers(t, refs, schema, depth)
	case "array":
		array, positions := jsontree.NewArray(), schema.Get("prefixItems").Items()
		for i := range pick(t, len(positions), len(positions), max(len(positions)-1, 0), len(positions)+1, 2) {
			array.Append(drawValue(t, refs, append(slices.Clone(positions), schema.Get("items"))[min(i, len(positions))],
				depth-1))
		}
		return array
	default:
		return parse(pick(t, slices.DeleteFunc(slices.Clone(scalars), func(text string) bool {
			return parse(text).Kind().String() != strings.Replace(kind, "integer", "number", 1) ||
				kind == "integer" && text == "1.5"
		})...))
	}
}

func drawMembers(t *rapid.T, refs *schemadoc.Resolver, schema *jsontree.Value, depth int) *jsontree.Value {
	object := jsontree.NewObject()
	for _, m := range schema.Get("properties").Members() {
		if slices.Contains(schema.Get("required").Strings(), m.Key) || upTo(t, 1) == 1 {
			object.Set(m.Key, drawValue(t, refs, m.Value, depth-1))
		}
	}
	if name := pick(t, names...); upTo(t, 3) == 3 && !schema.Get("properties").Has(name) {
		object.Set(name, drawValue(t, refs, schema.Get("additionalProperties"), depth-1))
	}
	return object
}

// validator compiles a schema under a dialect, and returns a test of values.
func validator(t rapid.TB, draft *jsonschema.Draft, schema *jsontree.Value) func(*jsontree.Value) bool {
	load := func(v *jsontree.Value) any {
		loaded, err := jsonschema.UnmarshalJSON(strings.NewReader(v.String()))
		if err != nil {
			t.Fatal(err)
		}
		return loaded
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(draft)
	if err := compiler.AddResource("urn:schema", load(schema)); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("urn:schema")
	if err != nil {
		t.Fatalf("%s: %v", schema, err)
	}
	return func(v *jsontree.Value) bool { return compiled.Validate(load(v)) == nil }
}
