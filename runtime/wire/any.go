package wire

// This is the only file of the runtime that uses encoding/json. It needs it for
// json.Number, and for an any that holds a type with no generated encoder.

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// DecodeAny reads any JSON into the types that encoding/json would use, but a
// number that a float64 would change becomes a json.Number. T is any, or a
// type defined as any.
func DecodeAny[T any](d *Decoder, v *T) Value {
	decoded, value := d.dynamic()
	*v, _ = decoded.(T)
	return value
}

func (d *Decoder) dynamic() (any, Value) {
	switch d.in.Kind() {
	case jsonscan.Object:
		var object map[string]any
		value := DecodeMap(d, &object, DecodeString, DecodeAny)
		return object, value
	case jsonscan.Array:
		var array []any
		d.spend(sizeOf[[]any]()) // an interface holds a copy of the slice's header
		value := DecodeSlice(d, &array, DecodeAny)
		return array, value
	case jsonscan.String:
		var text string
		d.spend(sizeOf[string]())
		value := DecodeString(d, &text)
		return text, value
	case jsonscan.Bool:
		var truth bool
		value := DecodeBool(d, &truth)
		return truth, value
	case jsonscan.Number:
		var number json.Number
		d.spend(sizeOf[float64]())
		value := DecodeNumber(d, &number)
		return floatIfExact(number), value
	default:
		return nil, d.raw()
	}
}

func floatIfExact(number json.Number) any {
	f, err := number.Float64()
	if err != nil {
		return number
	}
	var buffer [32]byte
	rounded := strconv.AppendFloat(buffer[:0], f, 'e', -1, 64)
	if compareDecimals(parseDecimal(string(number)), parseDecimal(rounded)) != 0 {
		return number
	}
	return f
}

// EncodeAny writes a value of any dynamic type. The types that JSON decodes to
// are written directly, and all others go through encoding/json.
func EncodeAny[T any](e *Encoder, v *T) Value {
	switch value := any(*v).(type) {
	case nil:
		return e.Null()
	case bool:
		return EncodeBool(e, &value)
	case string:
		return EncodeString(e, &value)
	case float64:
		return EncodeFloat(e, &value)
	case int:
		return EncodeInt(e, &value)
	case int64:
		return EncodeInt(e, &value)
	case json.Number:
		return EncodeNumber(e, &value)
	case json.RawMessage:
		return EncodeRaw(e, &value)
	case []any:
		return EncodeSlice(e, &value, EncodeAny)
	case map[string]any:
		return EncodeMap(e, &value, EncodeString, EncodeAny)
	default:
		text, err := MarshalAny(value)
		if err != nil {
			return e.fail(err.Error())
		}
		return e.raw(text)
	}
}

// MarshalAny is json.Marshal with no HTML escapes. It lets runtime.Nullable
// work under encoding/json, which package runtime does not import.
func MarshalAny(v any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSpace(text.Bytes()), err
}

// UnmarshalAny is json.Unmarshal, for the same purpose as MarshalAny.
func UnmarshalAny(data []byte, v any) error { return json.Unmarshal(data, v) }
