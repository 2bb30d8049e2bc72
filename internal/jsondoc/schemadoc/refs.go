package schemadoc

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Resolver finds the targets of references inside one document. It never fetches.
type Resolver struct {
	root    *jsontree.Value
	anchors map[string]*jsontree.Value
	members map[*jsontree.Value]map[string]*jsontree.Value
	// Scoped is true if the document has a nested $id or a dynamic reference. The meaning of a
	// reference then depends on its location, which a Resolver does not track.
	Scoped bool
}

// NewResolver indexes a document. It does not see later changes.
func NewResolver(root *jsontree.Value) *Resolver {
	r := &Resolver{root: root, anchors: map[string]*jsontree.Value{}, members: map[*jsontree.Value]map[string]*jsontree.Value{}}
	Walk(root, func(n *Node) {
		if anchor := n.Schema.Get("$anchor").Text(); anchor != "" {
			r.anchors[anchor] = n.Schema
		}
		if n.Parent != nil && n.Schema.Has("$id") || HasAny(n.Schema, "$dynamicRef", "$dynamicAnchor", "$recursiveRef") {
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
	if !IsSchema(target) {
		return nil
	}
	return target
}

func (r *Resolver) child(parent *jsontree.Value, token string) *jsontree.Value {
	if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(parent.Items()) {
		return parent.Items()[i]
	}
	if r.members[parent] == nil {
		r.members[parent] = ByKey(parent)
	}
	return r.members[parent][token]
}

// Target returns the schema that a schema's $ref names, or nil.
func (r *Resolver) Target(schema *jsontree.Value) *jsontree.Value {
	return r.Resolve(schema.Get("$ref").Text())
}

// Reach returns the given schemas, and every schema that they contain or refer to. It includes a
// definition only if something refers to it.
func (r *Resolver) Reach(schemas ...*jsontree.Value) map[*jsontree.Value]bool {
	reached := map[*jsontree.Value]bool{}
	for pending := slices.Clone(schemas); len(pending) > 0; pending = pending[1:] {
		WalkWhile(pending[0], func(n *Node) bool {
			if reached[n.Schema] || n.IsDefinition() {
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

// Negated returns the schemas that are used under "not", "if", or "contains" with a maxContains. If
// one of them accepts more values, the document may accept fewer.
func (r *Resolver) Negated() map[*jsontree.Value]bool {
	var starts []*jsontree.Value
	Walk(r.root, func(n *Node) {
		if n.Negates() {
			starts = append(starts, n.Schema)
		}
	})
	return r.Reach(starts...)
}

// successors returns the schemas that apply directly when schema does.
func (r *Resolver) successors(schema *jsontree.Value) []*jsontree.Value {
	var next []*jsontree.Value
	for _, child := range (&Node{Schema: schema}).Children() {
		if !child.IsDefinition() {
			next = append(next, child.Schema)
		}
	}
	if target := r.Target(schema); target != nil {
		next = append(next, target)
	}
	return next
}

// Recursive returns the schemas from which a cycle of references can be reached.
func (r *Resolver) Recursive() map[*jsontree.Value]bool {
	endless := map[*jsontree.Value]bool{}
	var visit func(*jsontree.Value) bool
	visit = func(schema *jsontree.Value) bool {
		if known, seen := endless[schema]; seen {
			return known
		}
		endless[schema] = true // Reaching it again before this call returns means a cycle.
		found := false
		for _, next := range r.successors(schema) {
			found = visit(next) || found
		}
		endless[schema] = found
		return found
	}
	visit(r.root)
	return endless
}

// Holders returns the schemas from which one of the given ones can be reached.
func (r *Resolver) Holders(schemas []*jsontree.Value) map[*jsontree.Value]bool {
	users := map[*jsontree.Value][]*jsontree.Value{}
	Walk(r.root, func(n *Node) {
		for _, next := range r.successors(n.Schema) {
			users[next] = append(users[next], n.Schema)
		}
	})
	found := map[*jsontree.Value]bool{}
	for pending := slices.Clone(schemas); len(pending) > 0; pending = pending[1:] {
		if !found[pending[0]] {
			found[pending[0]] = true
			pending = append(pending, users[pending[0]]...)
		}
	}
	return found
}
