package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"slices"

	"golang.org/x/tools/go/gcexportdata"
)

// Source is a package checked from its hand-written files, without function bodies.
type Source struct {
	Types  *types.Package
	Defs   map[*ast.Ident]types.Object
	Errors []types.Error
}

// Source checks the package from source. Unlike export data, the result has
// every unexported declaration; but its objects are not those that importers
// of the package see.
func (pkg *Package) Source() *Source {
	if pkg.source != nil {
		return pkg.source
	}
	pkg.checking = true
	defer func() { pkg.checking = false }()
	pkg.program.Prepare(pkg)

	var syntax []*ast.File
	for _, file := range pkg.Files(nil) {
		if file.Syntax.Name.Name != "" {
			syntax = append(syntax, file.Syntax)
		}
	}
	if len(syntax) > 0 {
		pkg.Name = syntax[0].Name.Name // the go command may have read a stale generated file first
	}
	source := &Source{Defs: map[*ast.Ident]types.Object{}}
	config := types.Config{
		IgnoreFuncBodies: true,
		FakeImportC:      true,
		Importer:         importer{pkg.program},
		Error: func(err error) {
			if typeErr, ok := errors.AsType[types.Error](err); ok {
				source.Errors = append(source.Errors, typeErr)
			}
		},
	}
	source.Types, _ = config.Check(pkg.Path, pkg.program.fset, syntax, &types.Info{Defs: source.Defs})
	pkg.source = source
	return source
}

// Exported returns the package as its importers see it, with all that it exports.
func (pkg *Package) Exported() (*types.Package, error) {
	p := pkg.program
	if known := p.imported[pkg.Path]; known != nil && known.Complete() {
		return known, nil
	}
	switch {
	case pkg.checking:
		return nil, errors.New("import cycle")
	case pkg.export != "":
		exported, err := pkg.readExport()
		if err != nil && p.err == nil {
			p.err = fmt.Errorf("reading the compiled form of %s: %w%s", pkg.Path, err, p.versionAdvice())
		}
		return exported, err
	case len(pkg.goFiles) == 0:
		return nil, errors.New(pkg.problem)
	}
	// The package does not compile, so use its source. Its importers have no export
	// data either, so there can be no second copy of these types.
	p.imported[pkg.Path] = pkg.Source().Types
	return pkg.Source().Types, nil
}

func (pkg *Package) readExport() (*types.Package, error) {
	file, err := os.Open(pkg.export)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	reader, err := gcexportdata.NewReader(file) //nolint:staticcheck // before Go 1.28, export data is inside an archive
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(reader, pkg.program.fset, pkg.program.imported, pkg.Path)
}

type importer struct{ program *Program }

func (i importer) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if pkg := i.program.packages[path]; pkg != nil {
		return pkg.Exported()
	}
	return nil, errors.New("no such package")
}

// TypeError returns the checker's reason why a part of the file has no valid
// type, or "" if it gave none there.
func (f *File) TypeError(node ast.Node) string {
	errs := f.Package.Source().Errors
	within := func(from, to token.Pos) int {
		return slices.IndexFunc(errs, func(e types.Error) bool { return from <= e.Pos && e.Pos <= to })
	}
	if i := within(node.Pos(), node.End()); i >= 0 {
		return errs[i].Msg
	}
	// The checker reports a failed import once, and not where it is used.
	for _, spec := range f.Syntax.Imports {
		if i := within(spec.Pos(), spec.End()); i >= 0 {
			return errs[i].Msg
		}
	}
	return ""
}

// NamesC reports whether a part of the file refers to cgo's package C, whose types the checker does not know.
func (f *File) NamesC(node ast.Node) bool {
	for inner := range ast.Preorder(node) {
		if selector, ok := inner.(*ast.SelectorExpr); ok && f.cgo && types.ExprString(selector.X) == "C" {
			return true
		}
	}
	return false
}
