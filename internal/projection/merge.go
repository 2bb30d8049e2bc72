package projection

import (
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// mergeAllOf merges the members of each allOf into their parent, where that keeps the meaning.
func mergeAllOf(d *document) {
	if !schemadoc.HasKeyword(d.root, "allOf") || schemadoc.NewResolver(d.root).Scoped {
		return
	}
	schemadoc.WalkUp(&Node{Schema: d.root}, func(n *Node) { schemadoc.MergeAllOf(n.Schema) })
}

// absorbAllOf removes an allOf that could not be merged. Its properties are added to the parent's, and
// its other keywords go into the description.
func absorbAllOf(n *Node) {
	s := n.Schema
	for _, member := range schemadoc.Take(s, "allOf").Get("allOf").Items() {
		if member.Has("properties") {
			more := schemadoc.Take(member, "properties").Get("properties")
			s.Set("properties", schemadoc.MergeProperties(schemadoc.MergeInto, s.Get("properties"), more))
		}
		note(s, facts(member)...)
	}
}

// bareAnyOf moves the constraints beside each anyOf into its branches.
func bareAnyOf(d *document) {
	schemadoc.Walk(d.root, func(n *Node) {
		s := n.Schema
		branches, beside := s.Get("anyOf").Items(), constraints(s)
		beside.Delete("anyOf")
		if len(branches) == 0 || len(beside.Members()) == 0 {
			return
		}
		s.Delete(schemadoc.Keys(beside)...)
		for _, branch := range branches {
			shared := d.copy(beside)
			if shared == nil {
				d.fallback = because(n, "its alternatives are too large to write out")
				return
			}
			if branch.IsTrue() {
				*branch = *shared
			} else if branch.Kind() == jsontree.Object {
				schemadoc.Conjoin(branch, shared)
				schemadoc.WalkUp(&Node{Schema: branch}, func(n *Node) { schemadoc.MergeAllOf(n.Schema) })
				schemadoc.Walk(branch, absorbAllOf)
			}
		}
	})
}
