// Package generate runs the whole pipeline, from Go packages to their generated
// files. Nothing is written until every file has been built in memory.
package generate

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/compile"
	"github.com/mcpgen/mcpgen/internal/config"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/parse"
)

// Compile returns the packages that patterns match and that have directives
// and no errors. The error is for packages that cannot be loaded at all.
func Compile(ctx context.Context, dir string, patterns ...string) ([]*compile.Result, diag.List, error) {
	packages, err := parse.Load(ctx, dir, WholePackages(dir, patterns)...)
	var results []*compile.Result
	var all diag.List
	for _, pkg := range packages {
		result, diagnostics := compilePackage(pkg)
		all = append(all, diagnostics...)
		if result != nil {
			results = append(results, result)
		}
	}
	return results, all, err
}

// WholePackages replaces each Go file in patterns, as in "mcpgen $GOFILE", with its
// folder. Generating from one file would lose the tools of the other files.
func WholePackages(dir string, patterns []string) []string {
	whole := slices.Clone(patterns)
	for i, pattern := range whole {
		file := pattern
		if !filepath.IsAbs(file) {
			file, _ = filepath.Abs(filepath.Join(dir, file))
		}
		if info, err := os.Stat(file); err == nil && !info.IsDir() && strings.HasSuffix(file, ".go") {
			whole[i] = filepath.Dir(file)
		}
	}
	return whole
}

// compilePackage returns no result for a package with errors or without directives.
func compilePackage(parsed parse.Result) (*compile.Result, diag.List) {
	pkg, all := parsed.Package, parsed.Diagnostics
	if pkg == nil {
		return nil, all
	}
	if pkg.ConfigFile != "" {
		loaded, diagnostics := config.Load(pkg.ConfigFile)
		pkg.Config, all = loaded, slices.Concat(all, diagnostics, loaded.LiteralSecrets)
	}
	if all.HasErrors() {
		return nil, append(all, compile.Check(pkg)...)
	}
	result, diagnostics := compile.Package(pkg)
	all = append(all, diagnostics...)
	if all.HasErrors() {
		return nil, all
	}
	return result, all
}
