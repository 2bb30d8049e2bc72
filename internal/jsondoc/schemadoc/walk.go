// Package schemadoc reads and edits any JSON Schema. It finds subschemas, resolves references,
// converts older dialects to 2020-12, merges allOf, and finds a union's discriminator. It tolerates
// malformed keywords, and never fetches anything.
package schemadoc

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Node is a schema (an object or a boolean) together with its location in a document.
type Node struct {
	Schema  *jsontree.Value
	Parent  *Node  // nil at the root
	Keyword string // the keyword of Parent that holds it
	Key     string // its name or index, if the keyword holds several schemas
	keyed   bool
}

// Pointer returns the node's JSON pointer, which is "" at the root.
func (n *Node) Pointer() string {
	var tokens []string
	for ; n.Parent != nil; n = n.Parent {
		if n.keyed {
			tokens = append(tokens, "/"+tokenEscaper.Replace(n.Key))
		}
		tokens = append(tokens, "/"+n.Keyword)
	}
	slices.Reverse(tokens)
	return strings.Join(tokens, "")
}

var (
	tokenEscaper   = strings.NewReplacer("~", "~0", "/", "~1")
	tokenUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// Children returns the schemas directly inside the node, under the keywords of draft-07 and 2020-12.
// It does not look inside data, such as a default.
func (n *Node) Children() []*Node {
	var children []*Node
	add := func(schema *jsontree.Value, keyword, key string, keyed bool) {
		if IsSchema(schema) {
			children = append(children, &Node{schema, n, keyword, key, keyed})
		}
	}
	for _, m := range n.Schema.Members() {
		switch m.Key {
		case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
			for _, named := range m.Value.Members() {
				add(named.Value, m.Key, named.Key, true)
			}
		case "items", "allOf", "anyOf", "oneOf", "prefixItems":
			if m.Key == "items" {
				add(m.Value, m.Key, "", false)
			}
			for i, item := range m.Value.Items() {
				add(item, m.Key, strconv.Itoa(i), true)
			}
		case "additionalProperties", "additionalItems", "unevaluatedProperties", "unevaluatedItems",
			"propertyNames", "contains", "not", "if", "then", "else", "contentSchema":
			add(m.Value, m.Key, "", false)
		}
	}
	return children
}

// Negates reports whether accepting more at this node can make its parent accept less.
func (n *Node) Negates() bool {
	return n.Keyword == "not" || n.Keyword == "if" || n.Keyword == "contains" && n.Parent.Schema.Has("maxContains")
}

// IsDefinition reports whether the node is a definition, which applies only through a $ref.
func (n *Node) IsDefinition() bool { return n.Keyword == "$defs" || n.Keyword == "definitions" }

// DescribesValue reports whether the node is the complete schema of a property or an element. It is
// false for a node that adds a constraint to its parent, such as a member of an allOf.
func (n *Node) DescribesValue() bool {
	switch n.Keyword {
	case "properties", "patternProperties", "items", "prefixItems":
		return true
	case "additionalProperties":
		return n.Schema.Kind() == jsontree.Object
	case "anyOf", "oneOf":
		return !n.Parent.Schema.Has("type") && n.Parent.DescribesValue()
	}
	return false
}

// Walk visits a schema and every schema inside it, parents first. It does not
// follow $ref. The visitor may change the schema that it is given.
func Walk(root *jsontree.Value, visit func(*Node)) {
	WalkWhile(root, func(n *Node) bool { visit(n); return true })
}

// WalkWhile is like Walk, but skips the children of a node for which visit returns false.
func WalkWhile(root *jsontree.Value, visit func(*Node) bool) {
	var descend func(*Node)
	descend = func(n *Node) {
		if visit(n) {
			for _, child := range n.Children() {
				descend(child)
			}
		}
	}
	if IsSchema(root) {
		descend(&Node{Schema: root})
	}
}

// AnyNode reports whether a schema, or one inside it, passes a test.
func AnyNode(root *jsontree.Value, test func(*Node) bool) (found bool) {
	WalkWhile(root, func(n *Node) bool {
		found = found || test(n)
		return !found
	})
	return found
}

// HasKeyword reports whether a schema, or one inside it, has one of the keywords.
func HasKeyword(root *jsontree.Value, keywords ...string) bool {
	return AnyNode(root, func(n *Node) bool { return HasAny(n.Schema, keywords...) })
}

// WalkUp visits children before their parents.
func WalkUp(n *Node, visit func(*Node)) {
	for _, child := range n.Children() {
		WalkUp(child, visit)
	}
	visit(n)
}

// IsSchema reports whether a value is an object or a boolean, and so can be a schema.
func IsSchema(v *jsontree.Value) bool {
	return v.Kind() == jsontree.Object || v.Kind() == jsontree.Bool
}
