package rawjson

import (
	"encoding/base64"
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// Writer builds compact JSON. It inserts the commas and remembers which objects
// and arrays are open, up to 64 of them. The zero Writer is ready to use:
//
//	var w rawjson.Writer
//	w.Object().Key("name").String("git")
//	w.Key("tags").Array().String("vcs")
//	w.Close() // {"name":"git","tags":["vcs"]}
type Writer struct {
	out []byte
	// arrays has one bit for each open container, which is 1 for an array. The lowest is the innermost.
	arrays uint64
	depth  int
}

// Reset empties the writer and keeps its memory.
func (w *Writer) Reset() { w.out, w.arrays, w.depth = w.out[:0], 0, 0 }

// Grow makes room for n more bytes.
func (w *Writer) Grow(n int) { w.out = slices.Grow(w.out, n) }

// Bytes returns what has been written so far. It is valid until Reset.
func (w *Writer) Bytes() []byte { return w.out }

// next returns the output, followed by a comma if the next key or value needs one.
func (w *Writer) next() []byte {
	if n := len(w.out); n > 0 {
		if last := w.out[n-1]; last != ':' && last != '{' && last != '[' {
			return append(w.out, ',')
		}
	}
	return w.out
}

// Object opens an object.
func (w *Writer) Object() *Writer { return w.ObjectWith("") }

// ObjectWith opens an object that starts with constant members, such as `"type":"text"`.
// It is faster than writing them one by one.
func (w *Writer) ObjectWith(members string) *Writer {
	w.out, w.arrays, w.depth = append(append(w.next(), '{'), members...), w.arrays<<1, w.depth+1
	return w
}

// Array opens an array.
func (w *Writer) Array() *Writer {
	w.out, w.arrays, w.depth = append(w.next(), '['), w.arrays<<1|1, w.depth+1
	return w
}

// End closes the innermost object or array.
func (w *Writer) End() {
	bracket := byte('}')
	if w.arrays&1 == 1 {
		bracket = ']'
	}
	w.out, w.arrays, w.depth = append(w.out, bracket), w.arrays>>1, w.depth-1
}

// Close closes every object and array that is open, and returns the JSON.
func (w *Writer) Close() Value {
	for w.depth > 0 {
		w.End()
	}
	return w.out
}

// Key writes a key that needs no escaping, such as a constant. Use EscapedKey for any other.
func (w *Writer) Key(name string) *Writer {
	w.out = append(append(append(w.next(), '"'), name...), '"', ':')
	return w
}

// EscapedKey writes a key that may contain any text.
func (w *Writer) EscapedKey(name string) *Writer {
	w.out = append(jsonscan.AppendString(w.next(), name), ':')
	return w
}

// String writes a string.
func (w *Writer) String(text string) { w.out = jsonscan.AppendString(w.next(), text) }

// QuotedJSON writes a string whose content is compact JSON. It is faster than String.
func (w *Writer) QuotedJSON(compact []byte) { w.out = jsonscan.AppendJSONString(w.next(), compact) }

// Strings writes an array of strings.
func (w *Writer) Strings(texts []string) {
	w.Array()
	for _, text := range texts {
		w.String(text)
	}
	w.End()
}

// Base64 writes data as a base64 string.
func (w *Writer) Base64(data []byte) {
	w.out = append(base64.StdEncoding.AppendEncode(append(w.next(), '"'), data), '"')
}

// Int writes an integer.
func (w *Writer) Int(n int64) { w.out = strconv.AppendInt(w.next(), n, 10) }

// Float writes a number, which must be finite.
func (w *Writer) Float(n float64) { w.out = strconv.AppendFloat(w.next(), n, 'f', -1, 64) }

// Bool writes true or false.
func (w *Writer) Bool(b bool) { w.out = strconv.AppendBool(w.next(), b) }

// Raw writes JSON as it is.
func (w *Writer) Raw(compact []byte) { w.out = append(w.next(), compact...) }

// OptionalString writes a key and a string, unless the string is empty.
func (w *Writer) OptionalString(key, text string) {
	if text != "" {
		w.Key(key).String(text)
	}
}

// OptionalJSON writes a key and valid JSON without its spacing, unless the JSON is empty.
func (w *Writer) OptionalJSON(key string, valid []byte) {
	if len(valid) > 0 {
		w.out = jsonscan.AppendCompact(w.Key(key).out, valid)
	}
}

// MembersExcept copies the members of a compact object into the open object, except for one key.
func (w *Writer) MembersExcept(object Value, except string) {
	for key, value := range object.Members() {
		if string(key) != except {
			w.EscapedKey(string(key)).Raw(value)
		}
	}
}
