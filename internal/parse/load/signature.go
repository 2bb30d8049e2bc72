package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
)

// interfaceMethods returns the methods that a type declares, if it is an interface.
func (f *File) interfaceMethods(spec *ast.TypeSpec) []*Declaration {
	body, ok := spec.Type.(*ast.InterfaceType)
	if !ok {
		return nil
	}
	var all []*Declaration
	for _, field := range body.Methods.List {
		if signature, ok := field.Type.(*ast.FuncType); ok && len(field.Names) == 1 {
			method := &Declaration{Name: field.Names[0], Node: field, Doc: field.Doc, Comment: field.Comment, Signature: signature}
			all = append(all, f.function(method)...)
		}
	}
	return all
}

// function returns d, followed by its named parameters and results. Those of a
// function with no comment are left out, since it cannot be a handler.
func (f *File) function(d *Declaration) []*Declaration {
	d.File = f
	if d.Doc == nil && d.Comment == nil {
		return []*Declaration{d}
	}
	return slices.Concat([]*Declaration{d}, f.params(d.Signature.Params), f.params(d.Signature.Results))
}

// params finds the comments above and beside each parameter, as go/parser does
// for struct fields only.
func (f *File) params(list *ast.FieldList) []*Declaration {
	if list == nil {
		return nil
	}
	line := func(pos token.Pos) int { return f.Package.program.Position(pos).Line }
	var all []*Declaration
	for i, field := range list.List {
		previous, next := list.Opening, list.Closing
		if i > 0 {
			previous = list.List[i-1].End()
		}
		if i+1 < len(list.List) {
			next = list.List[i+1].Pos()
		}
		var doc, comment *ast.CommentGroup
		for _, group := range f.commentsBetween(previous, field.Pos()) {
			if line(group.Pos()) > line(previous) && line(group.End()) == line(field.Pos())-1 {
				doc = group
			}
		}
		if after := f.commentsBetween(field.End(), next); len(after) > 0 && line(after[0].Pos()) == line(field.End()) {
			comment = after[0]
		}
		for _, name := range field.Names {
			all = append(all, &Declaration{Name: name, Node: field, Doc: doc, Comment: comment, File: f, Param: true})
		}
	}
	return all
}

func (f *File) commentsBetween(from, to token.Pos) []*ast.CommentGroup {
	firstAt := func(pos token.Pos) int {
		i, _ := slices.BinarySearchFunc(f.Syntax.Comments, pos, func(group *ast.CommentGroup, pos token.Pos) int {
			return cmp.Compare(group.Pos(), pos)
		})
		return i
	}
	return f.Syntax.Comments[firstAt(from):firstAt(max(from, to))]
}
