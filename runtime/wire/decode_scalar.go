package wire

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

type float interface{ ~float32 | ~float64 }

// maxDigits limits the digits of a big.Int or a json.Number on each side of the
// decimal point, because converting such a number takes more than linear time.
const maxDigits = 10_000

// maxImpliedZeros limits the zeros that an exponent may add to a big.Int, so
// that a short request cannot expand into a lot of memory.
const maxImpliedZeros = 100

// DecodeBool reads a boolean.
func DecodeBool[T ~bool](d *Decoder, v *T) Value {
	switch rest := d.in.Rest(); {
	case len(rest) < len("false"):
	case string(rest[:4]) == "true":
		*v = true
		return d.scalar(d.in.Take(4))
	case string(rest[:5]) == "false":
		*v = false
		return d.scalar(d.in.Take(5))
	}
	var value Value
	if literal, ok := d.quotedBool(); ok {
		value = d.scalar(literal)
	} else {
		value = d.literal(jsonscan.Bool, "a boolean")
	}
	*v = value.t != nil && value.raw[0] == 't'
	return value
}

// DecodeString reads a string.
func DecodeString[T ~string](d *Decoder, v *T) Value {
	if raw := d.in.PlainString(); raw != nil {
		*v = T(d.newString(raw[1 : len(raw)-1]))
		return d.scalar(raw)
	}
	text, value := d.textOrInteger("a string")
	*v = T(d.newString(text))
	return value
}

// DecodeInt reads an integer, exactly. 5.0 and 1e2 are integers too.
func DecodeInt[T integer](d *Decoder, v *T) Value {
	if rest := d.in.Rest(); len(rest) > 0 && rest[0] != '-' {
		if n, decimals, length := shortNumber(rest); length > 0 && decimals == 0 && int64(T(n)) == n {
			*v = T(n)
			return d.scalar(d.in.Take(length))
		}
	}
	value := d.literal(jsonscan.Number, "an integer")
	if value.t == nil {
		return value
	}
	magnitude, fits := plainInteger(value.raw)
	negative := value.raw[0] == '-'
	if !fits {
		number := parseDecimal(value.raw)
		if !number.isInteger() {
			return d.expected("an integer", value.raw)
		}
		magnitude, fits = number.magnitude()
	}
	lowest, highest := integerRange[T]()
	switch {
	case !fits || negative && magnitude > lowest || !negative && magnitude > highest:
		want := "an integer from " + formatNegative(lowest) + " to " + strconv.FormatUint(highest, 10)
		return d.expected(want, value.raw)
	case negative:
		*v = T(-magnitude)
	default:
		*v = T(magnitude)
	}
	return value
}

// plainInteger returns the magnitude of a number that has no fraction or exponent, and is too short to overflow.
func plainInteger(literal []byte) (n uint64, ok bool) {
	if literal[0] == '-' {
		literal = literal[1:]
	}
	for _, c := range literal {
		if c-'0' > 9 {
			return 0, false
		}
		n = n*10 + uint64(c-'0')
	}
	return n, len(literal) <= 19
}

// integerRange returns the magnitudes of the lowest and the highest T.
func integerRange[T integer]() (lowest, highest uint64) {
	if allOnes := ^T(0); allOnes > 0 {
		return 0, uint64(allOnes)
	}
	lowest = 1 << 63
	for _, bits := range [...]int{32, 16, 8} {
		if T(1)<<bits == 0 {
			lowest = 1 << (bits - 1)
		}
	}
	return lowest, lowest - 1
}

func formatNegative(magnitude uint64) string {
	if magnitude == 0 {
		return "0"
	}
	return "-" + strconv.FormatUint(magnitude, 10)
}

func floatBits[T float]() int {
	if exactIn64 := float64(1<<24 + 1); float64(T(exactIn64)) == exactIn64 {
		return 64
	}
	return 32
}

