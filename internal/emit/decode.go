package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/schema"
)

// decodeBody returns the statements that decode a struct, a tuple or a union.
func (g *generator) decodeBody(t *model.Type, v place) []jen.Code {
	var body []jen.Code
	var value *jen.Statement
	switch t.Kind {
	case model.Union:
		return g.decodeUnion(t.Body, v)
	case model.Tuple:
		body, value = g.decodeTuple(t.Body, v), g.local("t").Dot("Value").Call()
	default:
		body, value = g.decodeStruct(t, v), g.local("o").Dot("Value").Call()
	}
	value = g.checked(value, schema.Constraints(t))
	if len(t.Body.Embedded) > 0 {
		body = append(body, g.local("value").Op(":=").Add(value))
		for _, path := range t.Body.Embedded {
			body = append(body, g.validateEmbedded(v, path))
		}
		value = g.local("value")
	}
	return append(body, jen.Return(g.validated(decoding, t, value, v)))
}

func (g *generator) validateEmbedded(v place, path []model.Step) *jen.Statement {
	embedded, reachable := g.follow(v, path)
	if len(path) > 0 && path[len(path)-1].Pointer {
		embedded = pointerTo(embedded.code)
	}
	return onlyIf(reachable, g.local("value").Op("=").Add(g.local("value")).Dot("Validate").Call(embedded.address()))
}

// reach returns a field, allocating the embedded pointers on the way.
func (g *generator) reach(v place, path []model.Step) place {
	for i, step := range path {
		v = v.field(step.Name)
		if step.Pointer && i < len(path)-1 {
			v = g.allocated(v)
		}
	}
	return v
}

func (g *generator) decodeStruct(t *model.Type, v place) []jen.Code {
	start := "Object"
	if t.Keywords.Closed {
		start = "ClosedObject"
	}
	var table jen.Code
	if len(t.Body.Fields) == 0 {
		table = g.predeclared("nil")
	} else {
		table = g.fieldTable(t)
	}
	cases := mapped(t.Body.Fields, func(field *model.Field) *jen.Statement {
		if field.Proto != nil {
			return jen.Case(stringLiteral(field.Name)).Block(g.decodeProtoField(field, holderOf(field, v))...)
		}
		decode := g.runField(decoding, field, field.Type, g.local("d"), g.reach(holderOf(field, v), field.Path))
		return jen.Case(stringLiteral(field.Name)).Block(decode)
	})
	if extra := t.Body.Extra; extra != nil {
		start, cases = "ExtensibleObject", append(cases, jen.Default().Block(g.decodeExtra(extra, holderOf(extra, v))))
	}
	loop := g.local("o").Dot("Next").Call()
	if len(cases) > 0 {
		loop = jen.For(loop).Block(jen.Switch(g.local("o").Dot("Key")).Block(cases...))
	}
	return []jen.Code{g.local("o").Op(":=").Add(g.local("d")).Dot(start).Call(table), loop}
}

func (g *generator) fieldTable(t *model.Type) *jen.Statement {
	name := g.global("mcpFieldsOf" + g.codecLabel(t))
	g.declareLater(func() {
		rows := mapped(t.Body.Fields, func(field *model.Field) *jen.Statement {
			var row fields
			row.add("Name", stringLiteral(field.Name))
			g.flag(&row, "Required", field.Required)
			g.flag(&row, "Null", field.Type.TakesNull())
			row.text("Default", field.Default().String())
			g.markPlaceholders(&row, field)
			g.markProtoField(&row, field)
			return jen.Values(row...)
		})
		g.declare(jen.Var().Id(name).Op("=").Index().Add(g.wire("Field")).Add(onLines(rows...)))
	})
	return jen.Id(name)
}

func (g *generator) decodeTuple(body *model.Body, v place) []jen.Code {
	fixed, rest := body.Positions()
	least, most := body.Length()
	arguments := []jen.Code{jen.Lit(least), jen.Lit(most)}
	if slices.ContainsFunc(fixed, func(field *model.Field) bool { return field.Default() != nil }) {
		for _, field := range fixed {
			arguments = append(arguments, jsonLiteral(field.Default()))
		}
	}
	var cases []jen.Code
	for i, field := range fixed {
		decode := g.runField(decoding, field, field.Type, g.local("d"), g.reach(v, field.Path))
		if field.Type.Kind == model.Pointer {
			decode = jen.If(jen.Op("!").Add(g.local("d")).Dot("Null").Call()).Block(decode)
		}
		cases = append(cases, jen.Case(jen.Lit(i)).Block(decode))
	}
	if rest != nil {
		next := pointerTo(g.wire("Append").Call(g.reach(v, rest.Path).address()))
		decode := g.codecValue(decoding, rest.Type.Elem).Call(g.local("d"), g.counted(next).address())
		cases = append(cases, jen.Default().Block(decode))
	}
	return []jen.Code{
		g.local("t").Op(":=").Add(g.local("d")).Dot("Tuple").Call(arguments...),
		jen.For(g.local("t").Dot("Next").Call()).Block(jen.Switch(g.local("t").Dot("Index")).Block(cases...)),
	}
}

func (g *generator) decodeUnion(body *model.Body, v place) []jen.Code {
	method, arguments := "Kind", []jen.Code{}
	label := func(variant model.Variant) *jen.Statement { return jen.Lit(variant.Type.JSONKind().String()) }
	if body.Discriminator != "" {
		method, arguments = "Variant", []jen.Code{stringLiteral(body.Discriminator)}
		label = func(variant model.Variant) *jen.Statement { return stringLiteral(variant.Name) }
	}
	cases := mapped(body.Variants, func(variant model.Variant) *jen.Statement {
		decoded := variable(g.local("variant"))
		stored := decoded.value()
		if variant.Pointer {
			stored = decoded.address()
		}
		return jen.Case(label(variant)).Block(
			jen.Var().Add(g.local("variant")).Add(g.goType(variant.Type.Go)),
			g.local("value").Op(":=").Add(g.decode(variant.Type, g.local("d"), g.counted(decoded))),
			v.value().Op("=").Add(stored),
			jen.Return(g.local("value")),
		)
	})
	return []jen.Code{
		jen.Switch(g.local("d").Dot(method).Call(append(arguments, mapped(body.Variants, label)...)...)).Block(cases...),
		jen.Return(g.wire("Value").Values()),
	}
}
