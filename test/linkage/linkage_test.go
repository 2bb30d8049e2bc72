// Package linkage tests what a server imports and links.
package linkage

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// servers are examples whose tools are all written in Go.
var servers = []string{"./examples/git", "./examples/studio"}

// sharedPackages are used by both the generator and the runtime. The rest of internal is for the generator only.
var sharedPackages = []string{
	testenv.ModulePath + "/internal/shared/format",
	testenv.ModulePath + "/internal/shared/mcpapps",
	testenv.ModulePath + "/internal/shared/mcpheader",
	testenv.ModulePath + "/internal/shared/polltool",
	testenv.ModulePath + "/internal/shared/resultfit",
	testenv.ModulePath + "/internal/shared/uritemplate",
}

// anyFile is the only file that may use reflection. It encodes a value of a
// non-JSON type that a result holds in an `any`.
const anyFile = "runtime/wire/any.go"

// linked returns the packages outside the standard library that pkg depends on.
func linked(t *testing.T, pkg string) []string {
	t.Helper()
	const format = "{{if and .DepOnly (not .Standard)}}{{.ImportPath}}{{end}}"
	return strings.Fields(testenv.Go(t, testenv.Root(), "list", "-deps", "-f", format, pkg))
}

func within(pkg, parent string) bool { return pkg == parent || strings.HasPrefix(pkg, parent+"/") }

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(testenv.Root(), pattern))
	if err != nil || len(files) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return files
}

func usesReflection(importPath string) bool {
	return importPath == "reflect" || within(importPath, "encoding/json") ||
		importPath == "github.com/go-json-experiment/json"
}

func TestServingUsesNoReflection(t *testing.T) {
	// Files are read from their folders, so that files for other operating systems are checked too.
	files := slices.Concat(glob(t, "examples/*/*_mcp.gen.go"), glob(t, "runtime/*.go"))
	for _, pkg := range linked(t, "./runtime") {
		if dir, ours := strings.CutPrefix(pkg, testenv.ModulePath+"/"); ours {
			files = append(files, glob(t, dir+"/*.go")...)
		}
	}
	var found []string
	for _, file := range files {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range parsed.Imports {
			if path, _ := strconv.Unquote(spec.Path.Value); usesReflection(path) {
				name, _ := filepath.Rel(testenv.Root(), file)
				found = append(found, filepath.ToSlash(name))
			}
		}
	}
	found = slices.Compact(found)
	if !slices.Equal(found, []string{anyFile}) {
		t.Errorf("reflect or encoding/json is imported by %q, want only %s", found, anyFile)
	}
}

// Listing what is allowed also keeps out the generator's libraries, the
// database drivers, the official SDK, and whatever is added to the module later.
func TestAServerLinksOnlyTheRuntime(t *testing.T) {
	allowed := slices.Concat(sharedPackages, []string{
		testenv.ModulePath + "/runtime/wire",
		testenv.ModulePath + "/runtime/internal",
		"golang.org/x/sys",
		"golang.org/x/time",
	})
	for _, server := range servers {
		packages := linked(t, server)
		if !slices.Contains(packages, testenv.ModulePath+"/runtime") {
			t.Errorf("%s does not link the runtime: %q", server, packages)
		}
		for _, pkg := range packages {
			isAllowed := slices.ContainsFunc(allowed, func(parent string) bool { return within(pkg, parent) })
			if pkg != testenv.ModulePath+"/runtime" && !isAllowed {
				t.Errorf("%s links %s", server, pkg)
			}
		}
	}
}
