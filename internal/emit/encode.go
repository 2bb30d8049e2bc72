package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/schema"
)

// encodeBody returns the statements that encode a struct, a tuple or a union.
func (g *generator) encodeBody(t *model.Type, v place) []jen.Code {
	container, members := "Object", g.encodeFields
	switch t.Kind {
	case model.Union:
		return g.encodeUnion(t.Body, v)
	case model.Tuple:
		container, members = "Array", g.encodePositions
	default:
	}
	body := []jen.Code{jen.If(jen.Op("!").Add(g.local("e")).Dot(container).Call()).Block(jen.Return(g.wire("Value").Values()))}
	body = append(body, members(t.Body, v)...)
	if t.Body.Extra != nil {
		body = append(body, g.ifWanted(t.Body.Extra, g.encodeExtra(t.Body, v)))
	}
	return append(body, jen.Return(g.checked(g.local("e").Dot("End"+container).Call(), schema.Constraints(t))))
}

func (g *generator) encodeFields(body *model.Body, v place) []jen.Code {
	write := func(field *model.Field) *jen.Statement {
		if field.Proto != nil {
			return g.encodeProtoField(field, v)
		}
		at, conditions := g.follow(v, field.Path)
		conditions = append(conditions, g.isWritten(field, at)...)
		t := field.Written()
		if t != field.Type {
			at = behind(field.Type, at)
		}
		return onlyIf(conditions, g.encodeField(field, t, g.local("e").Dot("Key").Call(stringLiteral(field.Name)), at))
	}
	return mapped(body.Fields, func(field *model.Field) *jen.Statement { return g.ifWanted(field, write(field)) })
}

// encodeField writes a field whose value, of type t, is at a place.
func (g *generator) encodeField(field *model.Field, t *model.Type, e *jen.Statement, at place) *jen.Statement {
	// A function literal would have to name the type behind the pointer.
	if t.Kind == model.Pointer && (field.Quoted || t.Held().Go.Hidden) {
		return jen.If(at.value().Op("==").Add(g.predeclared("nil"))).Block(jen.Add(e).Dot("Null").Call()).
			Else().Block(g.encodeField(field, t.Elem, e, behind(t, at)))
	}
	return g.runField(encoding, field, t, e, at)
}

// behind returns what the pointer at a place, known not to be nil, points to.
func behind(pointer *model.Type, at place) place {
	if at.isPointer || pointer.Go.Kind == model.GoNamed {
		return variable(jen.Parens(jen.Op("*").Add(at.value())))
	}
	return pointerTo(at.value())
}

// follow returns the end of a path, and the conditions under which it can be reached.
func (g *generator) follow(v place, path []model.Step) (end place, conditions []jen.Code) {
	for _, step := range path {
		v = v.field(step.Name)
		if step.Pointer {
			conditions = append(conditions, g.notNil(v))
		}
	}
	return v, conditions
}

func (g *generator) notNil(at place) *jen.Statement {
	return at.value().Op("!=").Add(g.predeclared("nil"))
}

// isWritten returns the conditions under which a result has the field.
func (g *generator) isWritten(field *model.Field, at place) []jen.Code {
	conditions := mapped(field.Omit, func(test model.ZeroTest) *jen.Statement { return g.notZero(test, field.Type.Kind, at) })
	switch {
	case field.Required || len(conditions) > 0:
	case field.Type.Kind == model.Nullable:
		conditions = append(conditions, g.notZero(model.ZeroTest{How: model.ZeroMethod}, model.Nullable, at))
	case field.Type.Kind == model.Union:
		conditions = append(conditions, g.notNil(at))
	}
	return conditions
}

func (g *generator) notZero(test model.ZeroTest, kind model.Kind, at place) *jen.Statement {
	byMethod := jen.Op("!").Add(at.operand()).Dot("IsZero").Call()
	switch test.How {
	case model.ZeroNil:
		return g.notNil(at)
	case model.ZeroLen:
		return g.predeclared("len").Call(at.value()).Op(">").Lit(0)
	case model.ZeroMethod:
		return byMethod
	case model.ZeroNilMethod:
		return g.notNil(at).Op("&&").Add(byMethod)
	case model.ZeroReflect:
		return jen.Op("!").Add(g.library(clientPath, "IsZero")).Call(at.address())
	case model.ZeroFields:
		return jen.Parens(joined("||", mapped(test.Fields, func(inner model.ZeroTest) *jen.Statement {
			return g.notZero(inner, model.Invalid, at.field(inner.Name))
		})))
	default:
	}
	switch kind {
	case model.Bool:
		return at.value()
	case model.Int, model.Uint, model.Float, model.Duration:
		return at.value().Op("!=").Lit(0)
	case model.String, model.Number:
		return at.value().Op("!=").Lit("")
	default:
		return jen.Op("!").Add(g.wire("IsZero")).Call(at.address())
	}
}

func joined(operator string, operands []jen.Code) *jen.Statement {
	if len(operands) == 0 {
		return jen.Lit(operator == "&&")
	}
	code := jen.Add(operands[0])
	for _, operand := range operands[1:] {
		code.Op(operator).Add(operand)
	}
	return code
}

func onlyIf(conditions []jen.Code, statement *jen.Statement) *jen.Statement {
	if len(conditions) == 0 {
		return statement
	}
	return jen.If(joined("&&", conditions)).Block(statement)
}

// encodePositions works backwards, because an empty position is left out only if all later ones are.
func (g *generator) encodePositions(body *model.Body, v place) []jen.Code {
	fixed, rest := body.Positions()
	var statements, laterIsWritten []jen.Code
	if rest != nil {
		at, _ := g.follow(v, rest.Path)
		laterIsWritten = append(laterIsWritten, g.notZero(model.ZeroTest{How: model.ZeroLen}, model.Slice, at))
		encode := g.codecValue(encoding, rest.Type.Elem)
		statements = append(statements, g.wire("EncodeItems").Call(g.local("e"), at.value(), encode))
	}
	always := false
	for i := len(fixed) - 1; i >= 0; i-- {
		at, _ := g.follow(v, fixed[i].Path)
		statement := g.encodeField(fixed[i], fixed[i].Type, g.local("e").Dot("Item").Call(), at)
		conditions := g.isWritten(fixed[i], at)
		always = always || len(conditions) == 0
		if !always {
			laterIsWritten = append([]jen.Code{joined("&&", conditions)}, laterIsWritten...)
			statement = jen.If(joined("||", laterIsWritten)).Block(statement)
		}
		statements = append(statements, statement)
	}
	slices.Reverse(statements)
	return statements
}

func (g *generator) encodeUnion(body *model.Body, v place) []jen.Code {
	var cases []jen.Code
	held := variable(g.local("variant"))
	for _, variant := range body.Variants {
		e := g.local("e")
		if body.Discriminator != "" {
			e.Dot("Variant").Call(stringLiteral(body.Discriminator), stringLiteral(variant.Name))
		}
		if !variant.Pointer {
			cases = append(cases, jen.Case(g.goType(variant.Type.Go)).Block(jen.Return(g.encode(variant.Type, e, held))))
		}
		cases = append(cases, jen.Case(jen.Op("*").Add(g.goType(variant.Type.Go))).Block(
			jen.Return(g.wire("EncodeNonNil").Call(e, held.address(), g.codecValue(encoding, variant.Type))),
		))
	}
	return []jen.Code{
		jen.Switch(g.local("variant").Op(":=").Parens(v.value()).Assert(jen.Type())).Block(cases...),
		jen.Return(g.local("e").Dot("Refuse").Call(jen.Lit("expected one of the union's variants, got nil or another type"))),
	}
}
