package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/model"
)

const protojsonPath = "google.golang.org/protobuf/encoding/protojson"

// markProtoField adds what only a message's field has to its row in the table of fields.
func (g *generator) markProtoField(row *fields, field *model.Field) {
	if field.Proto != nil {
		g.needsV2()
		row.text("Alias", field.Proto.Alias)
		row.text("Oneof", field.Proto.Oneof)
	}
}

// decodeProtoField returns the statements that decode a field of the message at v.
func (g *generator) decodeProtoField(field *model.Field, v place) []jen.Code {
	switch access := field.Proto; {
	case access.Wrapper != nil:
		create, at := g.newWrapper(field, v)
		return append(create, g.decode(field.Type, g.local("d"), at))
	case access.Set != "":
		return []jen.Code{
			jen.Var().Add(g.local("value"), g.goType(field.Type.Go)),
			g.decode(field.Type, g.local("d"), variable(g.local("value"))),
			v.operand().Dot(access.Set).Call(g.local("value")),
		}
	}
	return []jen.Code{g.decode(field.Type, g.local("d"), g.reach(v, field.Path))}
}

// newWrapper returns the statements that choose a member of a oneof, and the place of that member's value.
func (g *generator) newWrapper(field *model.Field, v place) ([]jen.Code, place) {
	wrapper := g.counted(pointerTo(g.predeclared("new").Call(g.goType(field.Proto.Wrapper))))
	return []jen.Code{
		g.local("variant").Op(":=").Add(wrapper.address()),
		v.field(field.Path[0].Name).value().Op("=").Add(g.local("variant")),
	}, pointerTo(g.local("variant")).field(field.Path[1].Name)
}

// ifChosen starts an if statement whose block runs if a member of a oneof is
// the chosen one. It also returns the place of that member's value.
func (g *generator) ifChosen(field *model.Field, v place) (*jen.Statement, place) {
	wrapper := v.field(field.Path[0].Name).operand().Assert(jen.Op("*").Add(g.goType(field.Proto.Wrapper)))
	variant := variable(g.local("variant"))
	assertion := jen.List(variant.value(), jen.Id("_")).Op(":=").Add(wrapper)
	return jen.If(assertion, g.notNil(variant)), variant.field(field.Path[1].Name)
}

// encodeProtoField returns the statement that writes a field of the message at v, if it is set.
func (g *generator) encodeProtoField(field *model.Field, v place) *jen.Statement {
	access, t := field.Proto, field.Type
	key := func() *jen.Statement { return g.local("e").Dot("Key").Call(stringLiteral(field.Name)) }
	if access.Wrapper != nil {
		chosen, at := g.ifChosen(field, v)
		return chosen.Block(g.encode(t, key(), at))
	}
	at, load := variable(g.local("value")), jen.Null()
	if access.Get != "" {
		load = g.local("value").Op(":=").Add(v.operand()).Dot(access.Get).Call()
	} else {
		at, _ = g.follow(v, field.Path)
	}

	var isSet *jen.Statement
	switch {
	case access.Has != "":
		isSet = v.operand().Dot(access.Has).Call()
	case field.Required && access.Unset != model.ZeroNil: // the zero value must be written too
		return jen.Block(load, g.encode(t, key(), at))
	case t.Kind == model.Float:
		isSet = g.wire("IsProtoFloatSet").Call(at.value())
	default:
		isSet = g.notZero(model.ZeroTest{How: access.Unset}, t.Kind, at)
	}
	if t.Kind == model.Pointer {
		t, at = t.Elem, behind(t, at)
	}
	statement := jen.If(load, isSet).Block(g.encode(t, key(), at))
	if field.Required {
		statement.Else().Block(key().Dot("Refuse").Call(jen.Lit("is required, but is not set")))
	}
	return statement
}

// protoValue returns the call that decodes or encodes a value of the kind Proto.
func (g *generator) protoValue(dir direction, t *model.Type, coder *jen.Statement, at place) *jen.Statement {
	g.needsV2()
	switch known := t.WellKnown; {
	case known == nil:
		return g.leaf(dir, t).Call(coder, at.address())
	case known.Registry:
		return g.leaf(dir, t).Call(coder, g.protojsonCall(dir, at))
	case known.Cases != nil:
		return g.ownCodec(dir, t).Call(coder, at.address())
	}
	parts := mapped(t.WellKnown.Parts, func(name string) *jen.Statement { return at.field(name).address() })
	return g.leaf(dir, t).Call(append([]jen.Code{coder}, parts...)...)
}

// protojsonCall returns a function literal that has protojson read or write the message at a place.
func (g *generator) protojsonCall(dir direction, at place) *jen.Statement {
	text, failure := jen.Index().Add(g.predeclared("byte")), g.predeclared("error")
	if dir == decoding {
		return jen.Func().Params(g.local("value").Add(text)).Add(failure).
			Block(jen.Return(g.library(protojsonPath, "Unmarshal").Call(g.local("value"), at.address())))
	}
	return jen.Func().Params().Params(text, failure).Block(jen.Return(g.library(protojsonPath, "Marshal").Call(at.address())))
}

// protoCases returns the body of the codec of google.protobuf.Value, in which the kind of JSON chooses a member of the oneof.
func (g *generator) protoCases(dir direction, members []*model.Field, v place) []jen.Code {
	g.needsV2()
	if dir == encoding {
		statements := mapped(members, func(member *model.Field) *jen.Statement {
			chosen, at := g.ifChosen(member, v)
			return chosen.Block(jen.Return(g.encode(member.Type, g.local("e"), at)))
		})
		return append(statements, jen.Return(g.local("e").Dot("Refuse").Call(jen.Lit("expected a Value whose kind is set"))))
	}
	label := func(member *model.Field) *jen.Statement { return jen.Lit(member.Name) }
	cases := mapped(members, func(member *model.Field) *jen.Statement {
		create, at := g.newWrapper(member, v)
		return jen.Case(label(member)).Block(append(create, jen.Return(g.decode(member.Type, g.local("d"), at)))...)
	})
	return []jen.Code{
		jen.Switch(g.local("d").Dot("Kind").Call(mapped(members, label)...)).Block(cases...),
		jen.Return(g.wire("Value").Values()),
	}
}
