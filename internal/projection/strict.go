package projection

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// An obstacle returns the reason why a profile cannot express a node, or "" if it can.
type obstacle func(n *Node, refs *schemadoc.Resolver) string

// refuse makes a rule that falls back to the portable schema at the first obstacle.
func refuse(find obstacle) rule {
	return func(d *document) {
		refs := schemadoc.NewResolver(d.root)
		schemadoc.WalkWhile(d.root, func(n *Node) bool {
			if d.fallback == "" {
				if reason := find(n, refs); reason != "" {
					d.fallback = because(n, reason)
				}
			}
			return d.fallback == ""
		})
	}
}

func because(n *Node, reason string) string { return "/inputSchema" + n.Pointer() + ": " + reason }

func unresolvedReferences(n *Node, refs *schemadoc.Resolver) string {
	if schemadoc.HasAny(n.Schema, "$ref", "$dynamicRef", "$recursiveRef") && (refs.Scoped || refs.Target(n.Schema) == nil) {
		return "a reference cannot be resolved"
	}
	if n.Schema.Has("$ref") && len(constraints(n.Schema).Members()) > 1 {
		return "a recursive type has further constraints"
	}
	return ""
}

func references(n *Node, refs *schemadoc.Resolver) string {
	switch reason := unresolvedReferences(n, refs); {
	case reason != "" || !n.Schema.Has("$ref"):
		return reason
	case refs.Recursive()[refs.Target(n.Schema)]:
		return "the type is recursive"
	}
	return "the definitions are too large to inline"
}

func anyValues(n *Node, _ *schemadoc.Resolver) string {
	if n.DescribesValue() && acceptsAll(n.Schema) {
		return "it takes any JSON value"
	}
	return ""
}

// maps finds an object that needs undeclared keys, and so cannot be closed.
func maps(n *Node, _ *schemadoc.Resolver) string {
	s := n.Schema
	declared := schemadoc.ByKey(s.Get("properties"))
	switch {
	case !schemadoc.HasType(s, "object") || InsideAny(n):
		return ""
	case declaresEntries(s),
		len(declared) == 0 && s.Get("additionalProperties").IsTrue(),
		len(declared) == 0 && !s.Has("additionalProperties") && n.Parent != nil,
		slices.ContainsFunc(s.Get("required").Strings(), func(name string) bool { return declared[name] == nil }):
		return "it is a map, with keys that are not declared"
	}
	return ""
}

func declaresEntries(schema *jsontree.Value) bool {
	return schema.Get("additionalProperties").Kind() == jsontree.Object || schema.Has("patternProperties")
}

// optionalNulls finds an optional property for which null cannot be used to mean "absent".
func optionalNulls(n *Node, refs *schemadoc.Resolver) string {
	properties := schemadoc.ByKey(n.Schema.Get("properties"))
	for _, name := range schemadoc.Optional(n.Schema) {
		switch p := properties[name]; {
		case p.Get("default").Kind() != jsontree.Null && namesNull(p, refs, map[*jsontree.Value]bool{}):
			return jsontree.Quote(name) + " is nullable and optional, so null cannot stand for leaving it out"
		case p.Has(headerKeyword) && !p.Has("default"):
			return jsontree.Quote(name) + " is an optional header with no default, and a header cannot be nullable"
		}
	}
	return ""
}

func namesNull(schema *jsontree.Value, refs *schemadoc.Resolver, seen map[*jsontree.Value]bool) bool {
	if schema == nil || seen[schema] {
		return false
	}
	seen[schema] = true
	return schemadoc.HasType(schema, "null") || namesNull(refs.Target(schema), refs, seen) ||
		slices.ContainsFunc(schema.Get("anyOf").Items(), func(b *jsontree.Value) bool { return namesNull(b, refs, seen) })
}

func closeObjects(n *Node) {
	if s := n.Schema; schemadoc.HasType(s, "object") {
		if !s.Has("properties") {
			s.Set("properties", jsontree.NewObject())
		}
		s.Set("additionalProperties", jsontree.NewBool(false))
	}
}

// requireAll makes each optional property required and nullable. Generated decoders treat the null as absent.
func requireAll(n *Node) {
	s := n.Schema
	if !schemadoc.HasType(s, "object") {
		return
	}
	properties := schemadoc.ByKey(s.Get("properties"))
	optional := schemadoc.Optional(s)
	for _, name := range optional {
		allowNull(properties[name])
	}
	if len(optional) > 0 || !s.Has("required") {
		s.Set("required", jsontree.NewStrings(schemadoc.Keys(s.Get("properties"))...))
	}
}

func allowNull(schema *jsontree.Value) {
	isNull := func(s *jsontree.Value) bool { return schemadoc.HasType(s, "null") }
	switch {
	case schema.Kind() != jsontree.Object, isNull(schema), slices.ContainsFunc(schema.Get("anyOf").Items(), isNull):
	case schema.Get("anyOf").Kind() == jsontree.Array:
		schema.Get("anyOf").Append(ofType("null"))
	case schema.Has(headerKeyword):
		// Clients drop a tool whose header has two types. The model sends the default instead of null.
	case carriesHeader(schema) && schema.Has("type"):
		schemadoc.SetTypes(schema, append(schemadoc.Types(schema), "null"))
	default:
		own := schemadoc.Take(schema, schemadoc.Keys(constraints(schema))...)
		schema.Set("anyOf", jsontree.NewArray(own, ofType("null")))
	}
}

// bareRefs wraps a reference in an anyOf if there are annotations beside it.
func bareRefs(n *Node) {
	if s := n.Schema; s.Has("$ref") && len(s.Members()) > 1 && n.Parent != nil {
		s.Set("anyOf", jsontree.NewArray(schemadoc.Take(s, "$ref")))
	}
}

// carriesHeader reports whether a schema, or one of its properties at any depth, has x-mcp-header.
// Clients look for headers only through "properties", so such a schema cannot move into an anyOf.
func carriesHeader(schema *jsontree.Value) bool {
	return schema.Has(headerKeyword) ||
		slices.ContainsFunc(schema.Get("properties").Members(), func(m jsontree.Member) bool { return carriesHeader(m.Value) })
}
