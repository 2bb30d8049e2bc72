package parse

import (
	"go/types"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/model"
)

var channelKeywords = map[types.ChanDir]string{types.SendRecv: "chan", types.RecvOnly: "<-chan", types.SendOnly: "chan<-"}

// goType returns the type expression by which the generated file refers to t.
func (p *parser) goType(t types.Type) *model.GoType {
	g := &model.GoType{}
	part := func(t types.Type) *model.GoType {
		written := p.goType(t)
		g.Hidden = g.Hidden || written.Hidden
		return written
	}
	parts := func(tuple *types.Tuple) (written []*model.GoType) {
		for v := range tuple.Variables() {
			written = append(written, part(v.Type()))
		}
		return written
	}
	switch t := t.(type) {
	case *types.Alias:
		return p.aliasGoType(t)
	case *types.Named:
		return p.namedGoType(t.Obj(), t.TypeArgs())
	case *types.Basic:
		g.Name, g.Hidden = t.Name(), t.Kind() == types.Invalid
		if t.Kind() == types.UnsafePointer {
			g.Package, g.PackageName = "unsafe", "unsafe"
		}
	case *types.Pointer:
		g.Kind, g.Elem = model.GoPointer, part(t.Elem())
	case *types.Slice:
		g.Kind, g.Elem = model.GoSlice, part(t.Elem())
	case *types.Array:
		g.Hidden = t.Len() < 0
		g.Kind, g.Len, g.Elem = model.GoArray, int(t.Len()), part(t.Elem())
	case *types.Map:
		g.Kind, g.Key, g.Elem = model.GoMap, part(t.Key()), part(t.Elem())
	case *types.Chan:
		g.Kind, g.Elem = model.GoChan, part(t.Elem())
		g.Name = channelKeywords[t.Dir()]
	case *types.Signature:
		g.Kind, g.Params, g.Results, g.Variadic = model.GoFunc, parts(t.Params()), parts(t.Results()), t.Variadic()
	case *types.Struct:
		return p.structGoType(t)
	case *types.Interface:
		return p.interfaceGoType(t)
	default:
		g.Name, g.Hidden = t.String(), true
	}
	return g
}

// aliasGoType returns the type that an alias stands for, as the model does. It
// keeps the alias's own name in three cases: the other type cannot be named, it
// differs between builds, or it is a struct literal, which may be of any size.
func (p *parser) aliasGoType(t *types.Alias) *model.GoType {
	if g := p.aliases[t]; g != nil {
		return g
	}
	g, name := p.goType(t.Rhs()), p.namedGoType(t.Obj(), t.TypeArgs())
	if g.Hidden && !isBroken(t) || (g.Kind == model.GoStruct || p.aliasVaries(t)) && !name.Hidden {
		g = name
	}
	p.aliases[t] = g
	return g
}

func (p *parser) namedGoType(obj *types.TypeName, args *types.TypeList) *model.GoType {
	g := &model.GoType{Name: obj.Name()}
	if pkg := obj.Pkg(); pkg != nil {
		g.Package, g.PackageName, g.Hidden = pkg.Path(), pkg.Name(), !p.canName(obj)
	}
	for arg := range args.Types() {
		written := p.goType(arg)
		g.Args, g.Hidden = append(g.Args, written), g.Hidden || written.Hidden
	}
	return g
}

func (p *parser) structGoType(t *types.Struct) *model.GoType {
	g := &model.GoType{Kind: model.GoStruct}
	for i := range t.NumFields() {
		v := t.Field(i)
		field := model.GoField{Name: v.Name(), Type: p.goType(v.Type()), Tag: t.Tag(i)}
		if v.Embedded() {
			field.Name, field.Type = "", p.embeddedGoType(v)
		}
		g.Fields, g.Hidden = append(g.Fields, field), g.Hidden || field.Type.Hidden || !p.canSelect(v)
	}
	return g
}

// embeddedGoType keeps an alias, whose name is the name of the field.
func (p *parser) embeddedGoType(v *types.Var) *model.GoType {
	switch t := v.Type().(type) {
	case *types.Alias:
		return p.namedGoType(t.Obj(), t.TypeArgs())
	case *types.Pointer:
		if alias, ok := t.Elem().(*types.Alias); ok {
			elem := p.namedGoType(alias.Obj(), alias.TypeArgs())
			return &model.GoType{Kind: model.GoPointer, Elem: elem, Hidden: elem.Hidden}
		}
	}
	return p.goType(v.Type())
}

func (p *parser) interfaceGoType(t *types.Interface) *model.GoType {
	if t.Empty() {
		return &model.GoType{Name: "any"}
	}
	g := &model.GoType{Kind: model.GoIface}
	for embedded := range t.EmbeddedTypes() {
		written := p.goType(embedded)
		g.Fields, g.Hidden = append(g.Fields, model.GoField{Type: written}), g.Hidden || written.Hidden
	}
	for method := range t.ExplicitMethods() {
		written := p.goType(method.Type())
		g.Fields = append(g.Fields, model.GoField{Name: method.Name(), Type: written})
		g.Hidden = g.Hidden || written.Hidden || !p.canSelect(method)
	}
	return g
}

// shaped is goType for a struct. If this module declares it, the result has
// the Shape that generated code asserts.
func (p *parser) shaped(t types.Type) *model.GoType {
	g := new(*p.goType(t))
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || !p.inModule(p.program.Package(named.Obj())) || g.Hidden {
		return g
	}
	// Another build may declare the struct with other fields.
	if d := p.program.Declaration(named.Obj()); d != nil && !d.File.Conditional() && !p.lengthVaries(d) {
		if shape := p.goType(named.Underlying()); !shape.Hidden {
			g.Shape = shape
		}
	}
	return g
}

// canSelect reports whether generated code may write a selector for a field or method.
func (p *parser) canSelect(obj types.Object) bool { return obj.Exported() || p.owns(obj.Pkg()) }

// canName reports whether generated code may refer to a package-level object.
func (p *parser) canName(obj types.Object) bool {
	return p.owns(obj.Pkg()) || obj.Exported() && canImport(p.pkg.Path, obj.Pkg().Path())
}

// canImport applies Go's rule for internal packages.
func canImport(from, path string) bool {
	elements := strings.Split(path, "/")
	for i, element := range slices.Backward(elements) {
		if element == "internal" {
			return i > 0 && strings.HasPrefix(from+"/", strings.Join(elements[:i], "/")+"/")
		}
	}
	return elements[0] != "vendor"
}
