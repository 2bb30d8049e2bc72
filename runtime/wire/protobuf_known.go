package wire

// This file has protobuf's well-known types. Their functions take the fields of
// a message, and not the message, so that this package need not import protobuf.

import (
	"bytes"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

const (
	nanosPerSecond = 1_000_000_000
	// A Timestamp is in the years 1 to 9999, and a Duration is at most 10,000 years.
	minTimestamp, maxTimestamp = -62135596800, 253402300799
	maxDuration                = 315576000000

	wantTimestamp = "a date-time in the years 0001 to 9999"
	wantDuration  = `a number of seconds such as "1.5s", of at most 10,000 years`
)

// DecodeProtoTimestamp reads an RFC 3339 date-time into a google.protobuf.Timestamp.
func DecodeProtoTimestamp(d *Decoder, seconds *int64, nanos *int32) Value {
	var t time.Time
	value := DecodeTime(d, &t)
	if value.t != nil && (t.Unix() < minTimestamp || t.Unix() > maxTimestamp) {
		return d.expected(wantTimestamp, value.raw)
	}
	*seconds, *nanos = t.Unix(), int32(t.Nanosecond()) //nolint:gosec // It is less than a second.
	return value
}

// EncodeProtoTimestamp writes a google.protobuf.Timestamp as an RFC 3339 date-time in UTC.
func EncodeProtoTimestamp(e *Encoder, seconds *int64, nanos *int32) Value {
	if *seconds < minTimestamp || *seconds > maxTimestamp || *nanos < 0 || *nanos >= nanosPerSecond {
		return e.outOfRange(wantTimestamp, *seconds, *nanos)
	}
	out := time.Unix(*seconds, 0).UTC().AppendFormat(append(e.out, '"'), "2006-01-02T15:04:05")
	return e.wrote(append(appendFraction(out, *nanos), `Z"`...))
}

func (e *Encoder) outOfRange(want string, seconds int64, nanos int32) Value {
	return e.fail("expected " + want + ", got " + strconv.FormatInt(seconds, 10) + " seconds and " +
		strconv.Itoa(int(nanos)) + " nanoseconds")
}

// appendFraction appends a fraction of a second with 3, 6 or 9 digits, or nothing if it is zero.
func appendFraction(out []byte, nanos int32) []byte {
	if nanos == 0 {
		return out
	}
	// Adding a second gives the leading zeros. Its digit 1 is then replaced by the decimal point.
	point := len(out)
	out = appendInteger(out, nanosPerSecond+nanos)
	out[point] = '.'
	for bytes.HasSuffix(out, []byte("000")) {
		out = out[:len(out)-len("000")]
	}
	return out
}

// DecodeProtoDuration reads a string such as "1.5s" into a google.protobuf.Duration.
func DecodeProtoDuration(d *Decoder, seconds *int64, nanos *int32) Value {
	text, value := d.text(wantDuration)
	if value.t == nil {
		return value
	}
	const nineZeros = "000000000"
	number, hasUnit := strings.CutSuffix(string(text), "s")
	number, negative := strings.CutPrefix(number, "-")
	whole, fraction, hasPoint := strings.Cut(number, ".")
	if !hasUnit || hasPoint && fraction == "" || len(fraction) > len(nineZeros) {
		return d.expected(wantDuration, value.raw)
	}
	s, wholeErr := strconv.ParseUint(whole, 10, 63)
	n, fractionErr := strconv.ParseUint(fraction+nineZeros[len(fraction):], 10, 31)
	if wholeErr != nil || fractionErr != nil || s > maxDuration {
		return d.expected(wantDuration, value.raw)
	}
	*seconds, *nanos = int64(s), int32(n)
	if negative {
		*seconds, *nanos = -*seconds, -*nanos
	}
	return value
}

// EncodeProtoDuration writes a google.protobuf.Duration as a string such as "1.500s".
func EncodeProtoDuration(e *Encoder, seconds *int64, nanos *int32) Value {
	s, n, sign := *seconds, *nanos, ""
	if s < 0 || n < 0 {
		s, n, sign = -s, -n, "-"
	}
	// One of them is still negative if their signs differed.
	if s < 0 || s > maxDuration || n < 0 || n >= nanosPerSecond {
		return e.outOfRange(wantDuration, *seconds, *nanos)
	}
	out := appendInteger(append(append(e.out, '"'), sign...), s)
	return e.wrote(append(appendFraction(out, n), `s"`...))
}

// DecodeProtoFieldMask reads a string such as "title,author.displayName" into a google.protobuf.FieldMask,
// whose paths have the names of the .proto file: author.display_name.
func DecodeProtoFieldMask(d *Decoder, paths *[]string) Value {
	const want = `field names separated by commas, such as "title,author.displayName"`
	text, value := d.text(want)
	count := bytes.Count(text, []byte(",")) + 1
	if value.t == nil || len(text) == 0 || !d.spendEach(count, sizeOf[string]()) {
		return value
	}
	*paths = make([]string, 0, count)
	var snake []byte
	for path := range bytes.SplitSeq(text, []byte(",")) {
		if !d.strict {
			path = bytes.TrimSpace(path)
		}
		if !isFieldPath(string(path)) || d.strict && bytes.IndexByte(path, '_') >= 0 {
			return d.expected(want, value.raw)
		}
		snake = snake[:0]
		for _, c := range path {
			if unicode.IsUpper(rune(c)) {
				snake, c = append(snake, '_'), c-'A'+'a'
			}
			snake = append(snake, c)
		}
		*paths = append(*paths, d.newString(snake))
	}
	return value
}

// EncodeProtoFieldMask writes the paths of a google.protobuf.FieldMask as one string, with JSON names.
func EncodeProtoFieldMask(e *Encoder, paths *[]string) Value {
	var text []byte
	for i, path := range *paths {
		if i > 0 {
			text = append(text, ',')
		}
		// A reader must be able to restore the path from its JSON name.
		reversible := isFieldPath(path) && path == strings.ToLower(path)
		words := strings.Split(path, "_")
		text = append(text, words[0]...)
		for _, word := range words[1:] {
			reversible = reversible && word != "" && unicode.IsLower(rune(word[0]))
			if reversible {
				text = append(append(text, word[0]-'a'+'A'), word[1:]...)
			}
		}
		if !reversible {
			return e.fail(`expected paths in lower case, such as "author.display_name", got ` + quote(path))
		}
	}
	return encodeText(e, text)
}

// isFieldPath reports whether path is one or more ASCII identifiers with dots between them.
func isFieldPath(path string) bool {
	isOther := func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	for name := range strings.SplitSeq(path, ".") {
		if name == "" || strings.ContainsFunc(name, isOther) || unicode.IsDigit(rune(name[0])) {
			return false
		}
	}
	return true
}

// DecodeProtoNull reads null, for a google.protobuf.NullValue.
func DecodeProtoNull[T ~int32](d *Decoder, _ *T) Value {
	if !d.Null() {
		return d.mismatch("null")
	}
	return d.null()
}

// EncodeProtoNull writes null, for a google.protobuf.NullValue.
func EncodeProtoNull[T ~int32](e *Encoder, _ *T) Value { return e.Null() }

// DecodeProtoAny reads an object into a google.protobuf.Any, by giving its JSON to unmarshal.
func DecodeProtoAny(d *Decoder, unmarshal func([]byte) error) Value {
	// The decoder cannot see what unmarshal allocates, so it counts these estimates first.
	const bytesPerContainer, bytesPerValue = 512, 96
	before := d.in.Mark
	if d.in.Kind() != jsonscan.Object {
		return d.mismatch(`an object with a "@type"`)
	}
	value := d.raw()
	if value.t == nil {
		return value
	}
	d.in.Rewind(before)
	containers, values := d.countValues()
	if !d.spendEach(len(value.raw), 2) || !d.spendEach(containers, bytesPerContainer) || !d.spendEach(values, bytesPerValue) {
		return Value{}
	}
	if err := unmarshal(value.raw); err != nil {
		return d.fail(err.Error())
	}
	return value
}

// countValues skips the next value. It returns how many arrays and objects it has, and how many values in all.
func (d *Decoder) countValues() (containers, values int) {
	var next func() bool
	switch d.in.Kind() {
	case jsonscan.Object:
		d.in.Object()
		next = d.in.SkipKey
	case jsonscan.Array:
		d.in.Array()
		next = d.in.Item
	default:
		d.in.Raw()
		return 0, 1
	}
	for containers, values = 1, 1; next(); {
		innerContainers, innerValues := d.countValues()
		containers, values = containers+innerContainers, values+innerValues
	}
	return containers, values
}

// EncodeProtoAny writes the JSON that marshal gives for a google.protobuf.Any.
func EncodeProtoAny(e *Encoder, marshal func() ([]byte, error)) Value {
	text, err := marshal()
	if err != nil {
		return e.fail(err.Error())
	}
	return e.raw(text)
}
