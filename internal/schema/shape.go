package schema

import (
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
)

// Patterns for a scalar that is encoded inside a string: a map key, or a field with the ",string" option.
const (
	signedPattern   = `^-?(0|[1-9][0-9]*)$`
	unsignedPattern = `^(0|[1-9][0-9]*)$`
	numberPattern   = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$`
	stringPattern   = `^"([^"\\\x00-\x1f]|\\(["\\/bfnrt]|u[0-9a-fA-F]{4}))*"$`
)

// shape returns the schema that the kind of t implies, before any keyword is added.
func (b *builder) shape(t *model.Type) *jsontree.Value {
	//exhaustive:enforce
	switch t.Kind {
	case model.Invalid, model.Bool, model.Float, model.String, model.Bytes, model.Time, model.Duration,
		model.Number, model.BigInt, model.Any, model.Raw, model.Text, model.Custom, model.Proto:
		return jsontree.MustParse(t.Kind.Info().Schema)
	case model.Int, model.Uint:
		return b.integer(t)
	case model.Pointer:
		if b.use == forOutput && !t.Elem.Optional && !t.NilIsEmpty {
			return orNull(b.schema(t.Elem))
		}
		return b.schema(t.Elem)
	case model.Mapped:
		return b.schema(t.Elem)
	case model.Nullable, model.SQLNull:
		if t.RefusesNull {
			return b.schema(t.Elem)
		}
		return orNull(b.schema(t.Elem))
	case model.Slice:
		if t.NilIsNull {
			return orNull(typed("array")).Set("items", b.schema(t.Elem))
		}
		return typed("array").Set("items", b.schema(t.Elem))
	case model.Array:
		return typed("array").Set("items", b.schema(t.Elem)).
			Set("minItems", jsontree.NewInt(t.Len)).Set("maxItems", jsontree.NewInt(t.Len))
	case model.Map:
		return typed("object").Set("propertyNames", b.keys(t.Key)).Set("additionalProperties", b.schema(t.Elem))
	case model.Struct:
		return b.object(t, jsontree.Member{})
	case model.Tuple:
		return b.tuple(t.Body)
	case model.Union:
		return b.union(t.Body)
	}
	panic("schema: no shape for the kind " + t.Kind.String())
}

func matching(pattern string) *jsontree.Value {
	return typed("string").Set("pattern", jsontree.NewString(pattern))
}

func (b *builder) integer(t *model.Type) *jsontree.Value {
	if t.ByName() {
		return typed("string")
	}
	schema, isSmall := jsontree.MustParse(t.Kind.Info().Schema), t.Bits <= 16 || b.use == forExample
	lowest, highest := t.IntegerRange()
	if t.Values() != nil && b.use != forExample {
		return schema
	}
	if t.Keywords.ExclusiveMinimum == nil && (isSmall || t.Kind == model.Uint) {
		schema.Set("minimum", lowest)
	}
	if t.Keywords.ExclusiveMaximum == nil && isSmall {
		schema.Set("maximum", highest)
	}
	return schema
}

// quoted returns the schema of a scalar that is encoded inside a string.
func quoted(t *model.Type) *jsontree.Value {
	switch t.Kind {
	case model.Bool:
		return typed("string").Set("enum", jsontree.NewStrings("true", "false"))
	case model.Int:
		return matching(signedPattern)
	case model.Uint:
		return matching(unsignedPattern)
	case model.String:
		return matching(stringPattern)
	default:
		return matching(numberPattern)
	}
}

// keys returns the schema of a map's keys, or nil if any string will do.
func (b *builder) keys(key *model.Type) *jsontree.Value {
	key = key.Encoded()
	if b.use == forOutput {
		key = key.InResult()
	}
	if key.JSONKind() == jsontree.Number {
		return quoted(key)
	}
	schema := b.constrain(b.shape(key), key)
	if key.Keywords.JSON != nil {
		schema = key.Keywords.JSON.Clone()
	}
	if schema.Equal(typed("string")) {
		return nil
	}
	return schema
}

// object returns a struct's schema, with a union's discriminator as the first property if one is given.
func (b *builder) object(t *model.Type, discriminator jsontree.Member) *jsontree.Value {
	var properties []jsontree.Member
	var required []string
	if discriminator.Value != nil {
		properties, required = append(properties, discriminator), append(required, discriminator.Key)
	}
	for _, field := range t.Body.Fields {
		property := b.field(field, field.Type)
		if b.use == forInput && field.Header != "" {
			markHeader(property, field)
		}
		properties = append(properties, jsontree.Member{Key: field.Name, Value: property})
		if field.Required && (b.use != forOutput || !field.BehindPointer()) {
			required = append(required, field.Name)
		}
	}
	schema := typed("object").Set("properties", jsontree.NewObject(properties...))
	if len(required) > 0 {
		schema.Set("required", jsontree.NewStrings(required...))
	}
	switch extra := t.Body.Extra; {
	case extra != nil && extra.Type.Kind == model.Map:
		schema.Set("additionalProperties", b.schema(extra.Type.Elem))
	case extra == nil && t.Keywords.Closed:
		schema.Set("additionalProperties", jsontree.NewBool(false))
	}
	return schema
}

func (b *builder) field(field *model.Field, t *model.Type) *jsontree.Value {
	if b.use == forOutput && len(field.Omit) > 0 && t == field.Type {
		t = field.Written()
	}
	var schema *jsontree.Value
	if field.Quoted {
		schema = b.annotate(quoted(t.Held()), t.Held())
		if t.Kind == model.Pointer && b.use == forOutput {
			schema = orNull(schema)
		}
	} else {
		schema = b.schema(t)
	}
	if b.use == forOutput && (len(field.Omit) > 0 || field.Choices != nil) {
		// A result leaves the field out when it is empty or not chosen, not when it has its default.
		schema.Delete("default")
	}
	b.places[schema] = field.Pos
	return schema
}

func (b *builder) tuple(body *model.Body) *jsontree.Value {
	fixed, rest := body.Positions()
	schema := typed("array")
	if len(fixed) > 0 {
		schema.Set("prefixItems", jsontree.NewArray())
	}
	for _, field := range fixed {
		schema.Get("prefixItems").Append(b.position(field))
	}
	least, most := body.Length()
	schema.Set("items", jsontree.NewBool(false))
	if rest != nil {
		schema.Set("items", b.schema(rest.Type.Elem))
	}
	if least > 0 {
		schema.Set("minItems", jsontree.NewInt(least))
	}
	if most >= 0 {
		schema.Set("maxItems", jsontree.NewInt(most))
	}
	return schema
}

// position returns the schema of a tuple's field, where a pointer is nullable in both directions.
func (b *builder) position(field *model.Field) *jsontree.Value {
	if field.Type.Kind != model.Pointer {
		return b.field(field, field.Type)
	}
	schema := orNull(b.field(field, field.Type.Elem))
	b.places[schema] = field.Pos
	return schema
}

func (b *builder) union(body *model.Body) *jsontree.Value {
	branches := jsontree.NewArray()
	for _, variant := range body.Variants {
		if kind := variant.Type.Kind; kind == model.Invalid || body.Discriminator != "" && kind != model.Struct {
			// The parser has reported this. Allow any value, so that a default causes no second error.
			return jsontree.NewObject()
		}
		if body.Discriminator == "" {
			branches.Append(b.schema(variant.Type))
			continue
		}
		name := typed("string").Set("enum", jsontree.NewStrings(variant.Name))
		branch := b.object(variant.Type, jsontree.Member{Key: body.Discriminator, Value: name})
		branches.Append(b.annotate(branch, variant.Type))
	}
	if body.IsUntagged() { // A value may match more than one of the structs.
		return typed("object").Set("anyOf", branches)
	}
	if body.Discriminator == "" {
		return jsontree.NewObject().Set("oneOf", branches)
	}
	return typed("object").Set("oneOf", branches)
}
