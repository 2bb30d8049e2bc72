package runtime

import (
	"bytes"
	"encoding/base64"
	"iter"
	"math"
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// trustedDepth limits JSON that the program gave, or whose depth was already checked.
const trustedDepth = 10_000

// rawJSON is the text of one valid JSON value, or empty for one that is absent.
// Its methods treat a value of the wrong kind as absent.
type rawJSON []byte

func (v rawJSON) isObject() bool { return len(v) > 0 && v[0] == '{' }
func (v rawJSON) isArray() bool  { return len(v) > 0 && v[0] == '[' }
func (v rawJSON) isString() bool { return len(v) > 0 && v[0] == '"' }
func (v rawJSON) isNumber() bool { return len(v) > 0 && (v[0] == '-' || v[0] >= '0' && v[0] <= '9') }
func (v rawJSON) isTrue() bool   { return string(v) == "true" }

// isSet reports whether v is present and not null.
func (v rawJSON) isSet() bool { return len(v) > 0 && v[0] != 'n' }

// isID reports whether v is a string or an integer, as ids and progress tokens are.
func (v rawJSON) isID() bool {
	if !v.isNumber() {
		return v.isString()
	}
	if !bytes.ContainsAny(v, ".eE") {
		return true
	}
	number, err := strconv.ParseFloat(string(v), 64)
	return err == nil && number == math.Trunc(number)
}

// text returns the content of a string, which may share v's memory.
func (v rawJSON) text() []byte {
	if !v.isString() {
		return nil
	}
	if bytes.IndexByte(v, '\\') < 0 {
		return v[1 : len(v)-1]
	}
	return jsonscan.Unquote(v)
}

func (v rawJSON) str() string { return string(v.text()) }

// members yields an object's members.
func (v rawJSON) members() iter.Seq2[[]byte, rawJSON] {
	return func(yield func([]byte, rawJSON) bool) {
		var s jsonscan.Scanner
		s.Reset(v, trustedDepth)
		if !v.isObject() || !s.Object() {
			return
		}
		for key, ok := s.Key(); ok; key, ok = s.Key() {
			if !yield(key, s.Raw()) {
				return
			}
		}
	}
}

func (v rawJSON) items() iter.Seq[rawJSON] {
	return func(yield func(rawJSON) bool) {
		var s jsonscan.Scanner
		s.Reset(v, trustedDepth)
		if !v.isArray() || !s.Array() {
			return
		}
		for s.Item() {
			if !yield(s.Raw()) {
				return
			}
		}
	}
}

// get returns the value that a path of keys leads to.
func (v rawJSON) get(path ...string) rawJSON {
	for _, name := range path {
		var found rawJSON
		for key, value := range v.members() {
			if string(key) == name {
				found = value
				break
			}
		}
		v = found
	}
	return v
}

// compactJSON checks JSON that the program gave, and puts it on one line.
func compactJSON(text string) (rawJSON, error) {
	if err := jsonscan.Check([]byte(text), trustedDepth); err != nil {
		return nil, err
	}
	return jsonscan.AppendCompact(nil, text), nil
}

func appendString[T string | []byte](dst []byte, text T) []byte {
	return jsonscan.AppendString(dst, text)
}

// comma separates what comes next from what dst ends with, unless that opens an object or an array.
func comma(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '{' || last == '[' {
		return dst
	}
	return append(dst, ',')
}

// appendKey begins a member whose name needs no escapes.
func appendKey(dst []byte, name string) []byte {
	return append(append(append(comma(dst), '"'), name...), '"', ':')
}

func appendText[T string | []byte](dst []byte, name string, text T) []byte {
	return appendString(appendKey(dst, name), text)
}

// appendOptional appends a member unless its text is empty.
func appendOptional(dst []byte, name, text string) []byte {
	if text == "" {
		return dst
	}
	return appendText(dst, name, text)
}

// appendJSON appends a member, on one line, unless its value is empty.
func appendJSON[T string | rawJSON](dst []byte, name string, value T) []byte {
	if len(value) == 0 {
		return dst
	}
	return jsonscan.AppendCompact(appendKey(dst, name), []byte(value))
}

// appendMember appends a member with any name, whose value is already on one line.
func appendMember[T string | []byte](dst []byte, name T, value rawJSON) []byte {
	return append(append(appendString(comma(dst), name), ':'), value...)
}

// appendMembers appends all the members of a compact object but one.
func appendMembers(dst []byte, object rawJSON, except string) []byte {
	for key, value := range object.members() {
		if string(key) != except {
			dst = appendMember(dst, key, value)
		}
	}
	return dst
}

func appendInt(dst []byte, name string, n int64) []byte {
	return strconv.AppendInt(appendKey(dst, name), n, 10)
}

func appendFloat(dst []byte, name string, number float64) []byte {
	return strconv.AppendFloat(appendKey(dst, name), number, 'f', -1, 64)
}

func appendBase64(dst []byte, name string, data []byte) []byte {
	return append(base64.StdEncoding.AppendEncode(append(appendKey(dst, name), '"'), data), '"')
}

func appendList(dst []byte, name string, texts []string) []byte {
	dst = append(appendKey(dst, name), '[')
	for _, text := range texts {
		dst = appendString(comma(dst), text)
	}
	return append(dst, ']')
}

// openObject begins a member whose value is an object.
func openObject(dst []byte, name string) []byte { return append(appendKey(dst, name), '{') }

func isFinite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }
