package parse

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/internal/parse/load"
)

// machinePackages are the standard packages with constants that depend on the system or its word size.
var machinePackages = []string{"math", "math/bits", "os", "runtime", "strconv", "syscall", "unsafe"}

// aliasVaries reports whether another build may give an alias another meaning.
func (p *parser) aliasVaries(t *types.Alias) bool {
	obj := t.Obj()
	if obj.Pkg() != nil && obj.Pkg().Path() == "encoding/json" {
		return true // RawMessage is an alias only where the package is built on jsontext
	}
	d := p.program.Declaration(obj)
	return d != nil && (d.File.Conditional() || p.lengthVaries(d))
}

// lengthVaries reports whether a type's declaration has an array whose length may depend on the build.
func (p *parser) lengthVaries(d *load.Declaration) (varies bool) {
	ast.Inspect(d.Node, func(node ast.Node) bool {
		if array, ok := node.(*ast.ArrayType); ok && array.Len != nil {
			varies = varies || p.valueVaries(array.Len, d.File, map[types.Object]bool{})
		}
		return !varies
	})
	return varies
}

// valueVaries reports whether a constant expression in a file may depend on the build.
func (p *parser) valueVaries(expr ast.Node, file *load.File, seen map[types.Object]bool) (varies bool) {
	follow := func(obj types.Object) {
		if _, ok := obj.(*types.Const); !ok || seen[obj] {
			return
		}
		seen[obj] = true
		if d := p.program.Declaration(obj); d != nil {
			varies = varies || d.File.Conditional() || p.valueVaries(d.Node, d.File, seen)
		}
	}
	ast.Inspect(expr, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			follow(file.Package.Source().Types.Scope().Lookup(node.Name))
		case *ast.SelectorExpr:
			if pkg := importedAs(file, node.X); pkg != nil {
				varies = varies || slices.Contains(machinePackages, pkg.Path())
				follow(pkg.Scope().Lookup(node.Sel.Name))
			}
			return false
		}
		return !varies
	})
	return varies
}

// importedAs returns the package that a qualifier refers to in a file, or nil.
func importedAs(file *load.File, qualifier ast.Expr) *types.Package {
	ident, ok := qualifier.(*ast.Ident)
	if !ok {
		return nil
	}
	for _, pkg := range file.Package.Source().Types.Imports() {
		for _, spec := range file.Syntax.Imports {
			name := pkg.Name()
			if spec.Name != nil {
				name = spec.Name.Name
			}
			if path, _ := strconv.Unquote(spec.Path.Value); path == pkg.Path() && name == ident.Name {
				return pkg
			}
		}
	}
	return nil
}
