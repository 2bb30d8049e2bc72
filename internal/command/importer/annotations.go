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

// typeAnnotations are the annotations that can be written on a type declaration.
var typeAnnotations = []string{"description", "title", "examples", "deprecated"}

// validAnnotations returns a schema's annotations. It leaves out, and reports, those that mcpgen would refuse.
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

// annotationArgs returns annotations as arguments of //mcp:schema. It skips the description, which
// becomes a comment.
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
			args = append(args, strings.TrimPrefix(key, "x-mcp-")+"="+quoteIfNeeded(value.Text()))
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

// literal formats a value for a key such as default=, which is parsed according to the field's type.
func literal(v *jsontree.Value) string {
	if v.Kind() != jsontree.String {
		return inlineJSON(v)
	}
	if _, err := jsontree.Parse([]byte(v.Text())); err == nil && isBare(v.Text()) {
		return strconv.Quote(v.Text()) // Without quotes, it could be read as a number or null.
	}
	return quoteIfNeeded(v.Text())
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

// inlineJSON formats JSON for a Go comment. It escapes unprintable characters, since Go source cannot
// contain a byte order mark.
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