// DecodeFloat reads a number, rounded to the nearest T.
func DecodeFloat[T float](d *Decoder, v *T) Value {
	bits := floatBits[T]()
	if digits, decimals, length := shortNumber(d.in.Rest()); length > 0 && bits == 64 {
		// Both operands are exact, so the division rounds just once.
		raw, f := d.in.Take(length), float64(digits)/powersOfTen[decimals]
		if raw[0] == '-' {
			f = -f
		}
		*v, d.floatBits = T(f), cachedInt{&raw[0], bits}
		return d.scalar(raw)
	}
	value := d.literal(jsonscan.Number, "a number")
	if value.t == nil {
		return value
	}
	f, err := strconv.ParseFloat(string(value.raw), bits)
	if err != nil {
		return d.expected("a number that fits a "+strconv.Itoa(bits)+"-bit float", value.raw)
	}
	*v, d.floatBits = T(f), cachedInt{&value.raw[0], bits}
	return value
}

// bounded refuses a number that would have too many digits when written without an exponent.
func (v Value) bounded() Value {
	if v.t == nil {
		return v
	}
	if number := parseDecimal(v.raw); number.point > maxDigits || number.count-number.point > maxDigits {
		return v.t.expected("a number of at most "+strconv.Itoa(maxDigits)+" digits", v.raw)
	}
	return v
}

// DecodeNumber reads a number as its text, for a json.Number.
func DecodeNumber[T ~string](d *Decoder, v *T) Value {
	value := d.literal(jsonscan.Number, "a number").bounded()
	*v = T(d.newString(value.raw))
	return value
}

// DecodeBigInt reads an integer of any size up to 10,000 digits.
func DecodeBigInt(d *Decoder, v *big.Int) Value {
	value := d.literal(jsonscan.Number, "an integer").bounded().Type("integer")
	if value.t == nil {
		return value
	}
	number := parseDecimal(value.raw)
	if number.point > len(value.raw)+maxImpliedZeros {
		return d.expected("an integer with its digits written out", value.raw)
	}
	if !d.spend(sizeOf[big.Int]() + number.point/2) {
		return Value{}
	}
	v.SetString(string(number.appendInteger([]byte("0"))), 10)
	if number.negative {
		v.Neg(v)
	}
	return value
}

// choose reads a string that is one of names, and returns which.
func choose[T ~string](d *Decoder, names []T) (int, Value) {
	var text []byte
	raw := d.in.PlainString()
	switch kind := d.in.Kind(); {
	case raw != nil:
		text = raw[1 : len(raw)-1]
	case kind == jsonscan.String:
		var value Value
		text, value = d.text("")
		if value.t == nil {
			return 0, value
		}
		raw = value.raw
	case (kind == jsonscan.Number || kind == jsonscan.Bool) && !d.inInjectedKey:
		// Some hosts drop the quotes of a name such as "1" or "true".
		raw = d.in.Raw()
		if !d.running() {
			return 0, Value{}
		}
		text = raw
	default:
		return 0, d.mismatch(oneOf(names))
	}
	for i, name := range names {
		if string(name) == string(text) && raw[0] == '"' {
			return i, d.scalar(raw)
		}
	}
	i, ok := closestName(names, string(text))
	if !ok || d.strict {
		return 0, d.expected(oneOf(names), raw)
	}
	return i, d.scalar(jsonscan.AppendString(nil, string(names[i])))
}

// DecodeEnum reads a string that is one of values.
func DecodeEnum[T ~string](d *Decoder, v *T, values ...T) Value {
	i, value := choose(d, values)
	if value.t != nil {
		*v = values[i]
	}
	return value
}

// DecodeConstant reads one of names as the value in the same position, for an
// integer enum that is encoded by name.
func DecodeConstant[T integer](d *Decoder, v *T, names []string, values ...T) Value {
	i, value := choose(d, names)
	if value.t != nil {
		*v = values[i]
	}
	return value
}

// DecodeBytes reads a base64 string.
func DecodeBytes[S ~[]E, E ~byte](d *Decoder, v *S) Value {
	return decodeBase64(d, v, func([]byte) *base64.Encoding { return base64.StdEncoding })
}

func decodeBase64[S ~[]E, E ~byte](d *Decoder, v *S, encodingOf func(text []byte) *base64.Encoding) Value {
	const want = "a base64 string"
	text, value := d.text(want)
	if value.t == nil || !d.spend(base64.StdEncoding.DecodedLen(len(text))) {
		return Value{}
	}
	decoded, err := encodingOf(text).AppendDecode([]byte{}, text)
	if err != nil {
		return d.expected(want, value.raw)
	}
	*v = convertBytes[E](decoded)
	return value
}

