package emit

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/schema"
)

// mirror copies the server's types for the client, which encodes arguments and
// decodes results. The usual code then writes the codecs of the copies.
//
// A copy has no constraints, defaults or Validate methods. They are the server's
// to apply, so that a test can send a bad value and see the error that a model would.
type mirror struct {
	dir    direction
	types  map[*model.Type]*model.Type
	bodies map[*model.Body]*model.Body
}

func newMirror(dir direction) *mirror {
	return &mirror{dir, map[*model.Type]*model.Type{}, map[*model.Body]*model.Body{}}
}

func (m *mirror) of(t *model.Type) *model.Type {
	if t == nil || m.types[t] != nil {
		return m.types[t]
	}
	copied := new(*t)
	m.types[t] = copied
	copied.Mirrors, copied.Validate, copied.Trimmed, copied.RefusesNull = t, false, false, false
	copied.Keywords, copied.ResultJSON = model.Keywords{JSON: jsonType(t)}, nil
	// Go infers a hidden type, so no function literal can name it. mirror.field deals with its null.
	copied.ReadsNull = m.dir == decoding && t.Kind == model.Pointer && !t.NilIsEmpty && !t.Go.Hidden
	if !t.ByName() {
		copied.Enum = nil
	}
	if t.Kind == model.Mapped && t.Go.Package == "net/url" && t.Conversion.Encode != nil && t.Conversion.Encode.Method == "Redacted" {
		// The server hides a password from the model. The client must not hide it from the server.
		copied.Conversion = &model.Conversion{Encode: &model.Func{Method: "String"}, Decode: t.Conversion.Decode}
	}
	copied.Origin, copied.Key, copied.Elem = m.of(t.Origin), m.of(t.Key), m.of(t.Elem)
	if t.Body != nil {
		copied.Body = m.body(t)
	}
	return copied
}

// jsonType returns what a copy keeps of a json= schema: enough to choose a
// union's variant, and to give null to a type that has its own UnmarshalJSON.
func jsonType(t *model.Type) *jsontree.Value {
	given := t.Keywords.JSON
	switch {
	case t.Kind == model.Proto:
		return given
	case t.Kind == model.Text:
		return nil
	case given.Get("type").Kind() == jsontree.String && t.ResultJSON == nil:
		return jsontree.NewObject().Set("type", given.Get("type"))
	case t.Kind == model.Custom:
		return jsontree.NewObject()
	}
	return nil
}

func (m *mirror) body(t *model.Type) *model.Body {
	if copied := m.bodies[t.Body]; copied != nil {
		return copied
	}
	copied := new(*t.Body)
	m.bodies[t.Body] = copied
	copied.Embedded, copied.Fields, copied.Variants = nil, nil, slices.Clone(copied.Variants)
	for i, variant := range copied.Variants {
		copied.Variants[i].Type = m.of(variant.Type)
	}
	for _, field := range t.Body.Fields {
		copied.Fields = append(copied.Fields, m.field(field, t.Kind))
	}
	if extra := t.Body.Extra; extra != nil {
		copied.Extra = new(*extra)
		copied.Extra.Type = m.of(extra.Type)
	}
	return copied
}

func (m *mirror) field(field *model.Field, holder model.Kind) *model.Field {
	copied, t := new(*field), field.Type
	copied.Type, copied.Choices = m.of(t), nil
	switch {
	case holder != model.Struct:
	case m.dir == decoding:
		// The decoder reads null for an optional field as absent, which leaves a pointer nil.
		if field.BehindPointer() || t.Kind == model.Pointer && (field.Quoted || t.Go.Hidden) {
			copied.Required = false
		}
	case !field.Required && len(field.Omit) == 0:
		copied.Omit = omitZero(field)
	}
	return copied
}

// omitZero returns the test by which the client leaves out an optional argument whose
// tag does not say when to. Go cannot tell "not given" from the zero value, so it is
// left out if that loses nothing, or if the server would refuse the zero value.
func omitZero(field *model.Field) []model.ZeroTest {
	t, how := field.Type, model.ZeroCompare
	switch t.Kind {
	case model.Nullable:
		return nil
	case model.Pointer, model.Slice, model.Map, model.Bytes, model.Raw, model.Any, model.Union:
		return []model.ZeroTest{{How: model.ZeroNil}}
	case model.Bool, model.Int, model.Uint, model.Float, model.String, model.Duration, model.Number:
	default:
		how = model.ZeroReflect
	}
	// Without the field, the server would use its default, or might leave the embedded pointer nil.
	if (field.Default() != nil || field.BehindPointer()) && schema.AllowsZero(t) {
		return nil
	}
	return []model.ZeroTest{{How: how}}
}
