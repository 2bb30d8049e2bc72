package projection

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// tupleRule rewrites tuples so that a draft-07 validator accepts every valid one. Such a validator
// ignores prefixItems, and applies items to every element.
func tupleRule(d *document) {
	if len(tuples(d.root)) == 0 {
		return
	}
	d.hoist(func(ref string) bool { return strings.Contains(ref, "/oneOf/") || strings.Contains(ref, "/items") })
	refs := schemadoc.NewResolver(d.root)
	negated := refs.Negated()
	holders := refs.Holders(tuples(d.root))
	schemadoc.WalkUp(&Node{Schema: d.root}, func(n *Node) {
		if negated[n.Schema] {
			return
		}
		// A validator that ignores prefixItems may find that two branches match.
		if slices.ContainsFunc(n.Schema.Get("oneOf").Items(), func(branch *jsontree.Value) bool { return holders[branch] }) {
			schemadoc.RelaxOneOf(n.Schema)
		}
		if HidesPositions(n.Schema) {
			d.widenItems(n.Schema)
		}
	})
}

func tuples(root *jsontree.Value) []*jsontree.Value {
	var found []*jsontree.Value
	schemadoc.Walk(root, func(n *Node) {
		if len(n.Schema.Get("prefixItems").Items()) > 0 {
			found = append(found, n.Schema)
		}
	})
	return found
}

// HidesPositions reports whether a draft-07 validator may refuse a valid tuple, because it applies
// items to the positions in prefixItems too.
func HidesPositions(schema *jsontree.Value) bool {
	positions, items := schema.Get("prefixItems").Items(), schema.Get("items")
	if len(positions) == 0 || !schemadoc.IsSchema(items) || acceptsAll(items) {
		return false
	}
	listed := map[string]bool{schemadoc.Canonical(items): true}
	if len(constraints(items).Members()) == 1 {
		for _, branch := range items.Get("anyOf").Items() {
			listed[schemadoc.Canonical(branch)] = true
		}
	}
	return slices.ContainsFunc(positions, func(p *jsontree.Value) bool { return !listed[schemadoc.Canonical(p)] })
}

func (d *document) widenItems(tuple *jsontree.Value) {
	positions, rest := tuple.Get("prefixItems"), tuple.Get("items")
	items := jsontree.NewObject() // Accepts anything, in case the positions cannot be copied.
	if copies := d.copy(positions); copies != nil && !slices.ContainsFunc(copies.Items(), hasIdentifier) {
		if !rest.IsFalse() {
			copies.Append(rest)
		}
		items = union(copies.Items())
	}
	tuple.Set("items", items)
	if n := len(positions.Items()); rest.IsFalse() {
		if old, ok := tuple.Get("maxItems").Int(); !ok || old > n {
			tuple.Set("maxItems", jsontree.NewInt(n))
		}
	}
}

// hasIdentifier reports whether a copy of the schema would declare a name twice.
func hasIdentifier(schema *jsontree.Value) bool {
	return schemadoc.HasKeyword(schema, "$id", "$anchor", "$dynamicAnchor")
}

// modernTuples converts draft-07's list in items, which 2020-12 does not allow.
func modernTuples(d *document) {
	if !schemadoc.AnyNode(d.root, func(n *Node) bool { return n.Schema.Get("items").Kind() == jsontree.Array }) {
		return
	}
	// The conversion renames these keywords, which would break a reference through them.
	d.hoist(func(ref string) bool {
		return strings.Contains(ref, "/items") || strings.Contains(ref, "/additionalItems")
	})
	schemadoc.Walk(d.root, func(n *Node) { schemadoc.ConvertTuple(n.Schema) })
}

// tuplesToLists removes prefixItems, and describes the order of the elements instead. It runs after
// the tuple rule, which has made items accept every position.
func tuplesToLists(n *Node) {
	var names []string
	for _, position := range n.Schema.Get("prefixItems").Items() {
		names = append(names, label(position))
	}
	if len(names) > 0 {
		if most, bounded := n.Schema.Get("maxItems").Int(); !bounded || most > len(names) {
			names = append(names, restLabel(n.Schema))
		}
		note(n.Schema, "elements in order: "+strings.Join(names, "; "))
	}
	n.Schema.Delete("prefixItems")
}

// restLabel describes the elements that may follow a tuple's positions. The tuple rule has added their
// schema to the anyOf in items, unless it equals one of the positions.
func restLabel(tuple *jsontree.Value) string {
	items, positions := tuple.Get("items"), schemadoc.Distinct(tuple.Get("prefixItems").Items())
	isPosition := func(schema *jsontree.Value) bool {
		return slices.ContainsFunc(positions, func(p *jsontree.Value) bool {
			return schemadoc.Canonical(p) == schemadoc.Canonical(schema)
		})
	}
	if branches := items.Get("anyOf").Items(); items != nil && !IsAny(items) && !isPosition(items) {
		others := slices.DeleteFunc(slices.Clone(branches), isPosition)
		if len(others) == 0 {
			return "then more"
		}
		items = union(others)
	}
	return "then more, each " + label(items)
}

// label names a schema briefly, by its types and description.
func label(schema *jsontree.Value) string {
	text := "any value"
	if names, known := typesWithin(nil, schema); known && !IsAny(schema) {
		text = strings.Join(names, " or ")
	}
	if description := schema.Get("description").Text(); description != "" {
		text += " - " + strings.TrimSuffix(description, ".")
	}
	return text
}

// typesWithin appends a schema's types to names. If it has none, it appends those of its anyOf
// branches, at any depth. known is false if some branch has no type.
func typesWithin(names []string, schema *jsontree.Value) (all []string, known bool) {
	own, branches := schemadoc.Types(schema), schema.Get("anyOf").Items()
	for _, name := range own {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(own) > 0 {
		return names, true
	}
	for _, branch := range branches {
		if names, known = typesWithin(names, branch); !known {
			break
		}
	}
	return names, known
}
