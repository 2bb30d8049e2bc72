package projection

import (
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

const headerKeyword = "x-mcp-header"

// constraints returns a shallow copy of a schema without its annotations.
func constraints(schema *jsontree.Value) *jsontree.Value {
	if schema.Kind() != jsontree.Object {
		return schema
	}
	return schemadoc.Filter(schema, schemadoc.Constrains)
}

// acceptsAll reports whether a schema is true, empty, or the list of all types.
func acceptsAll(schema *jsontree.Value) bool {
	own := constraints(schema)
	return own.IsTrue() || own.Kind() == jsontree.Object && len(own.Members()) == 0 || IsAny(own)
}

func object(keyword string, value *jsontree.Value) *jsontree.Value {
	return jsontree.NewObject().Set(keyword, value)
}

func ofType(name string) *jsontree.Value { return object("type", jsontree.NewString(name)) }

// union returns the anyOf of the distinct schemas, or the only one.
func union(schemas []*jsontree.Value) *jsontree.Value {
	if schemas = schemadoc.Distinct(schemas); len(schemas) == 1 {
		return schemas[0]
	}
	return object("anyOf", jsontree.NewArray(schemas...))
}

// note appends facts, in parentheses, to a schema's description.
func note(schema *jsontree.Value, facts ...string) {
	if len(facts) == 0 {
		return
	}
	text := "(" + strings.Join(facts, ", ") + ")"
	if description := schema.Get("description").Text(); description != "" {
		text = description + " " + text
	}
	schema.Set("description", jsontree.NewString(text))
}

// facts returns each keyword of a schema as text for a description, such as "minimum: 1".
func facts(schema *jsontree.Value) []string {
	var list []string
	for _, m := range schema.Members() {
		value := m.Value.String()
		if m.Value.Kind() == jsontree.String && (m.Key == "pattern" || m.Key == "format") {
			value = m.Value.Text() // Quoting would double a pattern's backslashes.
		}
		list = append(list, m.Key+": "+value)
	}
	return list
}

// moveToDescription removes keywords from a schema, and states them in its description.
func moveToDescription(schema *jsontree.Value, keywords ...string) {
	note(schema, facts(schemadoc.Take(schema, keywords...))...)
}
