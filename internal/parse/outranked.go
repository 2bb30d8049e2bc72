package parse

import (
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/model"
)

// excuseFields drops the diagnostics about the struct fields inside t, unless a
// handler or a form uses those fields. It is for a type that json= has outranked.
// The fields of a struct with only UnmarshalJSON are read in case it is a result,
// but their tags do not matter while it is only decoded by that method.
func (p *parser) excuseFields(t *model.Type) {
	if len(p.diags) == 0 {
		return
	}
	unused := p.fieldPositions(reachable(t))
	for _, roots := range p.roots() {
		for _, root := range roots {
			for pos := range p.fieldPositions(reachable(*root)) {
				delete(unused, pos)
			}
		}
	}
	p.diags = slices.DeleteFunc(p.diags, func(d diag.Diagnostic) bool { return unused[d.Position] })
}

// fieldPositions returns where the fields of the structs among nodes are declared.
// It includes the fields that are not properties, such as unexported ones.
func (p *parser) fieldPositions(nodes map[*model.Type]bool) map[diag.Position]bool {
	positions := map[diag.Position]bool{}
	for t := range nodes {
		if t.Kind != model.Struct && t.Kind != model.Tuple {
			continue
		}
		for v := range p.facts[t].typ.Underlying().(*types.Struct).Fields() {
			positions[p.position(v)] = true
		}
		for _, field := range t.Body.Fields { // for those of embedded structs
			positions[field.Pos] = true
		}
	}
	return positions
}
