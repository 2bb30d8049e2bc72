package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/model"
)

// converted returns the call that decodes or encodes a Mapped type as its Elem.
func (g *generator) converted(dir direction, t *model.Type, coder *jen.Statement, at place) *jen.Statement {
	if t.Conversion.Field != "" {
		return g.run(dir, t.Elem, coder, at.field(t.Conversion.Field))
	}
	g.needsV2()
	convert := g.encodeAdapter
	if dir == decoding {
		convert = g.decodeAdapter
	}
	return g.wire(string(dir)+"Converted").Call(coder, at.address(), g.codecValue(dir, t.Elem), convert(t))
}

// encodeAdapter wraps the encode= function in the signature that wire.EncodeConverted takes.
func (g *generator) encodeAdapter(t *model.Type) *jen.Statement {
	f, v := t.Conversion.Encode, pointerTo(g.local("v"))
	var results *jen.Statement
	switch {
	case f.Method != "":
		results = v.operand().Dot(f.Method).Call()
	case f.Pointer:
		results = g.goType(f.Name).Call(v.address())
	default:
		results = g.goType(f.Name).Call(v.value())
	}
	if !f.Error {
		results = jen.List(results, g.predeclared("nil"))
	}
	return jen.Func().Params(g.local("v").Op("*").Add(g.goType(t.Go))).
		Params(g.goType(t.Elem.Go), g.predeclared("error")).
		Block(jen.Return(results))
}

// decodeAdapter wraps the decode= function in the signature that wire.DecodeConverted takes.
func (g *generator) decodeAdapter(t *model.Type) *jen.Statement {
	f, v := t.Conversion.Decode, pointerTo(g.local("v"))
	results, failure := jen.List(g.local("result")), g.predeclared("nil")
	if f.Error {
		results, failure = jen.List(g.local("result"), g.local("err")), g.local("err")
	}
	store := v.value().Op("=").Add(g.local("result"))
	if f.Pointer {
		result := variable(g.local("result"))
		store = jen.If(g.notNil(result)).Block(v.value().Op("=").Op("*").Add(result.value()))
	}
	return jen.Func().Params(g.local("v").Op("*").Add(g.goType(t.Go)), g.local("value").Add(g.goType(t.Elem.Go))).
		Add(g.predeclared("error")).
		Block(results.Op(":=").Add(g.goType(f.Name)).Call(g.local("value")), store, jen.Return(failure))
}
