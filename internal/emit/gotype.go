package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/model"
)

// goType writes a type expression.
func (n *names) goType(t *model.GoType) *jen.Statement {
	switch t.Kind {
	case model.GoPointer:
		return jen.Op("*").Add(n.goType(t.Elem))
	case model.GoSlice:
		return jen.Index().Add(n.goType(t.Elem))
	case model.GoArray:
		return jen.Index(jen.Lit(t.Len)).Add(n.goType(t.Elem))
	case model.GoMap:
		return jen.Map(n.goType(t.Key)).Add(n.goType(t.Elem))
	case model.GoChan:
		if t.Elem.Kind == model.GoChan {
			return jen.Id(t.Name).Parens(n.goType(t.Elem))
		}
		return jen.Id(t.Name).Add(n.goType(t.Elem))
	case model.GoFunc:
		return jen.Func().Add(n.signature(t))
	case model.GoStruct:
		return jen.Struct(mapped(t.Fields, n.structField)...)
	case model.GoIface:
		return jen.Interface(mapped(t.Fields, n.method)...)
	default:
		return n.namedType(t)
	}
}

func (n *names) namedType(t *model.GoType) *jen.Statement {
	if t.Package == "" {
		return n.predeclared(t.Name)
	}
	name := n.qualified(t.Package, t.PackageName, t.Name)
	if len(t.Args) > 0 {
		name.Types(mapped(t.Args, n.goType)...)
	}
	return name
}

func (n *names) structField(field model.GoField) *jen.Statement {
	code := jen.Id(field.Name).Add(n.goType(field.Type))
	if field.Tag != "" {
		code.Add(stringLiteral(field.Tag))
	}
	return code
}

func (n *names) method(method model.GoField) *jen.Statement {
	if method.Name == "" {
		return n.goType(method.Type)
	}
	return jen.Id(method.Name).Add(n.signature(method.Type))
}

func (n *names) signature(t *model.GoType) *jen.Statement {
	params := mapped(t.Params, n.goType)
	if last := len(params) - 1; t.Variadic {
		params[last] = jen.Op("...").Add(n.goType(t.Params[last].Elem))
	}
	return jen.Params(params...).Params(mapped(t.Results, n.goType)...)
}
