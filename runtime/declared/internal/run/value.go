package run

import (
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/declared/spec"
	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// Value is a checked argument. Its Kind is empty if it is absent or null.
type Value struct {
	Kind spec.Kind
	// Text is a string's content, or the JSON of any other kind but an array.
	Text  string
	Items []Value
	// Null is true for a null that was given to a parameter whose schema allows it.
	Null bool
}

// ValueOf returns the Value of valid JSON.
func ValueOf(raw []byte) Value {
	switch jsonscan.KindOf(raw) {
	case jsonscan.String:
		return Value{Kind: spec.String, Text: string(jsonscan.Unquote(raw))}
	case jsonscan.Bool:
		return Value{Kind: spec.Boolean, Text: string(raw)}
	case jsonscan.Number:
		if _, err := strconv.ParseInt(string(raw), 10, 64); err == nil {
			return Value{Kind: spec.Integer, Text: string(raw)}
		}
		return Value{Kind: spec.Number, Text: string(raw)}
	case jsonscan.Object:
		return Value{Kind: spec.Object, Text: string(jsonscan.AppendCompact(nil, raw))}
	case jsonscan.Array:
		list := Value{Kind: spec.Array}
		var s jsonscan.Scanner
		s.Reset(raw, len(raw))
		for s.Array(); s.Item(); {
			list.Items = append(list.Items, ValueOf(s.Raw()))
		}
		return list
	default:
		return Value{}
	}
}

// IsAbsent reports whether the caller left the argument out.
func (v Value) IsAbsent() bool { return v.Kind == "" && !v.Null }

// IsScalar reports whether v is a string, a number or a boolean.
func (v Value) IsScalar() bool { return v.Kind != "" && v.Kind != spec.Array && v.Kind != spec.Object }

// AppendJSON appends v as JSON.
func (v Value) AppendJSON(out []byte) []byte {
	switch v.Kind {
	case "":
		return append(out, "null"...)
	case spec.String:
		return jsonscan.AppendString(out, v.Text)
	case spec.Array:
		out = append(out, '[')
		for i, item := range v.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.AppendJSON(out)
		}
		return append(out, ']')
	default:
		return append(out, v.Text...)
	}
}

// Member is one member of an object.
type Member struct {
	Name  string
	Value Value
}

// Members returns the members of valid JSON in order, or nil if it is not an object.
func Members(data []byte) (members []Member) {
	if jsonscan.KindOf(data) != jsonscan.Object {
		return nil
	}
	var s jsonscan.Scanner
	s.Reset(data, len(data))
	s.Object()
	for key, ok := s.Key(); ok; key, ok = s.Key() {
		name := string(key)
		members = append(members, Member{name, ValueOf(s.Raw())})
	}
	return members
}

// Object builds a JSON object.
type Object struct{ members []byte }

// Add adds a member.
func (o *Object) Add(name string, v Value) {
	if len(o.members) > 0 {
		o.members = append(o.members, ',')
	}
	o.members = v.AppendJSON(append(jsonscan.AppendString(o.members, name), ':'))
}

// IsEmpty reports whether nothing was added.
func (o *Object) IsEmpty() bool { return len(o.members) == 0 }

// JSON returns the object.
func (o *Object) JSON() string { return "{" + string(o.members) + "}" }
