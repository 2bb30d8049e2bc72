// Package load finds, parses and type-checks Go packages as if mcpgen's own
// files were not there, so that a stale or broken generated file cannot stop it.
//
// It asks the go command twice: for the files of the matched packages, and for
// the export data of what their hand-written files import. A matched package is
// thus never compiled just to be read, and the imports of a generated file play
// no part. A dependency that does not compile is checked from source.
package load

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// Program is the matched packages and, once they are checked, their dependencies.
// It is not safe for concurrent use.
type Program struct {
	Roots []*Package

	config   packages.Config
	fset     *token.FileSet
	packages map[string]*Package
	asked    map[string]bool           // import paths that were listed by name
	imported map[string]*types.Package // as importers see them
	err      error

	goCommand *toolchain // nil until it is needed
}

// Package is one Go package, which is parsed and type-checked on demand.
type Package struct {
	Name, Path, Dir string
	Module          string // "" for the standard library

	program  *Program
	goFiles  []string // of this build
	ignored  []string // of other builds
	export   string   // the file of export data, or "" if there is none
	problem  string   // the go command's error for it, if any
	files    map[string]*File
	source   *Source
	checking bool

	twinsByKey map[declarationKey]types.Object
}

const listMode = packages.NeedName | packages.NeedFiles | packages.NeedModule

// List finds the packages that patterns match, as the go command does in dir.
func List(ctx context.Context, dir string, patterns ...string) (*Program, error) {
	p := &Program{
		config:   packages.Config{Context: ctx, Dir: dir, Mode: listMode},
		fset:     token.NewFileSet(),
		packages: map[string]*Package{},
		asked:    map[string]bool{},
		imported: map[string]*types.Package{},
	}
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	listed, err := p.list(listMode, patterns)
	if err != nil {
		return nil, err
	}
	if len(listed) == 0 {
		return nil, fmt.Errorf("no Go package matches %s", strings.Join(patterns, " "))
	}
	var problems []error
	for _, l := range listed {
		root := p.add(l)
		if len(root.goFiles)+len(root.ignored) == 0 && root.problem != "" {
			problems = append(problems, explain(root, dir))
		}
		p.Roots = append(p.Roots, root)
	}
	sorted.InPlace(p.Roots, func(a, b *Package) int { return strings.Compare(a.Path, b.Path) })
	return p, errors.Join(problems...)
}

// explain says why a pattern has no files. The go command takes a folder without "./" for an import path.
func explain(root *Package, dir string) error {
	if info, err := os.Stat(filepath.Join(dir, root.Path)); err == nil && info.IsDir() && root.Dir == "" && listable(root.Path) {
		return fmt.Errorf("%q is a folder; name its package as ./%[1]s", root.Path)
	}
	if strings.HasPrefix(root.problem, "no Go files in ") {
		return fmt.Errorf("%s; name a folder that has some, or ./... for every package", root.problem)
	}
	return errors.New(root.problem)
}

func (p *Program) list(mode packages.LoadMode, patterns []string) ([]*packages.Package, error) {
	config := p.config
	config.Mode = mode
	listed, err := packages.Load(&config, patterns...)
	if cancelled := config.Context.Err(); cancelled != nil {
		return nil, cancelled
	}
	if err != nil {
		// Keep only the go command's own message.
		if _, said, found := strings.Cut(err.Error(), "stderr: "); found {
			return nil, errors.New(strings.TrimSpace(said))
		}
	}
	return listed, err
}

// add records what the go command knows of a package.
func (p *Program) add(l *packages.Package) *Package {
	pkg := p.packages[l.PkgPath]
	if pkg == nil {
		pkg = &Package{Path: l.PkgPath, program: p, files: map[string]*File{}}
		p.packages[l.PkgPath] = pkg
	}
	if len(pkg.goFiles) == 0 {
		pkg.Name, pkg.Dir, pkg.problem = l.Name, l.Dir, ""
		pkg.goFiles = sorted.Distinct(l.GoFiles)
		pkg.ignored = slices.DeleteFunc(l.IgnoredFiles, func(name string) bool { return !strings.HasSuffix(name, ".go") })
		if l.Module != nil {
			pkg.Module = l.Module.Path
		}
		if len(l.Errors) > 0 {
			pkg.problem = strings.Join(strings.Fields(l.Errors[0].Msg), " ")
		}
	}
	if pkg.export == "" {
		pkg.export = l.ExportFile
	}
	return pkg
}

// Prepare builds the imports of all the packages with one run of the go command.
// Without it, checking each package would start a run of its own.
func (p *Program) Prepare(pkgs ...*Package) {
	var paths []string
	for _, pkg := range pkgs {
		paths = append(paths, pkg.imports()...)
	}
	p.build(paths)
}

// Listed returns the package with an import path, if the go command has listed it, or else nil.
func (p *Program) Listed(path string) *Package {
	if pkg := p.packages[path]; pkg != nil && len(pkg.goFiles) > 0 {
		return pkg
	}
	return nil
}

// Import is like Listed, but also finds a package that nothing imports.
func (p *Program) Import(path string) *Package {
	if pkg := p.Listed(path); pkg == nil || pkg.source == nil {
		p.build([]string{path})
	}
	return p.Listed(path)
}

// Packages returns the packages that the go command has listed, sorted by path.
func (p *Program) Packages() []*Package {
	var all []*Package
	for _, path := range sorted.Keys(p.packages) {
		if pkg := p.Listed(path); pkg != nil {
			all = append(all, pkg)
		}
	}
	return all
}

// build has the go command list and compile those of the packages that it has not yet.
func (p *Program) build(paths []string) {
	missing := map[string]bool{}
	for _, path := range paths {
		if known := p.packages[path]; !p.asked[path] && (known == nil || known.export == "") && listable(path) {
			missing[path], p.asked[path] = true, true
		}
	}
	if len(missing) == 0 || p.err != nil {
		return
	}
	var listed []*packages.Package
	const mode = listMode | packages.NeedImports | packages.NeedDeps | packages.NeedExportFile
	listed, p.err = p.list(mode, sorted.Keys(missing))
	packages.Visit(listed, nil, func(l *packages.Package) { p.add(l) })
}

// listable reports whether the go command would take path for one package, and not for a pattern.
func listable(path string) bool {
	reserved := []string{"C", "unsafe", "all", "std", "cmd", "tool", "work", "main"}
	return module.CheckImportPath(path) == nil && !strings.Contains(path, "...") && !slices.Contains(reserved, path)
}

// Err returns the failure of the go command, if any, since List. Nothing that
// was checked after such a failure can be trusted.
func (p *Program) Err() error { return p.err }

// Package returns the package that declares obj, or nil if it is predeclared.
func (p *Program) Package(obj types.Object) *Package {
	if obj.Pkg() == nil {
		return nil
	}
	return p.packages[obj.Pkg().Path()]
}

// Position returns the place of pos in its file, whatever //line comments say.
func (p *Program) Position(pos token.Pos) diag.Position {
	at := p.fset.PositionFor(pos, false)
	return diag.Position{File: at.Filename, Line: at.Line, Column: at.Column}
}

// Standard reports whether the package is of the standard library.
func (pkg *Package) Standard() bool {
	first, _, _ := strings.Cut(pkg.Path, "/")
	return pkg.Module == "" && !strings.Contains(first, ".") && !slices.Contains(pkg.program.Roots, pkg)
}
