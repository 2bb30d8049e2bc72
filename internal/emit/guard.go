package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/model"
)

// guard makes the file stop compiling when a struct of this module changes.
func (g *generator) guard(t *model.GoType) {
	for _, guarded := range append([]*model.GoType{t}, t.Embeds...) {
		if guarded.Shape == nil || guarded.Kind != model.GoNamed {
			continue
		}
		identity := g.goType(guarded).GoString()
		if g.guarded[identity] {
			continue
		}
		g.guarded[identity] = true
		name := g.global("mcpRegenerateFor" + g.label(guarded))
		g.declareIn(guardSection, name, func() {
			g.declare(
				jen.Type().Id(name).Types(jen.Id("_").Op("~").Add(g.goType(guarded.Shape))).Struct(),
				jen.Var().Id("_").Id(name).Types(g.goType(guarded)).Comment("// If this does not compile, run go generate."),
			)
		})
	}
}
