package declared

import (
	"errors"
	"math"
	"strconv"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
	"github.com/mcpgen/mcpgen/runtime/wire"
)

// signature decodes arguments as generated code would for the same schema.
type signature struct {
	fields   []wire.Field
	decoders []decoder
	checks   []run.Check // nil for a parameter with no schema
	index    map[string]int
	closed   bool
}

type decoder func(*wire.Decoder, *run.Value) wire.Value

func newSignature(params []spec.Param, closed bool, newCheck func(spec.Param) run.Check) *signature {
	s := &signature{index: map[string]int{}, closed: closed, checks: make([]run.Check, len(params))}
	for i, p := range params {
		s.fields = append(s.fields, newField(p))
		s.decoders = append(s.decoders, newDecoder(p.Type))
		s.index[p.Name] = i
		if p.Schema != "" {
			s.checks[i] = newCheck(p)
		}
	}
	return s
}

func newField(p spec.Param) wire.Field {
	field := wire.Field{Name: p.Name, Required: p.Required, Null: p.Nullable, Default: p.Default}
	isString := func(t *spec.Type) bool { return t.Kind == spec.String || t.Kind == "" } // or may be one
	switch {
	case p.Required || p.Nullable:
	case p.Type.Kind == spec.Array && isString(p.Type.Items):
		field.NotEmpty = true
	case isString(&p.Type):
		var d wire.Decoder
		d.Reset([]byte(`""`), 0)
		newDecoder(p.Type)(&d, new(run.Value))
		field.NotEmpty = d.Err() != nil
	default:
		field.NotString = true
	}
	return field
}

func (s *signature) decode(d *wire.Decoder) ([]run.Value, error) {
	open := d.Object
	if s.closed {
		open = d.ClosedObject
	}
	args, object := make([]run.Value, len(s.fields)), open(s.fields)
	for object.Next() {
		i := s.index[object.Key]
		if s.fields[i].Null && d.Null() {
			args[i].Null = true
		} else {
			s.decoders[i](d, &args[i])
		}
	}
	object.Value()
	err := d.Err()
	if err == nil {
		err = s.checkRoomForSchemas(d, args)
	}
	if err == nil {
		err = s.checkSchemas(args)
	}
	if err != nil {
		return nil, runtime.InvalidArguments(err)
	}
	return args, nil
}

// checkRoomForSchemas applies d's memory limit to the maps and slices that the
// validator would build, by building the same ones first.
func (s *signature) checkRoomForSchemas(d *wire.Decoder, args []run.Value) error {
	var checked run.Object
	for i, check := range s.checks {
		if check != nil {
			checked.Add(s.fields[i].Name, args[i])
		}
	}
	if checked.IsEmpty() {
		return nil
	}
	d.Reset([]byte(checked.JSON()), math.MaxInt) // its depth has been checked
	wire.DecodeAny(d, new(any))
	return d.Err()
}

func (s *signature) checkSchemas(args []run.Value) (err error) {
	for i, check := range s.checks {
		// A required argument that looks absent was given as null.
		if check != nil && (!args[i].IsAbsent() || s.fields[i].Required) {
			err = errors.Join(err, check(&args[i]))
		}
	}
	return err
}

func newDecoder(t spec.Type) decoder {
	read, pattern := newReader(t), &wire.Pattern{Source: t.Pattern, Go: t.Regexp}
	return func(d *wire.Decoder, v *run.Value) wire.Value {
		v.Kind = t.Kind
		value := read(d, v)
		if t.Minimum != "" {
			value = value.Minimum(t.Minimum)
		}
		if t.Maximum != "" {
			value = value.Maximum(t.Maximum)
		}
		if t.MinLength != nil {
			value = value.MinLength(*t.MinLength)
		}
		if t.MaxLength != nil {
			value = value.MaxLength(*t.MaxLength)
		}
		if t.Pattern != "" {
			value = value.Pattern(pattern)
		}
		if t.Format != "" {
			value = value.Format(t.Format)
		}
		if len(t.Enum) > 0 && t.Kind != spec.String {
			value = value.Enum(t.Enum...)
		}
		return value
	}
}

func newReader(t spec.Type) decoder {
	switch t.Kind {
	case spec.String:
		if len(t.Enum) > 0 {
			return func(d *wire.Decoder, v *run.Value) wire.Value { return wire.DecodeEnum(d, &v.Text, t.Enum...) }
		}
		return func(d *wire.Decoder, v *run.Value) wire.Value { return wire.DecodeString(d, &v.Text) }
	case spec.Number:
		return func(d *wire.Decoder, v *run.Value) wire.Value { return wire.DecodeNumber(d, &v.Text) }
	case spec.Integer:
		return readInteger
	case spec.Boolean:
		return readBoolean
	case spec.Array:
		item, maxItems := newDecoder(*t.Items), math.MaxInt
		if t.MaxItems != nil {
			maxItems = *t.MaxItems
		}
		return func(d *wire.Decoder, v *run.Value) wire.Value {
			return wire.DecodeSliceUpTo(d, &v.Items, maxItems, item)
		}
	case spec.Object:
		return readObject
	default:
		return readAny
	}
}

func readInteger(d *wire.Decoder, v *run.Value) wire.Value {
	var n int64
	value := wire.DecodeInt(d, &n)
	v.Text = strconv.FormatInt(n, 10)
	return value
}

func readBoolean(d *wire.Decoder, v *run.Value) wire.Value {
	var b bool
	value := wire.DecodeBool(d, &b)
	v.Text = strconv.FormatBool(b)
	return value
}

// readObject keeps the order of the keys, which a map would lose.
func readObject(d *wire.Decoder, v *run.Value) wire.Value {
	var object run.Object
	var name *string
	value := wire.DecodeMap(d, new(map[string]run.Value),
		func(d *wire.Decoder, key *string) wire.Value {
			name = key
			return wire.DecodeString(d, key)
		},
		func(d *wire.Decoder, member *run.Value) wire.Value {
			value := readAny(d, member)
			object.Add(*name, *member)
			return value
		})
	v.Text = object.JSON()
	return value
}

func readAny(d *wire.Decoder, v *run.Value) wire.Value {
	switch d.Kind("array", "object", "string", "number", "boolean", "null") {
	case "":
		return wire.Value{}
	case "array":
		// run.ValueOf would build the elements without counting their memory.
		v.Kind = spec.Array
		return wire.DecodeSlice(d, &v.Items, readAny)
	}
	var raw []byte
	value := wire.DecodeRaw(d, &raw)
	if len(raw) > 0 {
		*v = run.ValueOf(raw)
	}
	return value
}
