package importer

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/model"
)

// loosened returns a copy of a schema that json= accepts, and reports the keywords that it had to
// remove. If the references cannot be inlined, it returns nil and reports nothing.
func (c *converter) loosened(s *jsontree.Value, at place) *jsontree.Value {
	copied := c.inlined(s)
	if copied != nil {
		c.loosen(&schemadoc.Node{Schema: copied}, at)
	}
	return copied
}

// loosen removes the keywords that json= cannot enforce, at any depth, and reports whether the node
// accepts more values as a result. It never accepts fewer.
func (c *converter) loosen(n *schemadoc.Node, at place) (wider bool) {
	s, mayOverlap := n.Schema, false
	if s.Kind() != jsontree.Object || isEnforced(s) {
		return false
	}
	for _, child := range n.Children() {
		if slices.Contains(model.KeywordNames(model.Assertion), child.Keyword) && !child.Negates() && c.loosen(child, at) {
			wider, mayOverlap = true, mayOverlap || child.Keyword == "oneOf"
		}
	}
	if mayOverlap {
		schemadoc.RelaxOneOf(s)
	}
	_, lost := c.enforceable(s)
	c.leftOut(at.child(n.Pointer(), ""), lost)
	*s = *schemadoc.Without(s, schemadoc.Keys(lost)...)
	return wider || constrains(lost)
}
