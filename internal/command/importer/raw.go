package importer

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

const rawMessage = "json.RawMessage"

// maxInlined limits the number of subschemas in one json=. It cannot use references, so each shared
// schema is copied.
const maxInlined = 2000

// dependsOn lists, for each keyword, the others beside it that decide which values it applies to.
var dependsOn = map[string][]string{
	"additionalProperties": {"properties", "patternProperties"},
	"items":                {"prefixItems"},
}

// raw returns json.RawMessage with the schema in json=. beyond holds the keywords that no Go type could express.
func (c *converter) raw(schema, beyond *jsontree.Value, at place) goType {
	if !constrains(schema) {
		c.leftOut(at, schema)
		return anyType
	}
	keywords := schemadoc.Keys(schemadoc.Filter(beyond, schemadoc.Constrains))
	if keywords == nil {
		keywords = schemadoc.Keys(schemadoc.Filter(schema, schemadoc.Constrains))
	}
	c.Notes = append(c.Notes, Note{
		Entry: c.label, Path: at.path, Kept: true,
		Message: "kept as json=, since no Go type can say its " + strings.Join(keywords, " and "),
	})
	return goType{expr: rawMessage, zeroIsAbsent: true, keywords: []string{"json=" + inlineJSON(schema)}}
}

// enforceable splits a schema's keywords into those that json= accepts, with references inlined, and
// the rest. kept accepts every value that the original does.
func (c *converter) enforceable(s *jsontree.Value) (kept, lost *jsontree.Value) {
	kept, lost = jsontree.NewObject(), jsontree.NewObject()
	var referred []*jsontree.Value
	for _, m := range s.Members() {
		switch part := c.inlined(jsontree.NewObject(m)); {
		case part == nil || !isEnforced(part):
			lost.Set(m.Key, m.Value)
		case m.Key == "$ref":
			referred = append(referred, part)
		case m.Key == "const":
			kept.Set(m.Key, m.Value)
		default:
			kept.Set(m.Key, part.Get(m.Key))
		}
	}
	if referred != nil {
		kept.Set("allOf", jsontree.NewArray(append(referred, kept.Get("allOf").Items()...)...))
	}
	for keyword, others := range dependsOn {
		if kept.Has(keyword) && slices.ContainsFunc(others, lost.Has) {
			lost.Set(keyword, s.Get(keyword))
			kept.Delete(keyword)
		}
	}
	return kept, schemadoc.Only(s, schemadoc.Keys(lost)...)
}

// inlined returns a copy of a schema with no references, or nil if it is recursive or too large.
func (c *converter) inlined(schema *jsontree.Value) *jsontree.Value {
	result, budget := schema.Clone(), maxInlined
	schemadoc.Walk(result, func(n *schemadoc.Node) {
		budget--
		if budget < 0 || n.Schema.Kind() != jsontree.Object {
			return
		}
		s := modern(n.Schema)
		for ; len(s.Members()) == 1 && c.target(s) != nil && budget >= 0; budget-- {
			s = modern(c.target(s)).Clone()
		}
		if target := c.target(s); target != nil {
			s.Delete("$ref")
			schemadoc.Conjoin(s, modern(target).Clone())
		} else if s.Has("$ref") {
			budget = -1
		}
		*n.Schema = *s
	})
	if budget < 0 {
		return nil
	}
	return result
}
