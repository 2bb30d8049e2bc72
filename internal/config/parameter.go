package config

import (
	"slices"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/internal/sorted"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// arguments holds the parameters in two forms, in the same order: object for the
// input schema, and params for the runtime.
type arguments struct {
	object *model.Type
	params []spec.Param
	index  map[string]int
	// schemas becomes the tool's ParamSchemas. It is nil until a parameter has a schema.
	schemas *jsontree.Value
}

func newArguments(pos diag.Position) *arguments {
	return &arguments{object: &model.Type{Kind: model.Struct, Pos: pos, Body: &model.Body{}}, index: map[string]int{}}
}

func (a *arguments) add(t *table, param spec.Param, listed *model.Type) {
	pos, body := t.posOf("name"), a.object.Body
	if param.Name == "" {
		return
	}
	if i, ok := a.index[param.Name]; ok {
		t.Errorf(pos, "%q is already declared at %s; rename or remove one", param.Name, body.Fields[i].Pos.Brief())
		return
	}
	a.index[param.Name], a.params = len(a.params), append(a.params, param)
	body.Fields = append(body.Fields, &model.Field{Name: param.Name, Type: listed, Pos: pos, Required: param.Required})
}

// fix returns advice for a placeholder that has no parameter.
func (a *arguments) fix(name string) string {
	return diag.SuggestOr(name, sorted.Keys(a.index), "declare it under [[tools.parameters]]")
}

func (l *loader) parameter(t *table, tool *spec.Tool, args *arguments) {
	fallback := t.json(t.get("default", ""))
	param := spec.Param{Name: t.required("name"), Default: fallback.String()}
	l.placeKeys(t, tool, &param)
	param.Required = (t.switched("required") || safeurl.PlaceOf(tool, &param) == spec.InPath) && fallback == nil
	if t.get("schema", "") == nil {
		listed := l.typedParameter(t, tool, &param, fallback)
		args.add(t, param, listed)
		return
	}
	l.schemaParameter(t, tool, &param, args)
	args.add(t, param, &model.Type{Kind: model.Any, Pos: t.pos()})
}

// typedParameter reads a parameter that has no schema, and returns its type as it is listed.
func (l *loader) typedParameter(t *table, tool *spec.Tool, param *spec.Param, fallback *jsontree.Value) *model.Type {
	listed := valueType(t)
	keywords := &listed.Keywords
	keywords.Description, keywords.Format = t.word("description"), t.word("format")
	keywords.Default = fallback
	keywords.Minimum = t.json(t.get("minimum", "a number, without quotes", unstable.Integer, unstable.Float))
	keywords.Maximum = t.json(t.get("maximum", "a number, without quotes", unstable.Integer, unstable.Float))
	keywords.MinLength, keywords.MaxItems = t.count("min_length"), t.count("max_items")
	if enum := t.json(t.get("enum", "a list of values", unstable.Array)); enum != nil {
		keywords.Enum = enum.Items()
		if len(keywords.Enum) == 0 {
			t.Errorf(t.posOf("enum"), "an empty enum allows nothing; list the values, or remove it")
		}
	}
	t.section("items", func(items *table) {
		if items.present {
			listed.Elem = valueType(items)
		}
	})
	if t.has("default") {
		keywords.Pos = t.posOf("default")
	}
	checkKeys(t, listed)

	if listed.Kind == model.String && keywords.MaxLength == nil {
		keywords.MaxLength = l.defaultMaxLength(t, tool, param, keywords.Enum)
	}
	param.Type = plainType(listed)
	return listed
}

// defaultMaxLength returns the limit on a string parameter that has none of its own, or nil.
// It leaves room for every value of the parameter's enum.
func (l *loader) defaultMaxLength(t *table, tool *spec.Tool, param *spec.Param, enum []*jsontree.Value) *int {
	if safeurl.PlaceOf(tool, param) != spec.InBody && l.maxLength > 0 {
		limit := l.maxLength
		for _, value := range enum {
			limit = max(limit, utf8.RuneCountInString(value.Text()))
		}
		return &limit
	}
	if l.strict {
		fix := "add max_length"
		if t.has("schema") {
			fix = "add maxLength to its schema"
		}
		t.Errorf(t.posOf("name"), "%q has no limit on its length, which server.validation.strict forbids; %s", param.Name, fix)
	}
	return nil
}

// valueType reads the keys that a parameter and its items have in common.
func valueType(t *table) *model.Type {
	listed := &model.Type{Kind: model.Any, Pos: t.pos(), Keywords: model.Keywords{Pos: t.pos(), MaxLength: t.count("max_length")}}
	name := t.choice("type", "string", "integer", "number", "boolean", "array", "object")
	if !t.has("type") {
		name = "string"
	}
	for kind, plain := range kinds {
		if string(plain) == name {
			listed.Kind = kind
		}
	}
	switch listed.Kind {
	case model.Int, model.Float:
		listed.Bits = 64
	case model.Slice:
		listed.Elem = &model.Type{Kind: model.Any}
	case model.Map:
		listed.Key, listed.Elem = &model.Type{Kind: model.String}, &model.Type{Kind: model.Any}
	default:
	}
	if text := t.text("pattern"); t.has("pattern") && t.required("pattern") != "" {
		listed.Keywords.Patterns, listed.Keywords.Pos = []string{text}, t.posOf("pattern")
	}
	checkKeys(t, listed)
	return listed
}

var kinds = map[model.Kind]spec.Kind{
	model.String: spec.String, model.Int: spec.Integer, model.Float: spec.Number,
	model.Bool: spec.Boolean, model.Slice: spec.Array, model.Map: spec.Object,
}

// checkKeys refuses the keys that would have no effect on the type, and clears
// them, so that compiling does not report them again in JSON Schema's words.
func checkKeys(t *table, listed *model.Type) {
	k, kind := &listed.Keywords, kinds[listed.Kind]
	refuse := func(keys ...string) {
		for _, key := range keys {
			// An unknown type has already been reported.
			if t.has(key) && slices.Contains(t.known, key) && kind != "" {
				t.Errorf(t.posOf(key), "%s does not apply to the type %q; remove it, or change the type", key, kind)
			}
		}
	}
	if kind != spec.String {
		refuse("min_length", "max_length", "pattern")
		k.MinLength, k.MaxLength, k.Patterns, k.Format = nil, nil, nil, ""
	}
	if kind != spec.Integer && kind != spec.Number {
		refuse("minimum", "maximum")
		k.Minimum, k.Maximum = nil, nil
	}
	if kind != spec.Array {
		refuse("max_items", "items")
		k.MaxItems = nil
	}
	if kind == spec.Array || kind == spec.Object || kind == spec.Boolean || kind == "" {
		refuse("enum")
		k.Enum = nil
	}
}

// plainType returns the runtime's form of a listed type, so that what is enforced matches the schema.
func plainType(listed *model.Type) spec.Type {
	k := listed.Keywords
	plain := spec.Type{
		Kind: kinds[listed.Kind], Minimum: k.Minimum.String(), Maximum: k.Maximum.String(),
		MinLength: k.MinLength, MaxLength: k.MaxLength, MaxItems: k.MaxItems, Format: k.Format,
	}
	for _, value := range k.Enum {
		if value.Kind() == jsontree.String {
			plain.Enum = append(plain.Enum, value.Text())
		} else {
			plain.Enum = append(plain.Enum, value.String())
		}
	}
	if len(k.Patterns) > 0 {
		plain.Pattern = k.Patterns[0]
		plain.Regexp, _ = pattern.ToGo(plain.Pattern) // compiling reports the error
	}
	if listed.Kind == model.Slice {
		plain.Items = new(plainType(listed.Elem))
	}
	return plain
}
