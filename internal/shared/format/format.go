// Package format checks the JSON Schema string formats that mcpgen enforces.
//
// A string passes only if both ajv-formats, which TypeScript clients run on
// results, and santhosh-tekuri/jsonschema accept it. Checking a valid string
// allocates nothing. The generator and the runtime share this package, so it imports
// neither.
package format

import (
	"bytes"
	"unsafe"
)

// Names returns the formats that [Valid] enforces.
func Names() []string {
	return []string{"date-time", "date", "time", "email", "uri", "uuid", "ipv4", "ipv6", "hostname"}
}

// Valid reports whether text has the named format. It is always true
// for a format that is not among [Names].
func Valid(name string, text []byte) bool {
	switch name {
	case "date-time":
		return isDateTime(text)
	case "date":
		return isDate(text)
	case "time":
		return isTime(text)
	case "email":
		return isEmail(text)
	case "uri":
		return isURI(text)
	case "uuid":
		return hasShape(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx")
	case "ipv4":
		return isIPv4(text)
	case "ipv6":
		return isIPv6(text)
	case "hostname":
		return isHostname(text)
	}
	return true
}

// asString returns text as a string without copying it. The caller must not keep the string.
func asString(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// hasShape compares text with a shape in which 9 stands for a decimal digit
// and x for a hexadecimal one.
func hasShape(text []byte, shape string) bool {
	if len(text) != len(shape) {
		return false
	}
	for i, c := range text {
		switch want := shape[i]; {
		case want == '9' && isDigit(c), want == 'x' && isHex(c):
		case want != c || want == 'x':
			return false
		}
	}
	return true
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isAlnum(c byte) bool  { return isDigit(c) || isLetter(c) }
func isHex(c byte) bool    { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }

// span returns the length of the longest prefix of text whose bytes are all ok.
func span(text []byte, ok func(byte) bool) int {
	for i, c := range text {
		if !ok(c) {
			return i
		}
	}
	return len(text)
}

func all(text []byte, ok func(byte) bool) bool { return span(text, ok) == len(text) }

// decimal returns the value of a few digits.
func decimal(digits []byte) int {
	n := 0
	for _, c := range digits {
		n = n*10 + int(c-'0')
	}
	return n
}

func cut(text []byte, separator byte) (before, after []byte, found bool) {
	if i := bytes.IndexByte(text, separator); i >= 0 {
		return text[:i], text[i+1:], true
	}
	return text, nil, false
}

// dotted returns the number of parts between the dots of text, or 0 if one of them is not ok.
func dotted(text []byte, ok func([]byte) bool) int {
	for n := 1; ; n++ {
		part, rest, more := cut(text, '.')
		if !ok(part) {
			return 0
		}
		if !more {
			return n
		}
		text = rest
	}
}
