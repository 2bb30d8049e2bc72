package schema

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
)

// formFormats are the only formats that an elicitation may name. Others are still enforced.
var formFormats = []string{"email", "uri", "date", "date-time"}

// fitToForm gives a property one of the shapes that elicitation allows.
func fitToForm(schema *jsontree.Value, t *model.Type) {
	if !slices.Contains(formFormats, schema.Get("format").Text()) {
		schema.Delete("format")
	}
	if items := schema.Get("items"); items != nil {
		items.Delete("title", "description", "enumNames")
		if items.Has("oneOf") {
			schema.Set("items", jsontree.NewObject().Set("anyOf", items.Get("oneOf")))
		}
	}
	if t.Enum == nil || t.Values() == nil {
		return
	}
	titles, options := jsontree.NewArray(), jsontree.NewArray()
	for _, value := range t.Values() {
		title := jsontree.NewString(optionTitle(t.Enum, value))
		titles.Append(title)
		options.Append(jsontree.NewObject().Set("const", value).Set("title", title))
	}
	switch {
	case t.Enum.Legacy:
		schema.Set("enumNames", titles)
	case t.Enum.Titles:
		schema.Set("enum", nil).Set("oneOf", options)
	}
}

func optionTitle(enum *model.Enum, wire *jsontree.Value) string {
	for _, value := range enum.Values {
		if value.Wire.Equal(wire) && value.Doc != "" {
			return strings.TrimSuffix(value.Doc, ".")
		}
	}
	return Plain(wire)
}
