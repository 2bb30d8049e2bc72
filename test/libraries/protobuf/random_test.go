package protobuf

import (
	"math"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/sourcecontextpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"pgregory.net/rapid"
)

// drawer fills in random messages that protojson can write.
type drawer struct {
	*rapid.T
	// unlisted is set once it has drawn a value that an input schema does not
	// list: a float that is not finite, or an enum's number that has no name.
	unlisted bool
}

func (d *drawer) oneIn(n int) bool { return rapid.IntRange(1, n).Draw(d.T, "chance") == n }

func (d *drawer) fill(m protoreflect.Message, depth int) {
	if known := d.wellKnown(m.Descriptor().FullName()); known != nil {
		data, _ := proto.Marshal(known) // it is valid
		if err := proto.Unmarshal(data, m.Interface()); err != nil {
			d.Fatal(err)
		}
		return
	}
	fields := m.Descriptor().Fields()
	if m.Descriptor().FullName() == "google.protobuf.Value" { // exactly one field must be set
		field := fields.Get(rapid.IntRange(0, fields.Len()-1).Draw(d.T, "kind"))
		if field.Kind() == protoreflect.DoubleKind {
			m.Set(field, protoreflect.ValueOfFloat64(rapid.Float64().Draw(d.T, "number")))
		} else {
			m.Set(field, d.value(field, m.NewField(field), depth))
		}
		return
	}
	for i := range fields.Len() {
		field := fields.Get(i)
		if field.Cardinality() == protoreflect.Required || depth > 0 && d.oneIn(min(fields.Len(), 3)) {
			d.set(m, field, depth)
		}
	}
}

func (d *drawer) set(m protoreflect.Message, field protoreflect.FieldDescriptor, depth int) {
	if field.Cardinality() != protoreflect.Repeated {
		m.Set(field, d.value(field, m.NewField(field), depth))
		return
	}
	for range rapid.IntRange(0, 2).Draw(d.T, "count") {
		if field.IsMap() {
			entries := m.Mutable(field).Map()
			key := d.value(field.MapKey(), protoreflect.Value{}, depth).MapKey()
			entries.Set(key, d.value(field.MapValue(), entries.NewValue(), depth))
		} else {
			list := m.Mutable(field).List()
			list.Append(d.value(field, list.NewElement(), depth))
		}
	}
}

// value draws one value of a field. empty is the message to fill in, if the field holds one.
func (d *drawer) value(field protoreflect.FieldDescriptor, empty protoreflect.Value, depth int) protoreflect.Value {
	switch field.Kind() {
	case protoreflect.BoolKind:
		return protoreflect.ValueOf(rapid.Bool().Draw(d.T, "bool"))
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		return protoreflect.ValueOf(rapid.Int32().Draw(d.T, "int32"))
	case protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		return protoreflect.ValueOf(rapid.Int64().Draw(d.T, "int64"))
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return protoreflect.ValueOf(rapid.Uint32().Draw(d.T, "uint32"))
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return protoreflect.ValueOf(rapid.Uint64().Draw(d.T, "uint64"))
	case protoreflect.FloatKind:
		return protoreflect.ValueOf(float32(d.float(float64(rapid.Float32().Draw(d.T, "float")))))
	case protoreflect.DoubleKind:
		return protoreflect.ValueOf(d.float(rapid.Float64().Draw(d.T, "double")))
	case protoreflect.StringKind:
		return protoreflect.ValueOf(rapid.String().Draw(d.T, "string"))
	case protoreflect.BytesKind:
		return protoreflect.ValueOf(rapid.SliceOf(rapid.Byte()).Draw(d.T, "bytes"))
	case protoreflect.EnumKind:
		enum := field.Enum()
		if !enum.IsClosed() && enum.FullName() != "google.protobuf.NullValue" && d.oneIn(30) {
			d.unlisted = true
			return protoreflect.ValueOfEnum(99)
		}
		return protoreflect.ValueOfEnum(enum.Values().Get(rapid.IntRange(0, enum.Values().Len()-1).Draw(d.T, "enum")).Number())
	default:
		d.fill(empty.Message(), depth-1)
		return empty
	}
}

// float returns f, or sometimes a value that has a rule of its own.
func (d *drawer) float(f float64) float64 {
	if d.oneIn(15) {
		f = rapid.SampledFrom([]float64{math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1)}).Draw(d.T, "special")
	}
	d.unlisted = d.unlisted || math.IsNaN(f) || math.IsInf(f, 0)
	return f
}

// wellKnown draws a message whose fields cannot take all the values of their types. It returns nil for any other.
func (d *drawer) wellKnown(name protoreflect.FullName) proto.Message {
	nanos := func() int32 {
		unit := rapid.SampledFrom([]int32{1, 1e3, 1e6, 1e9}).Draw(d.T, "unit")
		return rapid.Int32Range(0, 1e9-1).Draw(d.T, "nanos") / unit * unit
	}
	switch name {
	case "google.protobuf.Timestamp":
		return &timestamppb.Timestamp{Seconds: rapid.Int64Range(-62135596800, 253402300799).Draw(d.T, "seconds"), Nanos: nanos()}
	case "google.protobuf.Duration":
		duration := &durationpb.Duration{Seconds: rapid.Int64Range(0, 315576000000).Draw(d.T, "seconds"), Nanos: nanos()}
		if d.oneIn(2) {
			duration.Seconds, duration.Nanos = -duration.Seconds, -duration.Nanos
		}
		return duration
	case "google.protobuf.FieldMask":
		path := rapid.StringMatching(`[a-z][a-z0-9]?([._][a-z][a-z0-9]?){0,3}`)
		return &fieldmaskpb.FieldMask{Paths: rapid.SliceOfN(path, 0, 3).Draw(d.T, "paths")}
	case "google.protobuf.Any":
		content := d.wellKnown("google.protobuf.Duration")
		if d.oneIn(2) {
			content = &sourcecontextpb.SourceContext{FileName: rapid.String().Draw(d.T, "file")}
		}
		packed, _ := anypb.New(content) // it is valid
		return packed
	}
	return nil
}
