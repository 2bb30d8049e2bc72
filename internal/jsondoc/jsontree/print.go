package jsontree

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// String returns compact JSON, and "" for an absent value.
func (v *Value) String() string { return string(v.appendCompact(nil)) }

// MarshalJSON implements json.Marshaler.
func (v *Value) MarshalJSON() ([]byte, error) { return v.appendCompact(nil), nil }

// Indented returns JSON with one member to a line, ending in a newline.
func (v *Value) Indented() []byte { return append(v.appendIndented(nil, 0), '\n') }

// Quote returns s as a JSON string.
func Quote(s string) string { return string(appendString(nil, s)) }

func appendString(out []byte, s string) []byte {
	// The only error is invalid UTF-8, which has become U+FFFD in the output.
	out, _ = jsontext.AppendQuote(out, s)
	return out
}

func (v *Value) appendCompact(out []byte) []byte {
	switch v.Kind() {
	case Absent:
		return out
	case String:
		return appendString(out, v.text)
	case Array:
		out = append(out, '[')
		for i, item := range v.items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendCompact(out)
		}
		return append(out, ']')
	case Object:
		out = append(out, '{')
		for i, member := range v.members {
			if i > 0 {
				out = append(out, ',')
			}
			out = member.Value.appendCompact(append(appendString(out, member.Key), ':'))
		}
		return append(out, '}')
	default:
		return append(out, v.text...)
	}
}

func (v *Value) appendIndented(out []byte, depth int) []byte {
	if len(v.Items())+len(v.Members()) == 0 {
		return v.appendCompact(out)
	}
	brackets, indent := "[]", "\n"+strings.Repeat("  ", depth)
	if v.kind == Object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for _, item := range v.items {
		out = append(item.appendIndented(append(out, indent+"  "...), depth+1), ',')
	}
	for _, member := range v.members {
		out = append(appendString(append(out, indent+"  "...), member.Key), ": "...)
		out = append(member.Value.appendIndented(out, depth+1), ',')
	}
	return append(append(out[:len(out)-1], indent...), brackets[1])
}
