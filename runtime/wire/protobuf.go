package wire

// This file has the values that protobuf's JSON mapping writes in its own way.
// A strict decoder accepts only the form in the schema. A lenient one also
// accepts the other forms that package protojson reads.

import (
	"bytes"
	"encoding/base64"
	"math"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// findAlias returns the field that has key as its other name, or -1.
func (o *Object) findAlias(key []byte) int {
	if o.d.strict {
		return -1
	}
	return slices.IndexFunc(o.fields, func(f Field) bool { return f.Alias != "" && f.Alias == string(key) })
}

// breaksOneof reports a problem, and skips the value, if another member of the field's oneof already has one.
func (o *Object) breaksOneof(field *Field) bool {
	for i, other := range o.fields {
		if other.Oneof == field.Oneof && o.d.presence[o.presenceBase+i]&valueGiven != 0 {
			o.d.fail("cannot go with " + quote(other.Name) + "; send only one of them")
			o.d.in.Raw()
			return true
		}
	}
	return false
}

// EncodeProtoMessage writes the message that *v points to. Nil is the empty message.
func EncodeProtoMessage[T any](e *Encoder, v **T, encode func(*Encoder, *T) Value) Value {
	if *v == nil {
		return encode(e, new(T))
	}
	return encode(e, *v)
}

// DecodeProtoInt reads a 64-bit integer, which is inside a string.
func DecodeProtoInt[T integer](d *Decoder, v *T) Value { return DecodeQuotedInt(d, v, DecodeInt) }

// EncodeProtoInt writes a 64-bit integer inside a string.
func EncodeProtoInt[T integer](e *Encoder, v *T) Value {
	return e.wrote(append(appendInteger(append(e.out, '"'), *v), '"'))
}

var nonFinite = [...]struct {
	json  string
	value float64
}{{`"NaN"`, math.NaN()}, {`"Infinity"`, math.Inf(1)}, {`"-Infinity"`, math.Inf(-1)}}

// DecodeProtoFloat reads a number, or one of the strings "NaN", "Infinity" and "-Infinity".
func DecodeProtoFloat[T float](d *Decoder, v *T) Value {
	if !d.strict && d.in.Kind() == jsonscan.String {
		for _, special := range nonFinite {
			if d.in.SkipExactly(special.json) {
				*v = T(special.value)
				return d.scalar([]byte(special.json))
			}
		}
	}
	return DecodeFloat(d, v)
}

// EncodeProtoFloat writes a number, or one of the strings "NaN", "Infinity" and "-Infinity".
func EncodeProtoFloat[T float](e *Encoder, v *T) Value {
	f := float64(*v)
	for _, special := range nonFinite {
		if f == special.value || math.IsNaN(f) && math.IsNaN(special.value) {
			return e.wrote(append(e.out, special.json...))
		}
	}
	return EncodeFloat(e, v)
}

// IsProtoFloatSet reports whether protobuf counts a float as set, which it does for -0 but not for 0.
func IsProtoFloatSet[T float](f T) bool { return math.Float64bits(float64(f)) != 0 }

// DecodeProtoBytes reads a base64 string, which may use the URL alphabet and may lack its padding.
func DecodeProtoBytes(d *Decoder, v *[]byte) Value {
	if d.strict {
		return DecodeBytes(d, v)
	}
	return decodeBase64(d, v, func(text []byte) *base64.Encoding {
		isURL, isPadded := bytes.ContainsAny(text, "-_"), bytes.IndexByte(text, '=') >= 0
		switch {
		case isURL && isPadded:
			return base64.URLEncoding
		case isURL:
			return base64.RawURLEncoding
		case isPadded:
			return base64.StdEncoding
		}
		return base64.RawStdEncoding
	})
}

// DecodeProtoEnum is DecodeConstant for a protobuf enum, whose values may also be given as numbers.
func DecodeProtoEnum[T ~int32](d *Decoder, v *T, names []string, values ...T) Value {
	if !d.strict && d.in.Kind() == jsonscan.Number {
		return DecodeInt(d, v)
	}
	return DecodeConstant(d, v, names, values...)
}

// EncodeProtoEnum writes the name of a protobuf enum's value, or its number if it has no name.
func EncodeProtoEnum[T ~int32](e *Encoder, v *T, names []string, values ...T) Value {
	if i := slices.Index(values, *v); i >= 0 {
		return encodeText(e, names[i])
	}
	return EncodeInt(e, v)
}

// DecodeProtoBoolKey reads a map's key that is "true" or "false".
func DecodeProtoBoolKey(d *Decoder, v *bool) Value {
	i, value := choose(d, []string{"false", "true"})
	*v = i == 1
	return value
}

// EncodeProtoBoolKey writes a map's key as "true" or "false".
func EncodeProtoBoolKey(e *Encoder, v *bool) Value { return EncodeQuoted(e, v, EncodeBool) }
