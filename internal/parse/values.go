package parse

import (
	"encoding/base64"
	"slices"
	"time"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// readValue returns an argument's value as the JSON of type t, or nil after reporting why it is not one.
func (e *edit) readValue(t *model.Type, arg *directive.Arg) *jsontree.Value {
	if isList(t) && arg.JSON().Kind() != jsontree.Array {
		return e.readList(t, arg, arg.Parts)
	}
	if len(arg.Parts) == 1 {
		return e.readPart(t, arg, arg.Parts[0])
	}
	if slices.ContainsFunc(arg.Parts, func(part directive.Part) bool { return part.Quoted || part.JSON != nil }) {
		e.p.diags.Errorf(arg.Pos, "%s takes one value, since %s is %s; put a text with commas in one pair of quotes",
			arg.Name(), e.subject, kindName(t))
		return nil
	}
	return e.readPart(t, arg, directive.Part{Text: arg.Raw})
}

// readValues is readValue for a key that takes several: a,b or a JSON array of them.
func (e *edit) readValues(t *model.Type, arg *directive.Arg) []*jsontree.Value {
	isArray := func(v *jsontree.Value) bool { return v.Kind() == jsontree.Array }
	if all := arg.JSON(); isArray(all) {
		if (isList(t) || t.Kind == model.Tuple) && !slices.ContainsFunc(all.Items(), isArray) {
			return []*jsontree.Value{all} // one list, not a list of them
		}
		return all.Items()
	}
	var values []*jsontree.Value
	if isList(t) && !isArray(arg.Parts[0].JSON) {
		values = append(values, e.readList(t, arg, arg.Parts))
	} else {
		for _, part := range arg.Parts {
			values = append(values, e.readPart(t, arg, part))
		}
	}
	if slices.Contains(values, nil) {
		return nil
	}
	return values
}

func (e *edit) readList(t *model.Type, arg *directive.Arg, parts []directive.Part) *jsontree.Value {
	list := jsontree.NewArray()
	for _, part := range parts {
		item := e.readPart(t.Elem.Held(), arg, part)
		if item == nil {
			return nil
		}
		list.Append(item)
	}
	return list
}

func (e *edit) readPart(t *model.Type, arg *directive.Arg, part directive.Part) *jsontree.Value {
	value, wanted := partValue(t, part)
	if value == nil && t.Kind != model.Invalid {
		e.p.diags.Errorf(arg.Pos, "%s of %s takes %s, not %q", arg.Name(), e.subject, wanted, part.Text)
	}
	return value
}

// partValue reads a value of type t. If that fails, value is nil and wanted says what t takes.
func partValue(t *model.Type, part directive.Part) (value *jsontree.Value, wanted string) {
	textUnless := func(err error) *jsontree.Value {
		if err != nil {
			return nil
		}
		return jsontree.NewString(part.Text)
	}
	switch {
	case t.Kind == model.Duration:
		_, err := time.ParseDuration(part.Text)
		return textUnless(err), "a duration, such as 1m30s"
	case t.Kind == model.Time:
		_, err := time.Parse(time.RFC3339, part.Text)
		return textUnless(err), "a time, such as 2026-01-02T15:04:05Z"
	case t.Kind == model.Bytes:
		_, err := base64.StdEncoding.DecodeString(part.Text)
		return textUnless(err), "base64"
	case isText(t) || t.Keywords.JSON.Get("type").Text() == "string":
		return jsontree.NewString(part.Text), ""
	case isNumber(t):
		return directive.Number(part.Text), kindName(t)
	case t.Kind == model.Bool:
		if part.Text != "true" && part.Text != "false" {
			return nil, "true or false"
		}
		return jsontree.NewBool(part.Text == "true"), ""
	case t.Kind == model.Struct || t.Kind == model.Map:
		return part.JSON, "a JSON object"
	case isList(t) || t.Kind == model.Tuple:
		return part.JSON, "a JSON array"
	case part.JSON != nil:
		return part.JSON, ""
	}
	// The type takes several kinds of JSON, so quotes decide.
	if scalar, err := jsontree.Parse([]byte(part.Text)); err == nil && !part.Quoted {
		return scalar, ""
	}
	return jsontree.NewString(part.Text), ""
}