// convertBytes converts between slices of byte types. It copies only if the types differ.
func convertBytes[To, From ~byte](from []From) []To {
	if same, ok := any(from).([]To); ok {
		return same
	}
	to := make([]To, len(from))
	for i, b := range from {
		to[i] = To(b)
	}
	return to
}

// DecodeTime reads an RFC 3339 date-time.
func DecodeTime(d *Decoder, v *time.Time) Value {
	text, value := d.text(describeFormat("date-time"))
	value = value.Format("date-time")
	if value.t == nil {
		return value
	}
	// RFC 3339 allows a lower-case T and Z, which package time does not.
	parsed, err := time.Parse(time.RFC3339, strings.ToUpper(string(text)))
	if err != nil {
		return d.expected("a date-time that is not a leap second", value.raw)
	}
	*v = parsed
	return value
}

// DecodeDuration reads a string such as "1m30s".
func DecodeDuration(d *Decoder, v *time.Duration) Value {
	const want = `a duration such as "1m30s", of under 292 years`
	text, value := d.text(want)
	if value.t == nil {
		return value
	}
	parsed, err := time.ParseDuration(string(text))
	if err != nil || !isPlainDuration(text) {
		return d.expected(want, value.raw)
	}
	*v = parsed
	return value
}

// isPlainDuration refuses the forms that package time accepts but the
// schema's pattern does not: a plus sign, the Greek mu, and a bare decimal point.
func isPlainDuration(text []byte) bool {
	isDigit := func(i int) bool { return i >= 0 && i < len(text) && text[i]-'0' <= 9 }
	for i, c := range text {
		if c == '+' || c == '.' && (!isDigit(i-1) || !isDigit(i+1)) {
			return false
		}
	}
	return !bytes.ContainsRune(text, '\u03bc')
}

type textUnmarshaler[T any] interface {
	*T
	encoding.TextUnmarshaler
}

// DecodeText reads a string with the type's UnmarshalText.
func DecodeText[T any, P textUnmarshaler[T]](d *Decoder, v P) Value {
	text, value := d.textOrInteger("a string")
	if !d.spend(len(text)) {
		return Value{}
	}
	return value.unmarshalText(v)
}

// DecodeTextEnum is DecodeText for a string that is one of values.
func DecodeTextEnum[T any, P textUnmarshaler[T]](d *Decoder, v P, values ...string) Value {
	return DecodeEnum(d, new(string), values...).unmarshalText(v)
}

func (v Value) unmarshalText(into encoding.TextUnmarshaler) Value {
	if v.t == nil {
		return v
	}
	if err := into.UnmarshalText(bytes.Clone(v.text())); err != nil {
		return v.t.fail(describe(v.raw) + " is not valid: " + withoutGoNames(err))
	}
	return v
}

// DecodeQuoted reads a scalar inside a string, as the ",string" option writes it.
func DecodeQuoted[T any](d *Decoder, v *T, decode func(*Decoder, *T) Value) Value {
	return decodeQuoted(d, v, decode, "a string that holds a JSON value", func(text []byte) bool {
		return len(bytes.TrimSpace(text)) == len(text)
	})
}

// DecodeQuotedInt reads an integer inside a string, as the ",string" option and map keys write it.
func DecodeQuotedInt[T integer](d *Decoder, v *T, decode func(*Decoder, *T) Value) Value {
	return decodeQuoted(d, v, decode, `an integer in a string, such as "42"`, func(text []byte) bool {
		if lowest, _ := integerRange[T](); lowest > 0 {
			text = bytes.TrimPrefix(text, []byte("-"))
		}
		return len(bytes.Trim(text, "0123456789")) == 0
	})
}

func decodeQuoted[T any](
	d *Decoder, v *T, decode func(*Decoder, *T) Value, want string, wellFormed func([]byte) bool,
) Value {
	text, value := d.textOrInteger(want)
	if value.t == nil {
		return value
	}
	if !wellFormed(text) || !d.in.IsJSON(text) {
		return d.expected(want, value.raw)
	}
	outer, strict := d.in.Enter(text), d.strict
	d.strict = true
	if decode(d, v).t == nil {
		value = Value{}
	}
	d.strict = strict
	d.in.Rewind(outer)
	return value
}
