package projection

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsontree"
)

// Node is a schema, which is an object or a boolean, at its place in a document.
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

// Children returns the schemas directly inside the node, under the keywords of
// draft-07 and 2020-12. Data, such as a default, is never taken for a schema.
func (n *Node) Children() []*Node {
	var children []*Node
	add := func(schema *jsontree.Value, keyword, key string, keyed bool) {
		if isSchema(schema) {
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

// DescribesValue reports whether the node is the whole description of a
// property or an element, and not one more constraint on its parent's value.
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
	walk(root, func(n *Node) bool { visit(n); return true })
}

// walk is Walk for a visitor that says whether to descend.
func walk(root *jsontree.Value, visit func(*Node) bool) {
	var descend func(*Node)
	descend = func(n *Node) {
		if visit(n) {
			for _, child := range n.Children() {
				descend(child)
			}
		}
	}
	if isSchema(root) {
		descend(&Node{Schema: root})
	}
}

func anyNode(root *jsontree.Value, test func(*Node) bool) (found bool) {
	walk(root, func(n *Node) bool {
		found = found || test(n)
		return !found
	})
	return found
}

// hasKeyword reports whether a schema, or one inside it, has one of the keywords.
func hasKeyword(root *jsontree.Value, keywords ...string) bool {
	return anyNode(root, func(n *Node) bool { return hasAny(n.Schema, keywords...) })
}

// walkUp visits children before their parents.
func walkUp(n *Node, visit func(*Node)) {
	for _, child := range n.Children() {
		walkUp(child, visit)
	}
	visit(n)
}

func isSchema(v *jsontree.Value) bool {
	return v.Kind() == jsontree.Object || v.Kind() == jsontree.Bool
}

// Resolver finds the targets of references inside one document. It never fetches.
type Resolver struct {
	root    *jsontree.Value
	anchors map[string]*jsontree.Value
	members map[*jsontree.Value]map[string]*jsontree.Value
	// Scoped is set if the document has a nested $id or a dynamic reference,
	// so that what a reference means depends on where it stands.
	Scoped bool
}

// NewResolver indexes a document as it is now.
func NewResolver(root *jsontree.Value) *Resolver {
	r := &Resolver{root: root, anchors: map[string]*jsontree.Value{}, members: map[*jsontree.Value]map[string]*jsontree.Value{}}
	Walk(root, func(n *Node) {
		if anchor := n.Schema.Get("$anchor").Text(); anchor != "" {
			r.anchors[anchor] = n.Schema
		}
		if n.Parent != nil && n.Schema.Has("$id") || hasAny(n.Schema, "$dynamicRef", "$dynamicAnchor", "$recursiveRef") {
			r.Scoped = true
		}
	})
	return r
}

// Resolve returns the schema that ref names, or nil if it is not in the document.
func (r *Resolver) Resolve(ref string) *jsontree.Value {
	base, fragment, _ := strings.Cut(ref, "#")
	fragment, err := url.PathUnescape(fragment)
	if ref == "" || err != nil || base != "" && base != r.root.Get("$id").Text() {
		return nil
	}
	if fragment != "" && fragment[0] != '/' {
		return r.anchors[fragment]
	}
	target := r.root
	for _, token := range strings.Split(fragment, "/")[1:] {
		target = r.child(target, tokenUnescaper.Replace(token))
	}
	if !isSchema(target) {
		return nil
	}
	return target
}

func (r *Resolver) child(parent *jsontree.Value, token string) *jsontree.Value {
	if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(parent.Items()) {
		return parent.Items()[i]
	}
	if r.members[parent] == nil {
		r.members[parent] = byKey(parent)
	}
	return r.members[parent][token]
}

// Target returns the schema that a schema's $ref names, or nil.
func (r *Resolver) Target(schema *jsontree.Value) *jsontree.Value {
	return r.Resolve(schema.Get("$ref").Text())
}

// Reach returns the schemas that apply when one of the given ones does: they
// themselves, those inside them, and those that they refer to.
func (r *Resolver) Reach(schemas ...*jsontree.Value) map[*jsontree.Value]bool {
	reached := map[*jsontree.Value]bool{}
	for pending := slices.Clone(schemas); len(pending) > 0; pending = pending[1:] {
		walk(pending[0], func(n *Node) bool {
			if reached[n.Schema] || isDefinition(n) {
				return false
			}
			reached[n.Schema] = true
			if target := r.Target(n.Schema); target != nil {
				pending = append(pending, target)
			}
			return true
		})
	}
	return reached
}

// Negated returns the schemas that apply under not, if or a counted contains.
// Widening one of them could narrow the document.
func (r *Resolver) Negated() map[*jsontree.Value]bool {
	var starts []*jsontree.Value
	Walk(r.root, func(n *Node) {
		if n.Negates() {
			starts = append(starts, n.Schema)
		}
	})
	return r.Reach(starts...)
}

func isDefinition(n *Node) bool { return n.Keyword == "$defs" || n.Keyword == "definitions" }
