package importer

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// sharedEnum is the most common enum among the properties that have one name.
type sharedEnum struct {
	values string // as JSON
	tools  int
	decl   *decl
}

// findSharedEnums returns, by property name, the enums that several tools have.
func findSharedEnums(tools []contract.Entry) map[string]*sharedEnum {
	type use struct{ property, values string }
	shared, counts := map[string]*sharedEnum{}, map[use]int{}
	for _, tool := range tools {
		counted := map[use]bool{}
		for _, key := range []string{"inputSchema", "outputSchema"} {
			schemadoc.Walk(tool.JSON.Get(key), func(n *schemadoc.Node) {
				values := valuesOf("string", n.Schema)
				u := use{n.Key, jsontree.NewArray(values...).String()}
				if n.Keyword != "properties" || len(values) < 2 || counted[u] {
					return
				}
				counted[u] = true
				counts[u]++
				if counts[u] > 1 && (shared[n.Key] == nil || counts[u] > shared[n.Key].tools) {
					shared[n.Key] = &sharedEnum{values: u.values, tools: counts[u]}
				}
			})
		}
	}
	return shared
}

// enum declares a string type with a constant for each value.
func (c *converter) enum(values []*jsontree.Value, keywords []string, at place) goType {
	var d *decl
	switch shared := c.enums[at.property]; {
	case shared == nil || at.unshared || shared.values != jsontree.NewArray(values...).String():
		d = c.declare(at)
	case shared.decl == nil:
		d = &decl{name: c.names.claim(exported(at.property, "X"), at.name)}
		shared.decl, c.common.decls = d, append(c.common.decls, d)
	default:
		d = shared.decl
	}
	if d.constants == nil {
		d.underlying = "string"
		for _, value := range values {
			d.constants = append(d.constants, constant{c.names.claim(d.name + constantSuffix(value.Text())), value.Text()})
		}
	}
	hasEmpty := slices.ContainsFunc(values, func(v *jsontree.Value) bool { return v.Text() == "" })
	return goType{expr: d.name, decl: d, zeroIsAbsent: !hasEmpty, keywords: keywords}
}
