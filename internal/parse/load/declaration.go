package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
)

// Declaration is the syntax of a function, type, constant, struct field,
// interface method, parameter or result.
type Declaration struct {
	Name    *ast.Ident
	Node    ast.Node // *ast.FuncDecl, *ast.TypeSpec, *ast.ValueSpec or *ast.Field
	Doc     *ast.CommentGroup
	Comment *ast.CommentGroup // at the end of the line
	File    *File

	Signature *ast.FuncType // of a function or an interface method
	Param     bool          // Node is a parameter or a result
}

// declarationKey identifies a declaration by the parts of its position that export
// data keeps under -trimpath.
type declarationKey struct {
	file string // base name
	line int
	name string
}

func (p *Program) keyAt(pos token.Pos, name string) declarationKey {
	at := p.Position(pos)
	return declarationKey{filepath.Base(at.File), at.Line, name}
}

// Declaration finds the syntax of obj, and usually parses only the file that
// holds it. It returns nil for the standard library, whose comments are not
// meant for models.
func (p *Program) Declaration(obj types.Object) *Declaration {
	pkg := p.Package(obj)
	if pkg == nil || pkg.Standard() {
		return nil
	}
	d := pkg.declarationAt(obj)
	fromSource := pkg.source != nil && obj.Pkg() == pkg.source.Types
	if fromSource || d != nil && !d.File.cgo {
		return d
	}
	// Under cgo and //line comments, the positions in export data are not those of the file.
	if twin := pkg.twins()[p.keyAt(obj.Pos(), obj.Name())]; twin != nil {
		return pkg.declarationAt(twin)
	}
	return nil
}

func (pkg *Package) declarationAt(obj types.Object) *Declaration {
	key := pkg.program.keyAt(obj.Pos(), obj.Name())
	path := filepath.Join(pkg.Dir, key.file)
	if _, listed := slices.BinarySearch(pkg.goFiles, path); !listed {
		return nil
	}
	file := pkg.parse(path, nil)
	if file == nil {
		return nil
	}
	found := file.index()[key]
	if len(found) == 0 {
		return nil
	}
	return found[max(0, slices.IndexFunc(found, func(d *Declaration) bool { return d.Name.Pos() == obj.Pos() }))]
}

// twins maps each object in the package's export data to the same object in its
// source, by walking both side by side. A position that several share maps to nil.
func (pkg *Package) twins() map[declarationKey]types.Object {
	if pkg.twinsByKey != nil {
		return pkg.twinsByKey
	}
	pkg.twinsByKey = map[declarationKey]types.Object{}
	exported, err := pkg.Exported()
	if err != nil {
		return nil
	}
	for _, name := range exported.Scope().Names() {
		obj, twin := exported.Scope().Lookup(name), pkg.Source().Types.Scope().Lookup(name)
		if twin == nil {
			continue // generated
		}
		pkg.pair(obj, twin)
		if _, isType := obj.(*types.TypeName); !isType {
			continue
		}
		pkg.pairFields(obj.Type().Underlying(), twin.Type().Underlying())
		if named, ok := obj.Type().(*types.Named); ok {
			for method := range named.Methods() {
				if found, _, _ := types.LookupFieldOrMethod(twin.Type(), true, twin.Pkg(), method.Name()); found != nil {
					pkg.pair(method, found)
				}
			}
		}
	}
	return pkg.twinsByKey
}

func (pkg *Package) pair(obj, twin types.Object) {
	key := pkg.program.keyAt(obj.Pos(), obj.Name())
	if earlier, taken := pkg.twinsByKey[key]; taken && (earlier == nil || earlier.Pos() != twin.Pos()) {
		twin = nil
	}
	pkg.twinsByKey[key] = twin
}

func (pkg *Package) pairFields(t, twin types.Type) {
	type container interface{ Elem() types.Type }
	switch t := t.(type) {
	case container:
		if twin, ok := twin.(container); ok {
			pkg.pairFields(t.Elem(), twin.Elem())
		}
	case *types.Named:
		if twin, ok := twin.(*types.Named); ok {
			for i := range min(t.TypeArgs().Len(), twin.TypeArgs().Len()) {
				pkg.pairFields(t.TypeArgs().At(i), twin.TypeArgs().At(i))
			}
		}
	case *types.Struct:
		if twin, ok := twin.(*types.Struct); ok {
			for i := range min(t.NumFields(), twin.NumFields()) {
				pkg.pair(t.Field(i), twin.Field(i))
				pkg.pairFields(t.Field(i).Type(), twin.Field(i).Type())
			}
		}
	}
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
// order. Fields, methods and parameters follow the declaration that holds them.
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
			all = append(all, f.function(&Declaration{Name: node.Name, Node: node, Doc: node.Doc, Signature: node.Type})...)
		case *ast.GenDecl:
			outer = nil
			if !node.Lparen.IsValid() {
				outer = node.Doc
			}
		case *ast.TypeSpec:
			add(node, docOf(node.Doc), node.Comment, node.Name)
			all = append(all, f.interfaceMethods(node)...)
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
