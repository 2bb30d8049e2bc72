package projection

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// linkedKeywords are the groups whose members change one another's meaning.
var linkedKeywords = [][]string{
	{"properties", "patternProperties", "additionalProperties"},
	{"prefixItems", "items", "additionalItems"},
	{"contains", "minContains", "maxContains"},
	{"if", "then", "else"},
}

// mergeAllOf folds the members of each allOf into their parent, as far as that keeps the meaning.
func mergeAllOf(d *document) {
	if !schemadoc.HasKeyword(d.root, "allOf") || schemadoc.NewResolver(d.root).Scoped {
		return
	}
	schemadoc.WalkUp(&Node{Schema: d.root}, func(n *Node) { foldAllOf(n.Schema) })
}

func foldAllOf(schema *jsontree.Value) {
	var left []*jsontree.Value
	pool(schema.Get("allOf").Items())
	for pending := take(schema, "allOf").Get("allOf").Items(); len(pending) > 0; pending = pending[1:] {
		member := pending[0]
		if !schemadoc.HasAny(member, "unevaluatedItems", "unevaluatedProperties") {
			pending = append(pending, take(member, "allOf").Get("allOf").Items()...)
			merge(schema, member)
		}
		if member.IsFalse() || len(member.Members()) > 0 {
			left = append(left, member)
		}
	}
	if len(left) > 0 {
		schema.Set("allOf", jsontree.NewArray(left...))
	}
}

// pool gathers properties and required into one member of an allOf, so that
// the cost of merging many members stays linear.
func pool(members []*jsontree.Value) {
	members = slices.DeleteFunc(slices.Clone(members), func(member *jsontree.Value) bool {
		return !member.Has("properties") || schemadoc.HasAny(member, "patternProperties", "additionalProperties", "unevaluatedProperties")
	})
	if len(members) < 2 {
		return
	}
	var properties, required []*jsontree.Value
	for _, member := range members {
		taken := take(member, "properties", "required")
		properties, required = append(properties, taken.Get("properties")), append(required, taken.Get("required").Items()...)
	}
	members[0].Set("properties", mergeProperties(properties...))
	if len(required) > 0 {
		members[0].Set("required", jsontree.NewArray(schemadoc.Distinct(required)...))
	}
}

// merge moves keywords between two schemas that both hold. What cannot move stays in from.
func merge(into, from *jsontree.Value) {
	var stuck []string
	for _, group := range linkedKeywords {
		if schemadoc.HasAny(into, group...) {
			stuck = append(stuck, group...)
		}
	}
	if !schemadoc.HasAny(into, "patternProperties", "additionalProperties") && !schemadoc.HasAny(from, "patternProperties", "additionalProperties") &&
		into.Has("properties") && from.Has("properties") {
		into.Set("properties", mergeProperties(into.Get("properties"), take(from, "properties").Get("properties")))
	}
	if len(from.Members()) == 0 {
		return
	}
	var moved, left []jsontree.Member
	known := schemadoc.ByKey(into)
	for _, m := range from.Members() {
		switch mine := known[m.Key]; {
		case slices.Contains(stuck, m.Key):
			left = append(left, m)
		case mine == nil:
			moved = append(moved, m)
		case m.Key == "required":
			into.Set(m.Key, jsontree.NewArray(schemadoc.Distinct(slices.Concat(mine.Items(), m.Value.Items()))...))
		case m.Key == "type" && len(sharedTypes(into, from)) > 0:
			setTypes(into, sharedTypes(into, from))
		case schemadoc.Constrains(m.Key) && !schemadoc.Same(mine, m.Value):
			left = append(left, m)
		}
	}
	*into, *from = *jsontree.NewObject(slices.Concat(into.Members(), moved)...), *jsontree.NewObject(left...)
}

func mergeProperties(lists ...*jsontree.Value) *jsontree.Value {
	var merged []jsontree.Member
	known := map[string]*jsontree.Value{}
	for _, list := range lists {
		for _, m := range list.Members() {
			switch mine := known[m.Key]; {
			case mine == nil:
				merged, known[m.Key] = append(merged, m), m.Value
			case mine.IsTrue():
				*mine = *m.Value
			case mine.Kind() == jsontree.Object:
				schemadoc.Conjoin(mine, m.Value)
				foldAllOf(mine)
			}
		}
	}
	return jsontree.NewObject(merged...)
}

// sharedTypes returns the types that both schemas allow.
func sharedTypes(a, b *jsontree.Value) []string {
	allows := func(schema *jsontree.Value, name string) bool {
		return schemadoc.HasType(schema, name) || name == "integer" && schemadoc.HasType(schema, "number")
	}
	var shared []string
	for _, name := range slices.Concat(schemadoc.Types(a), schemadoc.Types(b)) {
		if allows(a, name) && allows(b, name) && !slices.Contains(shared, name) {
			shared = append(shared, name)
		}
	}
	return shared
}

func setTypes(schema *jsontree.Value, names []string) {
	if len(names) == 1 {
		schema.Set("type", jsontree.NewString(names[0]))
	} else {
		schema.Set("type", jsontree.NewStrings(names...))
	}
}

// absorbAllOf removes an allOf that could not be merged. The properties that it
// declares stay declared, and its other keywords go into the description.
func absorbAllOf(n *Node) {
	s := n.Schema
	for _, member := range take(s, "allOf").Get("allOf").Items() {
		if member.Has("properties") {
			s.Set("properties", mergeProperties(s.Get("properties"), take(member, "properties").Get("properties")))
		}
		note(s, facts(member)...)
	}
}

// bareAnyOf moves the constraints beside each anyOf into its branches.
func bareAnyOf(d *document) {
	schemadoc.Walk(d.root, func(n *Node) {
		s := n.Schema
		branches, beside := s.Get("anyOf").Items(), constraints(s)
		if beside.Delete("anyOf"); len(branches) == 0 || len(beside.Members()) == 0 {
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
				schemadoc.WalkUp(&Node{Schema: branch}, func(n *Node) { foldAllOf(n.Schema) })
				schemadoc.Walk(branch, absorbAllOf)
			}
		}
	})
}
