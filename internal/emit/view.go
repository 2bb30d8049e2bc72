package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/model"
)

// declareView returns the statement that declares the variable view, which
// holds the arguments that a View adds, and points to the variable args.
func (g *generator) declareView(h *model.Handler) *jen.Statement {
	g.declareStruct(h.View.Args, h.View.ArgsBody)
	var own fields
	if h.Args != nil {
		own.add(model.ViewOwn, variable(g.local("args")).address())
	}
	return g.local("view").Op(":=").Add(g.goType(h.View.Args.Go)).Values(own...)
}

// withView returns the expression for an encoder, with the calls that tell it what to leave out.
func (g *generator) withView(encoder *jen.Statement, view *model.View) *jen.Statement {
	if view.Choices != nil {
		g.needsV2()
		chosen := []jen.Code{g.local("view").Dot(model.ViewFields)}
		encoder.Dot("Choose").Call(append(chosen, intLiterals(view.Defaults)...)...)
	}
	if view.Budget > 0 {
		g.needsV2()
		encoder.Dot("Budget").Call(jen.Lit(view.Budget))
	}
	if view.Paged {
		encoder.Dot("From").Call(g.local("view").Dot(model.ViewOffset))
	}
	return encoder
}

// ifWanted guards the statement that writes a field, if the argument "fields" can leave that field out.
func (g *generator) ifWanted(field *model.Field, write *jen.Statement) *jen.Statement {
	if field.Choices == nil {
		return write
	}
	return jen.If(g.local("e").Dot("Wants").Call(intLiterals(field.Choices)...)).Block(write)
}

// holderOf returns the struct that has a field: the one at v, or for a field of View.Args, the handler's own arguments.
func holderOf(field *model.Field, v place) place {
	if field.InOwnArgs {
		return pointerTo(v.field(model.ViewOwn).value())
	}
	return v
}

func intLiterals(numbers []int) []jen.Code {
	return mapped(numbers, func(n int) *jen.Statement { return jen.Lit(n) })
}
