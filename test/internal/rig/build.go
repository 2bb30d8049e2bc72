// Package rig generates code for many packages in one scratch module, links
// them all into one program, and talks to each as a server over stdio.
package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/generate"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// Generate writes the generated files of the packages, and returns the diagnostics.
func Generate(tb testing.TB, module string, patterns ...string) diag.List {
	tb.Helper()
	outputs, diagnostics, err := generate.Plan(tb.Context(), module, patterns...)
	if err != nil {
		tb.Fatal(err)
	}
	if _, failures := generate.Write(outputs); len(failures) > 0 {
		tb.Fatal(failures)
	}
	return diagnostics
}

// A Program is the path of a built program. Its first argument names the package to serve.
type Program string

const mainFile = `package main

import (
	"os"

	"` + testenv.ModulePath + `/runtime"
%s)

var routers = map[string][]runtime.Router{
%s}

func main() {
	name := os.Args[1]
	os.Args = os.Args[1:]
	runtime.Main(runtime.Options{Name: name, Version: "1"}, routers[name]...)
}
`

var routerFunc = regexp.MustCompile(`(?m)^func (?:\(\w* ?\*(\w+)\) )?MCPRouter\(\)`)

// Build links the generated packages, each a slash-separated folder of the module.
// A package serves each MCPRouter, unless its routers.go picks others with func Routers.
func Build(tb testing.TB, module string, packages []string) Program {
	tb.Helper()
	var imports, routers strings.Builder
	for i, name := range packages {
		generated, err := filepath.Glob(filepath.Join(module, name, "*_mcp.gen.go"))
		if len(generated) != 1 {
			tb.Fatalf("%s has no generated file: %v", name, err)
		}
		fmt.Fprintf(&imports, "\tp%d %q\n", i, "example.com/user/"+name)
		own, _ := os.ReadFile(filepath.Join(module, name, "routers.go")) // most packages have none
		if len(own) > 0 {
			fmt.Fprintf(&routers, "\t%q: p%d.Routers(),\n", name, i)
			continue
		}
		fmt.Fprintf(&routers, "\t%q: {", name)
		for _, match := range routerFunc.FindAllStringSubmatch(testenv.Read(tb, generated[0]), -1) {
			if receiver := match[1]; receiver != "" {
				fmt.Fprintf(&routers, "new(p%d.%s).MCPRouter(), ", i, receiver)
			} else {
				fmt.Fprintf(&routers, "p%d.MCPRouter(), ", i)
			}
		}
		routers.WriteString("},\n")
	}
	testenv.Write(tb, module, map[string]string{"main.go": fmt.Sprintf(mainFile, &imports, &routers)})
	program := filepath.Join(module, "program.exe")
	// Without optimisation or debug information, the build takes a fraction of the time.
	testenv.Go(tb, module, "build", "-gcflags=example.com/user/...=-N -l -dwarf=false", "-ldflags=-s -w", "-o", program, ".")
	return Program(program)
}
