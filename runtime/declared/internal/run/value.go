package run

import (
	"errors"
	"net/url"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/declared/spec"
	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// Value is a checked argument. The zero Value is absent, or null.
type Value struct {
	Kind spec.Kind
	// Text is a string's content, or the JSON of any other kind but an array.
	Text  string
	Items []Value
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

// AddToQuery sets a query parameter, unless v is absent. A list is joined by commas.
func (v Value) AddToQuery(query url.Values, name string) error {
	if v.Kind == "" {
		return nil
	}
	items := v.Items
	if v.Kind != spec.Array {
		items = []Value{v}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		switch {
		case !item.IsScalar():
			return errors.New("travels in a URL's query, so it can hold only strings, numbers and booleans")
		case v.Kind == spec.Array && strings.Contains(item.Text, ","):
			return errors.New("is joined by commas, so no item can contain one")
		}
		texts[i] = item.Text
	}
	query.Set(name, strings.Join(texts, ","))
	return nil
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
