// Package folder inspects the folder that import writes to, and adds files to it. It never replaces a file.
package folder

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/internal/command/importer"
)

var generateLine = regexp.MustCompile(`(?m)^//go:generate .*\bmcpgen\b`)

// Inspect describes the package in dir, which need not exist. A name, if given, must be that package's.
func Inspect(dir, name string) (importer.Target, error) {
	var target importer.Target
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return target, err
	}
	for _, entry := range entries {
		target.Files = append(target.Files, strings.ToLower(entry.Name()))
		if base := entry.Name(); !entry.IsDir() && filepath.Ext(base) == ".go" && !strings.ContainsAny(base[:1], "._") {
			if err := read(&target, dir, base); err != nil {
				return target, err
			}
		}
	}
	if name != "" && target.Package != "" && name != target.Package {
		return target, fmt.Errorf("%s holds package %s, and not %s; leave out --package, or choose another folder",
			dir, target.Package, name)
	}
	absolute, err := filepath.Abs(dir)
	target.Package = cmp.Or(name, target.Package, importer.PackageName(filepath.Base(absolute)), "tools")
	return target, err
}

func read(target *importer.Target, dir, name string) error {
	path := filepath.Join(dir, name)
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, content, parser.SkipObjectResolution)
	if err != nil {
		return fmt.Errorf("%w; fix that first, so that import can avoid the names that the package declares", err)
	}
	if built, _ := build.Default.MatchFile(dir, name); built && !strings.HasSuffix(name, "_test.go") {
		target.Package = file.Name.Name
	}
	target.Generates = target.Generates || generateLine.Match(content)
	for _, decl := range file.Decls {
		target.Identifiers = append(target.Identifiers, declared(decl)...)
	}
	return nil
}

func declared(decl ast.Decl) []string {
	var names []string
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			names = append(names, decl.Name.Name)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// Create writes all of the files, or leaves none of them.
func Create(dir string, files []importer.File) (err error) {
	var existing []string
	for _, file := range files {
		if _, err := os.Lstat(filepath.Join(dir, file.Name)); err == nil {
			existing = append(existing, file.Name)
		}
	}
	if existing != nil {
		return fmt.Errorf("nothing was written, since %s already holds %s; choose another folder, or other entries with --only",
			dir, firstFew(existing))
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var created []string
	defer func() {
		for i := 0; err != nil && i < len(created); i++ {
			err = errors.Join(err, os.Remove(created[i]))
		}
	}()
	for _, file := range files {
		out, err := os.OpenFile(filepath.Join(dir, file.Name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		created = append(created, out.Name())
		_, err = out.Write(file.Content)
		if err := errors.Join(err, out.Close()); err != nil {
			return err
		}
	}
	return nil
}

func firstFew(names []string) string {
	const few = 3
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}
