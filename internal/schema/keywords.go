package schema

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
)

// Constraints returns a schema with only the assertions that t adds to its kind,
// such as minimum. Both the listed schema and the generated checks are written
// from it, so they cannot disagree.
func Constraints(t *model.Type) *jsontree.Value {
	k, schema := t.Keywords, jsontree.NewObject()
	k.Enum = t.Values()
	for _, keyword := range model.KeywordTable {
		if keyword.Role != model.Assertion {
			continue
		}
		for _, value := range k.Get(keyword) {
			alsoRequire(schema, keyword.Name, value.Clone())
		}
	}
	return schema
}

// alsoRequire adds a keyword. If the schema already has it with another value, it goes under allOf.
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
// the description go right after the type, where a reader looks first.
func (b *builder) annotate(schema *jsontree.Value, t *model.Type) *jsontree.Value {
	k := &t.Keywords
	lead := jsontree.NewObject().Set("$ref", schema.Get("$ref")).Set("type", schema.Get("type"))
	if k.Title != "" {
		lead.Set("title", jsontree.NewString(k.Title))
	}
	// A description inside json= was written for the model, so it outranks the type's comment, but not a field's.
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
