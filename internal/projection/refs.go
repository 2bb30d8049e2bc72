package projection

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

var definitionKeywords = []string{"$defs", "definitions"}

// inlineRefs replaces each reference with its target, unless the target leads into a cycle or the
// result would be too large. The remaining targets move to the root's definitions, where later rules
// cannot displace them. Unused definitions are removed.
func inlineRefs(d *document) {
	if !schemadoc.HasKeyword(d.root, "$ref", "$id", "$anchor", "$defs", "definitions") || schemadoc.NewResolver(d.root).Scoped {
		return
	}
	d.hoist(func(ref string) bool { return !namesDefinition(ref) })
	schemadoc.Walk(d.root, func(n *Node) { n.Schema.Delete("$anchor") })
	d.root.Delete("$id")

	trial := &document{root: d.root.Clone(), copyBudget: d.copyBudget}
	if trial.expand() {
		d.root, d.copyBudget = trial.root, trial.copyBudget
	}
	d.dropUnusedDefinitions()
}

// expand inlines the references, and reports whether that fitted in the copy budget.
func (d *document) expand() bool {
	refs := schemadoc.NewResolver(d.root)
	recursive := refs.Recursive()
	done := map[*jsontree.Value]bool{}
	var expand func(*jsontree.Value)
	expand = func(schema *jsontree.Value) {
		if done[schema] {
			return
		}
		done[schema] = true
		for _, child := range (&Node{Schema: schema}).Children() {
			if !child.IsDefinition() {
				expand(child.Schema)
			}
		}
		target := refs.Target(schema)
		if target == nil {
			return
		}
		expand(target)
		// Hosts look for type and properties in the root itself, so a reference there is inlined once,
		// even if it is recursive.
		if recursive[target] && (schema != d.root || target.Has("$ref")) {
			return
		}
		if target = d.copy(target); target != nil {
			schema.Delete("$ref")
			schemadoc.Conjoin(schema, target)
		}
	}
	expand(d.root)
	return d.copyBudget >= 0
}

func namesDefinition(ref string) bool {
	tokens := strings.Split(ref, "/")
	return len(tokens) == 3 && tokens[0] == "#" && slices.Contains(definitionKeywords, tokens[1])
}

// hoist copies the target of each chosen reference into $defs, and points the reference there.
// Rewriting the original can then not break the reference.
func (d *document) hoist(chosen func(ref string) bool) {
	refs := schemadoc.NewResolver(d.root)
	if refs.Scoped {
		return
	}
	definitions := slices.Clone(d.root.Get("$defs").Members())
	taken, names := schemadoc.ByKey(d.root.Get("$defs")), map[string]string{}
	var moved []*jsontree.Value
	for pending, serial := []*jsontree.Value{d.root}, 0; len(pending) > 0; pending = pending[1:] {
		schemadoc.Walk(pending[0], func(n *Node) {
			ref := n.Schema.Get("$ref").Text()
			if refs.Resolve(ref) == nil || namesDefinition(ref) || !chosen(ref) {
				return
			}
			if names[ref] == "" {
				target := d.copy(refs.Resolve(ref))
				if target == nil {
					return
				}
				schemadoc.Walk(target, func(n *Node) { n.Schema.Delete("$id", "$anchor", "$defs", "definitions") })
				for names[ref] == "" || taken[names[ref]] != nil {
					serial++
					names[ref] = "schema" + strconv.Itoa(serial)
				}
				definitions = append(definitions, jsontree.Member{Key: names[ref], Value: target})
				pending = append(pending, target)
			}
			moved = append(moved, n.Schema)
		})
	}
	for _, schema := range moved {
		schema.Set("$ref", jsontree.NewString("#/$defs/"+names[schema.Get("$ref").Text()]))
	}
	if len(moved) > 0 {
		d.root.Set("$defs", jsontree.NewObject(definitions...))
	}
}

func (d *document) dropUnusedDefinitions() {
	used := schemadoc.NewResolver(d.root).Reach(d.root)
	schemadoc.Walk(d.root, func(n *Node) {
		for _, keyword := range definitionKeywords {
			kept := slices.DeleteFunc(slices.Clone(n.Schema.Get(keyword).Members()), func(m jsontree.Member) bool {
				return !used[m.Value]
			})
			if len(kept) == 0 {
				n.Schema.Delete(keyword)
			} else {
				n.Schema.Set(keyword, jsontree.NewObject(kept...))
			}
		}
	})
}
