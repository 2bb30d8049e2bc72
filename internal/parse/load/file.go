package load

import (
	"bytes"
	"errors"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/genfile"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// File is a hand-written Go file.
type File struct {
	Path    string
	Syntax  *ast.File // partial if there are Errors
	Errors  diag.List // from reading and parsing it
	Package *Package

	cgo          bool
	declarations map[declarationKey][]*Declaration
}

// Files returns the package's hand-written files in this build, sorted by name.
// With a filter, it parses and returns only those whose content passes.
func (pkg *Package) Files(filter func(content []byte) bool) []*File {
	return pkg.parseAll(pkg.goFiles, filter)
}

// OtherFiles is Files for tests and for the files of other builds.
func (pkg *Package) OtherFiles(filter func(content []byte) bool) []*File {
	paths := slices.Clone(pkg.ignored)
	entries, _ := os.ReadDir(pkg.Dir) // the go command has just read it
	for _, entry := range entries {
		if name := entry.Name(); isTest(name) && name[0] != '.' && name[0] != '_' && !entry.IsDir() {
			paths = append(paths, filepath.Join(pkg.Dir, name))
		}
	}
	return pkg.parseAll(sorted.Distinct(paths), filter)
}

func isTest(path string) bool { return strings.HasSuffix(path, "_test.go") }

func (pkg *Package) parseAll(paths []string, filter func([]byte) bool) []*File {
	var files []*File
	for _, path := range paths {
		if file := pkg.parse(path, filter); file != nil {
			files = append(files, file)
		}
	}
	return files
}

// parse returns nil for a generated file, and for one that the filter refuses.
func (pkg *Package) parse(path string, filter func([]byte) bool) *File {
	file, parsed := pkg.files[path]
	if parsed && (file == nil || filter == nil) {
		return file
	}
	content, err := os.ReadFile(path)
	if strings.HasSuffix(path, genfile.Suffix) && (genfile.HasHeader(content) || errors.Is(err, os.ErrNotExist)) {
		pkg.files[path] = nil
		return nil
	}
	// A file that cannot be read as Go text may hold anything, so it passes every filter.
	if filter != nil && err == nil && !isUTF16(content) && !filter(content) {
		return nil
	}
	if !parsed {
		file = &File{Path: path, Package: pkg}
		file.read(content, err)
		pkg.files[path] = file
	}
	return file
}

func isUTF16(content []byte) bool {
	return bytes.HasPrefix(content, []byte{0xff, 0xfe}) || bytes.HasPrefix(content, []byte{0xfe, 0xff})
}

func (f *File) read(content []byte, readErr error) {
	var err error
	f.Syntax, err = parser.ParseFile(f.Package.program.fset, f.Path, content, parser.ParseComments|parser.SkipObjectResolution)
	f.cgo = slices.ContainsFunc(f.Syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
	list, _ := errors.AsType[scanner.ErrorList](err)
	switch {
	case readErr != nil:
		f.Errors.Errorf(diag.Position{File: f.Path}, "cannot read the file: %v", errors.Unwrap(readErr))
	case isUTF16(content):
		f.Errors.Errorf(diag.Position{File: f.Path}, "the file is UTF-16; save it as UTF-8, as Go requires")
	case len(list) > 0:
		// The errors after the first are usually caused by it.
		at := list[0].Pos
		f.Errors.Errorf(diag.Position{File: at.Filename, Line: at.Line, Column: at.Column}, "syntax error: %s%s",
			list[0].Msg, f.Package.program.versionAdvice())
	}
}

func (pkg *Package) imports() []string {
	var paths []string
	for _, file := range pkg.Files(nil) {
		for _, spec := range file.Syntax.Imports {
			if path, err := strconv.Unquote(spec.Path.Value); err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// DependsOn reports whether the package imports target, directly or through other packages of target's module.
func (pkg *Package) DependsOn(target *Package) bool {
	seen := map[*Package]bool{}
	for queue := []*Package{pkg}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if next == nil || seen[next] || next.Module != target.Module {
			continue
		}
		seen[next] = true
		for _, path := range next.imports() {
			if path == target.Path {
				return true
			}
			queue = append(queue, pkg.program.Listed(path))
		}
	}
	return false
}

// Test reports whether the file is a test.
func (f *File) Test() bool { return isTest(f.Path) }

// Conditional reports whether only some builds include the file. One that asks
// only for a Go version that this build has does not count.
func (f *File) Conditional() bool {
	if slices.Contains(f.Package.ignored, f.Path) || namesSystem(f.Path) {
		return true
	}
	for _, group := range f.Preamble() {
		for _, comment := range group.List {
			if expr, err := constraint.Parse(comment.Text); err == nil && !onlyVersions(expr) {
				return true
			}
		}
	}
	return false
}

func onlyVersions(expr constraint.Expr) bool {
	only := true
	expr.Eval(func(tag string) bool { // Eval visits every tag
		only = only && strings.HasPrefix(tag, "go1.")
		return true
	})
	return only
}

// namesSystem reports whether a file's name ties it to a system or an architecture.
func namesSystem(path string) bool {
	nowhere := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	matches, _ := nowhere.MatchFile(filepath.Split(path))
	return !matches
}

// Preamble returns the comments above the package clause.
func (f *File) Preamble() []*ast.CommentGroup {
	comments := f.Syntax.Comments
	if end := slices.IndexFunc(comments, func(g *ast.CommentGroup) bool { return g.Pos() > f.Syntax.Package }); end >= 0 {
		return comments[:end]
	}
	return comments
}
