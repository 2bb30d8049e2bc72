package wire

import (
	"bytes"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// skipPlaceholder reads the next value if it only says that an optional field
// has none, and reports whether it did. Models and hosts that fill in every
// field send null, "" or "null" for that.
func (d *Decoder) skipPlaceholder(field *Field) bool {
	if !field.Null && d.Null() {
		return true
	}
	if !field.NotString && !field.NotEmpty || d.in.Kind() != jsonscan.String {
		return false
	}
	// Where null is a value, "null" must not be taken for absent.
	return d.in.SkipExactly(`""`) || field.NotString && !field.Null && d.in.SkipExactly(`"null"`)
}

// textOrInteger is text, but a lenient decoder also reads 7 as "7".
//
// Other numbers are refused. A host that parsed them may have changed them: the
// version 3.10 into 3.1, or a long ID into its neighbour.
func (d *Decoder) textOrInteger(want string) ([]byte, Value) {
	if d.in.Kind() != jsonscan.Number || d.strict || d.inInjectedKey {
		return d.text(want)
	}
	raw := d.in.Raw()
	if !d.running() {
		return nil, Value{}
	}
	const firstInexact = 1 << 53
	if magnitude, ok := plainInteger(raw); !ok || magnitude >= firstInexact {
		return nil, d.expected(want, raw)
	}
	return raw, d.scalar(jsonscan.AppendString(nil, raw))
}

// quotedBool reads "true" or "false" in any letter case, such as Python's "True".
// If the next value is anything else, it reads nothing.
func (d *Decoder) quotedBool() (literal []byte, ok bool) {
	if d.strict || d.in.Kind() != jsonscan.String {
		return nil, false
	}
	before := d.in.Mark
	text := bytes.TrimSpace(d.in.Text())
	for _, literal := range boolLiterals {
		if bytes.EqualFold(text, literal) {
			return literal, true
		}
	}
	d.in.Rewind(before)
	return nil, false
}

var boolLiterals = [...][]byte{[]byte("true"), []byte("false")}

// closestName finds the one name that text means, if text differs from it only
// in letter case, in space around it, or in a second pair of quotes.
func closestName[T ~string](names []T, text string) (index int, ok bool) {
	trimmed := strings.TrimSpace(text)
	unquoted := trimmed
	if len(trimmed) > len(`""`) && trimmed[0] == '"' && trimmed[len(trimmed)-1] == '"' {
		unquoted = trimmed[1 : len(trimmed)-1]
	}
	for _, form := range [...]string{text, trimmed, unquoted} {
		matches := 0
		for i, name := range names {
			if string(name) == form {
				return i, true
			}
			if strings.EqualFold(string(name), form) {
				index, matches = i, matches+1
			}
		}
		if matches > 0 {
			return index, matches == 1
		}
	}
	return 0, false
}
