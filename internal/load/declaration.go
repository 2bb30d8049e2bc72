package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
)

// Declaration is the syntax of a function, type, constant or struct field.
type Declaration struct {
	Name    *ast.Ident
	Node    ast.Node // *ast.FuncDecl, *ast.TypeSpec, *ast.ValueSpec or *ast.Field
	Doc     *ast.CommentGroup
	Comment *ast.CommentGroup // at the end of the line
	File    *File
}

// declarationKey is as much of a position as export data keeps under -trimpath and cgo.
type declarationKey struct {
	file string // base name
	line int
	name string
}

func (p *Program) keyAt(pos token.Pos, name string) declarationKey {
	at := p.fset.Position(pos)
	return declarationKey{filepath.Base(at.Filename), at.Line, name}
}

// Declaration finds the syntax of obj, and parses only the file that holds it.
// It returns nil for the standard library, whose comments are not meant for models.
func (p *Program) Declaration(obj types.Object) *Declaration {
	pkg := p.Package(obj)
	if pkg == nil || pkg.Standard() {
		return nil
	}
	key := p.keyAt(obj.Pos(), obj.Name())
	paths := pkg.goFiles
	// A //line comment may name a file that is not there, and then any file may hold obj.
	if i, found := slices.BinarySearch(paths, filepath.Join(pkg.Dir, key.file)); found {
		paths = paths[i : i+1]
	}
	for _, file := range pkg.parseAll(paths, nil) {
		found := file.index()[key]
		if i := slices.IndexFunc(found, func(d *Declaration) bool { return d.Name.Pos() == obj.Pos() }); i >= 0 {
			return found[i]
		}
		if len(found) > 0 {
			return found[0]
		}
	}
	return nil
}

func (f *File) index() map[declarationKey][]*Declaration {
	if f.declarations == nil {
		f.declarations = map[declarationKey][]*Declaration{}
		for _, d := range f.Declarations() {
			key := f.Package.program.keyAt(d.Name.Pos(), d.Name.Name)
			f.declarations[key] = append(f.declarations[key], d)
		}
	}
	return f.declarations
}

// Declarations lists what the file declares outside function bodies, in source
// order. A struct's fields follow the declaration that holds it.
func (f *File) Declarations() []*Declaration {
	var all []*Declaration
	add := func(node ast.Node, doc, comment *ast.CommentGroup, names ...*ast.Ident) {
		for _, name := range names {
			all = append(all, &Declaration{Name: name, Node: node, Doc: doc, Comment: comment, File: f})
		}
	}
	var outer *ast.CommentGroup // of a declaration with no parentheses
	docOf := func(own *ast.CommentGroup) *ast.CommentGroup {
		if own != nil {
			return own
		}
		return outer
	}
	ast.Inspect(f.Syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.FuncDecl:
			add(node, node.Doc, nil, node.Name)
		case *ast.GenDecl:
			if outer = nil; !node.Lparen.IsValid() {
				outer = node.Doc
			}
		case *ast.TypeSpec:
			add(node, docOf(node.Doc), node.Comment, node.Name)
		case *ast.ValueSpec:
			add(node, docOf(node.Doc), node.Comment, node.Names...)
		case *ast.StructType:
			for _, field := range node.Fields.List {
				add(field, field.Doc, field.Comment, field.Names...)
				if name := BaseName(field.Type); len(field.Names) == 0 && name != nil {
					add(field, field.Doc, field.Comment, name)
				}
			}
		}
		return true
	})
	return all
}

// BaseName returns the type name in an embedded field or a receiver, or nil.
func BaseName(expr ast.Expr) *ast.Ident {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return expr
	case *ast.StarExpr:
		return BaseName(expr.X)
	case *ast.SelectorExpr:
		return expr.Sel
	case *ast.IndexExpr:
		return BaseName(expr.X)
	case *ast.IndexListExpr:
		return BaseName(expr.X)
	}
	return nil
}
