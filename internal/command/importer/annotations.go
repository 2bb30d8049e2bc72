package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// typeAnnotations are those that a declared type can carry.
var typeAnnotations = []string{"description", "title", "examples", "deprecated"}

// validAnnotations returns a schema's annotations, less those that mcpgen would refuse, which it lists.
func (c *converter) validAnnotations(s *jsontree.Value, at place) *jsontree.Value {
	valid := jsontree.NewObject()
	for _, m := range schemadoc.Only(s, annotationKeywords...).Members() {
		ok := m.Value.Kind() == jsontree.String
		switch m.Key {
		case "description":
			if ok {
				m.Value = jsontree.NewString(strings.TrimSpace(m.Value.Text()))
			}
		case "deprecated":
			ok = m.Value.IsTrue()
		case "default":
			ok = c.accepts(s, m.Value)
		case "examples":
			ok = m.Value.Kind() == jsontree.Array && c.accepts(s, m.Value.Items()...)
		}
		switch {
		case !ok:
			c.notef(at.path, "left out %s: %s, which is not known to fit the schema", m.Key, brief(m.Value))
		case m.Key == "default", m.Value.String() != `""` && m.Value.String() != "[]":
			valid.Set(m.Key, m.Value)
		}
	}
	return valid
}

// annotationArgs writes annotations as arguments of //mcp:schema. A description is never one.
func annotationArgs(annotations *jsontree.Value, keys ...string) []string {
	var args []string
	for _, key := range keys {
		switch value := annotations.Get(key); {
		case value == nil, key == "description":
		case key == "deprecated":
			args = append(args, key)
		case key == "default":
			args = append(args, "default="+literal(value))
		case key == "examples":
			args = append(args, "examples="+literals(value.Items()))
		default:
			args = append(args, strings.TrimPrefix(key, "x-mcp-")+"="+quoteIfOdd(value.Text()))
		}
	}
	return args
}

func (c *converter) annotateType(d *decl, annotations *jsontree.Value, at place) {
	var exact bool
	if d.comment, exact = commentFor(annotations.Get("description").Text(), d.name, onType); !exact {
		c.notef(at.path, reflowed)
	}
	d.keywords = slices.Concat(d.keywords, annotationArgs(annotations, typeAnnotations...))
	d.annotated = true
}

// literal writes a value for a key that reads it by the field's type.
func literal(v *jsontree.Value) string {
	if v.Kind() != jsontree.String {
		return inlineJSON(v)
	}
	if _, err := jsontree.Parse([]byte(v.Text())); err == nil && isBare(v.Text()) {
		return strconv.Quote(v.Text()) // bare, it could be taken for a number or null
	}
	return quoteIfOdd(v.Text())
}

func literals(values []*jsontree.Value) string {
	texts := make([]string, len(values))
	for i, value := range values {
		if value.Kind() >= jsontree.Array || value.Kind() == jsontree.Null {
			return inlineJSON(jsontree.NewArray(values...))
		}
		texts[i] = literal(value)
	}
	return strings.Join(texts, ",")
}

// inlineJSON writes JSON that can stand in a Go comment, where a byte order mark cannot.
func inlineJSON(v *jsontree.Value) string {
	var b strings.Builder
	for _, r := range v.String() {
		if !isUnprintable(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}
