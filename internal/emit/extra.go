package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/model"
)

// decodeExtra returns the statement that stores an unknown key of the struct at v in its Extra field.
func (g *generator) decodeExtra(extra *model.Field, v place) *jen.Statement {
	g.needsV2()
	at, key := g.reach(v, extra.Path).address(), g.local("o").Dot("Key")
	if extra.Type.Kind == model.Raw {
		return g.wire("DecodeExtraRaw").Call(g.local("d"), at, key)
	}
	return g.wire("DecodeExtra").Call(g.local("d"), at, key, g.codecValue(decoding, extra.Type.Elem))
}

// encodeExtra returns the statement that writes the keys in the Extra field of the struct at v.
func (g *generator) encodeExtra(body *model.Body, v place) *jen.Statement {
	g.needsV2()
	at, conditions := g.follow(v, body.Extra.Path)
	function, arguments := "EncodeExtraRaw", []jen.Code{g.local("e"), at.address()}
	if t := body.Extra.Type; t.Kind == model.Map {
		function, arguments = "EncodeExtra", append(arguments, g.codecValue(encoding, t.Elem))
	}
	for _, field := range body.Fields {
		arguments = append(arguments, stringLiteral(field.Name))
	}
	return onlyIf(conditions, g.wire(function).Call(arguments...))
}
