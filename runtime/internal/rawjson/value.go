// Package rawjson reads and writes the JSON of protocol messages without
// reflection. Tools' arguments and results are the job of package wire.
package rawjson

import (
	"bytes"
	"iter"
	"math"
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// trustedDepth is the nesting limit for JSON that comes from the program
// itself, or whose depth has already been checked.
const trustedDepth = 10_000

// Value is the text of one valid JSON value. It is empty if the value is absent.
// Its methods treat a value of the wrong type as absent.
type Value []byte

// Compact checks JSON that comes from the program, and returns it without spacing.
func Compact(text string) (Value, error) {
	if err := Check([]byte(text)); err != nil {
		return nil, err
	}
	return jsonscan.AppendCompact(nil, text), nil
}

// Check returns an error unless text is valid JSON with no repeated keys.
func Check(text []byte) error { return jsonscan.Check(text, trustedDepth) }

// CheckSyntax is Check for text that may repeat a key, as a client's message may.
func CheckSyntax(text []byte) error {
	var s jsonscan.Scanner
	s.Reset(text, trustedDepth)
	s.Raw()
	return s.End()
}

// Checker checks many texts in the same memory. A server checks all its schemas as it
// starts, and touching new memory for each would take longer than checking it.
type Checker struct {
	scanner jsonscan.Scanner
	text    []byte
}

// Check is like the function Check, and also returns the value, which is valid until the next call.
func (c *Checker) Check(text string) (Value, error) {
	c.text = append(c.text[:0], text...)
	return bytes.TrimSpace(c.text), c.scanner.Check(c.text, trustedDepth)
}

// Quote returns text as a JSON string.
func Quote[T string | []byte](text T) Value { return jsonscan.AppendString(nil, text) }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return len(v) > 0 && v[0] == '{' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return len(v) > 0 && v[0] == '[' }

// IsEmptyArray reports whether v is [], which is how PHP and Lua encode an empty object.
func (v Value) IsEmptyArray() bool { return v.IsArray() && len(bytes.TrimSpace(v[1:])) == 1 }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return len(v) > 0 && v[0] == '"' }

// IsNumber reports whether v is a number.
func (v Value) IsNumber() bool { return len(v) > 0 && (v[0] == '-' || v[0] >= '0' && v[0] <= '9') }

// IsTrue reports whether v is the boolean true.
func (v Value) IsTrue() bool { return string(v) == "true" }

// IsSet reports whether v is present and not null.
func (v Value) IsSet() bool { return len(v) > 0 && v[0] != 'n' }

// IsID reports whether v is a string or an integer, as request ids and progress tokens are.
func (v Value) IsID() bool {
	if !v.IsNumber() {
		return v.IsString()
	}
	if !bytes.ContainsAny(v, ".eE") {
		return true
	}
	number, err := strconv.ParseFloat(string(v), 64)
	return err == nil && number == math.Trunc(number)
}

// Text returns the content of a string. It may share v's memory.
func (v Value) Text() []byte {
	if !v.IsString() {
		return nil
	}
	if bytes.IndexByte(v, '\\') < 0 {
		return v[1 : len(v)-1]
	}
	return jsonscan.Unquote(v)
}

// Str returns a copy of the content of a string.
func (v Value) Str() string { return string(v.Text()) }

// Members yields the keys and values of an object.
func (v Value) Members() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		var s jsonscan.Scanner
		s.Reset(v, trustedDepth)
		if !v.IsObject() || !s.Object() {
			return
		}
		for key, ok := s.Key(); ok; key, ok = s.Key() {
			if !yield(key, s.Raw()) {
				return
			}
		}
	}
}

// Items yields the elements of an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		var s jsonscan.Scanner
		s.Reset(v, trustedDepth)
		if !v.IsArray() || !s.Array() {
			return
		}
		for s.Item() {
			if !yield(s.Raw()) {
				return
			}
		}
	}
}

// Get returns the value at a path of object keys, or nil.
func (v Value) Get(path ...string) Value {
	for _, name := range path {
		var found Value
		for key, value := range v.Members() {
			if string(key) == name {
				found = value
				break
			}
		}
		v = found
	}
	return v
}
