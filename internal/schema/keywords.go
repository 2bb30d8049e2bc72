package schema

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
)

// Constraints returns the keywords that t adds to what its type says, as a
// schema. Generated checks are written from it, so they and the advertised
// schema cannot disagree.
func Constraints(t *model.Type) *jsontree.Value {
	k, schema := &t.Keywords, jsontree.NewObject()
	if values := t.Values(); values != nil {
		schema.Set("enum", jsontree.NewArray(values...).Clone())
	}
	schema.Set("minimum", k.Minimum).Set("exclusiveMinimum", k.ExclusiveMinimum).
		Set("maximum", k.Maximum).Set("exclusiveMaximum", k.ExclusiveMaximum)
	for _, step := range k.MultipleOf {
		alsoRequire(schema, "multipleOf", step)
	}
	schema.Set("minLength", count(k.MinLength)).Set("maxLength", count(k.MaxLength))
	if k.Format != "" {
		schema.Set("format", jsontree.NewString(k.Format))
	}
	for _, pattern := range k.Patterns {
		alsoRequire(schema, "pattern", jsontree.NewString(pattern))
	}
	schema.Set("minItems", count(k.MinItems)).Set("maxItems", count(k.MaxItems))
	if k.UniqueItems {
		schema.Set("uniqueItems", jsontree.NewBool(true))
	}
	return schema
}

func count(n *int) *jsontree.Value {
	if n == nil {
		return nil
	}
	return jsontree.NewInt(*n)
}

// alsoRequire adds a keyword, under allOf if the schema has it with another value.
func alsoRequire(schema *jsontree.Value, keyword string, value *jsontree.Value) {
	if !schema.Has(keyword) || schema.Get(keyword).Equal(value) {
		schema.Set(keyword, value)
		return
	}
	if !schema.Has("allOf") {
		schema.Set("allOf", jsontree.NewArray())
	}
	schema.Get("allOf").Append(jsontree.NewObject().Set(keyword, value))
}

func (b *builder) constrain(schema *jsontree.Value, t *model.Type) *jsontree.Value {
	for _, member := range Constraints(t).Members() {
		own := schema.Get(member.Key)
		switch {
		case member.Key == "pattern" || member.Key == "format":
			alsoRequire(schema, member.Key, member.Value)
		case member.Key == "allOf" && own != nil:
			own.Append(member.Value.Items()...)
		case member.Key == "minItems" && own != nil && own.Rat().Cmp(member.Value.Rat()) > 0:
		case member.Key == "maxItems" && own != nil && own.Rat().Cmp(member.Value.Rat()) < 0:
		default:
			schema.Set(member.Key, member.Value)
		}
	}
	if b.use == forForm {
		fitToForm(schema, t)
	}
	return schema
}

// annotate adds the keywords that inform and do not constrain. The title and
// the description go straight after the type, where a reader looks first.
func (b *builder) annotate(schema *jsontree.Value, t *model.Type) *jsontree.Value {
	k := &t.Keywords
	lead := jsontree.NewObject().Set("$ref", schema.Get("$ref")).Set("type", schema.Get("type"))
	if k.Title != "" {
		lead.Set("title", jsontree.NewString(k.Title))
	}
	// A description inside json= is written for the wire, and a type's comment for Go.
	ownComment := t.Origin != nil && t.Origin.Keywords.Description != k.Description
	if description := b.describe(t); description != "" && (ownComment || !schema.Has("description")) {
		lead.Set("description", jsontree.NewString(description))
	}
	for _, member := range schema.Members() {
		if !lead.Has(member.Key) {
			lead.Set(member.Key, member.Value)
		}
	}
	if k.Default != nil {
		lead.Set("default", k.Default.Clone())
	}
	if examples := t.Examples(); len(examples) > 0 {
		lead.Set("examples", jsontree.NewArray(examples...).Clone())
	}
	if k.Deprecated {
		lead.Set("deprecated", jsontree.NewBool(true))
	}
	*schema = *lead
	return schema
}

func (b *builder) describe(t *model.Type) string {
	paragraphs := []string{t.Keywords.Description}
	if t.Kind == model.Duration {
		paragraphs = append(paragraphs, `A duration such as "1m30s".`)
	}
	if t.Enum != nil && (b.use != forForm || !t.Enum.Titles && !t.Enum.Legacy) {
		var list []string
		for _, value := range t.Enum.Values {
			if value.Doc != "" && (t.Values() == nil || slices.ContainsFunc(t.Values(), value.Wire.Equal)) {
				list = append(list, "- "+Plain(value.Wire)+": "+strings.ReplaceAll(value.Doc, "\n", "\n  "))
			}
		}
		if t.Keywords.Description == "" && len(list) > 0 {
			list = slices.Insert(list, 0, "Values:")
		}
		paragraphs = append(paragraphs, strings.Join(list, "\n"))
	}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n")
}

// Plain returns a string's content, and any other value as JSON.
func Plain(v *jsontree.Value) string {
	if v.Kind() == jsontree.String && v.Text() != "" {
		return v.Text()
	}
	return v.String()
}
