package wire

import (
	"encoding"
	"encoding/base64"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// EncodeBool writes a boolean.
func EncodeBool[T ~bool](e *Encoder, v *T) Value {
	return e.wrote(strconv.AppendBool(e.out, bool(*v)))
}

// EncodeString writes a string. Invalid UTF-8 becomes U+FFFD.
func EncodeString[T ~string](e *Encoder, v *T) Value { return e.string(string(*v)) }

func (e *Encoder) string(text string) Value {
	at := len(e.out)
	if !e.fits(len(text)) || !jsonscan.PutPlain(e.out[:cap(e.out)], at, text) {
		return encodeText(e, text)
	}
	e.out = e.out[:at+len(text)+len(`""`)]
	return e.scalar(e.out[at:])
}

func encodeText[T string | []byte](e *Encoder, text T) Value {
	if !e.fits(len(text)) {
		return Value{}
	}
	return e.wrote(jsonscan.AppendString(e.out, text))
}

// EncodeInt writes an integer.
func EncodeInt[T integer](e *Encoder, v *T) Value { return e.wrote(appendInteger(e.out, *v)) }

func appendInteger[T integer](out []byte, n T) []byte {
	if n < 0 {
		return strconv.AppendInt(out, int64(n), 10)
	}
	return strconv.AppendUint(out, uint64(n), 10)
}

// EncodeFloat writes a finite number, in the form that JavaScript and encoding/json give it.
func EncodeFloat[T float](e *Encoder, v *T) Value {
	f := float64(*v)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return e.fail("expected a finite number, got " + strconv.FormatFloat(f, 'g', -1, 64))
	}
	if floatBits[T]() == 64 {
		if out, ok := appendShortFloat(e.out, f); ok {
			return e.wrote(out)
		}
	}
	if size := T(math.Abs(f)); size == 0 || size >= 1e-6 && size < 1e21 {
		return e.wrote(strconv.AppendFloat(e.out, f, 'f', -1, floatBits[T]()))
	}
	out := strconv.AppendFloat(e.out, f, 'e', -1, floatBits[T]())
	if n := len(out); out[n-3] == '-' && out[n-2] == '0' {
		out = append(out[:n-2], out[n-1])
	}
	return e.wrote(out)
}

// EncodeNumber writes a json.Number. An empty one is 0.
func EncodeNumber[T ~string](e *Encoder, v *T) Value {
	if *v == "" {
		return e.wrote(append(e.out, '0'))
	}
	out := append(e.out, *v...) //nolint:gocritic // Kept only if it is a number.
	if jsonscan.NumberLength(out[len(e.out):]) != len(*v) {
		return e.fail("expected a number, got " + quote(string(*v)))
	}
	return e.wrote(out)
}

// EncodeBigInt writes an integer of any size.
func EncodeBigInt(e *Encoder, v *big.Int) Value { return e.wrote(v.Append(e.out, 10)) }

// EncodeEnum writes a string that is one of values.
func EncodeEnum[T ~string](e *Encoder, v *T, values ...T) Value {
	if !slices.Contains(values, *v) {
		return e.fail("expected " + oneOf(values) + ", got " + quote(string(*v)))
	}
	return EncodeString(e, v)
}

// EncodeConstant writes one of values as the name in the same position.
func EncodeConstant[T integer](e *Encoder, v *T, names []string, values ...T) Value {
	i := slices.Index(values, *v)
	if i < 0 {
		return e.expected(oneOf(names), appendInteger(nil, *v))
	}
	return encodeText(e, names[i])
}

// EncodeBytes writes a base64 string. Nil is the empty string.
func EncodeBytes[S ~[]E, E ~byte](e *Encoder, v *S) Value {
	if !e.fits(len(*v)) {
		return Value{}
	}
	return e.wrote(append(base64.StdEncoding.AppendEncode(append(e.out, '"'), convertBytes[byte](*v)), '"'))
}

// EncodeTime writes an RFC 3339 date-time.
func EncodeTime(e *Encoder, v *time.Time) Value {
	out, err := v.AppendText(append(e.out, '"'))
	if err != nil {
		return e.fail("expected a date-time that RFC 3339 can hold, got " + v.String())
	}
	return e.wrote(append(out, '"'))
}

// EncodeDuration writes a string such as "1m30s".
func EncodeDuration(e *Encoder, v *time.Duration) Value { return encodeText(e, v.String()) }

type textMarshaler[T any] interface {
	*T
	encoding.TextMarshaler
}

// EncodeText writes the string that the type's MarshalText gives.
func EncodeText[T any, P textMarshaler[T]](e *Encoder, v P) Value {
	text, err := v.MarshalText()
	if err != nil {
		return e.fail(err.Error())
	}
	return encodeText(e, text)
}

// EncodeQuoted writes a scalar inside a string, for the ",string" option and a map's integer keys.
func EncodeQuoted[T any](e *Encoder, v *T, encode func(*Encoder, *T) Value) Value {
	start := len(e.out)
	inner := encode(e, v)
	if inner.t == nil {
		return inner
	}
	text := string(inner.raw)
	e.out = e.out[:start]
	return encodeText(e, text)
}

// EncodeRaw writes a json.RawMessage, compacted. An empty one is null.
func EncodeRaw[T ~[]byte](e *Encoder, v *T) Value {
	if len(*v) == 0 {
		return e.Null()
	}
	return e.raw(*v)
}

func (e *Encoder) raw(text []byte) Value {
	if err := jsonscan.Check(text, e.maxDepth-len(e.path)); err != nil {
		return e.fail(err.Error())
	}
	start := len(e.out)
	e.out = jsonscan.AppendCompact(e.out, text)
	if !e.fits(0) {
		return Value{}
	}
	return e.scalar(e.out[start:])
}

type jsonMarshaler[T any] interface {
	*T
	MarshalJSON() ([]byte, error)
}

// EncodeJSON writes what the type's MarshalJSON gives, compacted.
func EncodeJSON[T any, P jsonMarshaler[T]](e *Encoder, v P) Value {
	text, err := v.MarshalJSON()
	if err != nil {
		return e.fail(err.Error())
	}
	return e.raw(text)
}

// EncodeChecked writes a value, and runs check on what was written.
func EncodeChecked[T any](e *Encoder, v *T, check Check, encode func(*Encoder, *T) Value) Value {
	value := encode(e, v)
	if value.t == nil || !e.passes(check, value.raw) {
		return Value{}
	}
	return value
}
