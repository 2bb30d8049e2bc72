package generate

import (
	"context"
	"errors"
	"io/fs"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/emit"
	"github.com/mcpgen/mcpgen/internal/genfile"
	"github.com/mcpgen/mcpgen/internal/lint"
	"github.com/mcpgen/mcpgen/internal/parse"
)

// Output is what generating would do in the folder of one package.
type Output struct {
	Dir       string
	Annotated bool // the package has directives
	Changes   []genfile.Change
}

// Plan returns an Output for each matched package that has no errors, and touches no file.
func Plan(ctx context.Context, dir string, patterns ...string) ([]Output, diag.List, error) {
	packages, err := parse.Load(ctx, dir, WholePackages(dir, patterns)...)
	var outputs []Output
	var all diag.List
	for _, pkg := range packages {
		output, diagnostics := planPackage(pkg)
		all = append(all, diagnostics...)
		if !diagnostics.HasErrors() {
			outputs = append(outputs, output)
		}
	}
	return outputs, all, err
}

func planPackage(pkg parse.Result) (Output, diag.List) {
	result, all := compilePackage(pkg)
	if all.HasErrors() {
		return Output{}, all
	}
	var want files
	if result != nil {
		code, problems := emit.GoFile(result)
		if problems.HasErrors() {
			return Output{}, append(all, problems...)
		}
		listed := result.Contract()
		want = files{code: code, contract: listed.File()}
		all = append(all, lint.Breaking(listed)...)
	}
	changes, diagnostics := compareFolder(pkg.Dir, pkg.Name, want)
	return Output{Dir: pkg.Dir, Annotated: result != nil, Changes: changes}, append(all, diagnostics...)
}

// Write carries out a plan, and returns the outputs that it wrote. A folder
// that cannot be written does not stop the others.
func Write(outputs []Output) (written []Output, failures diag.List) {
	for _, output := range outputs {
		genfile.Sweep(output.Dir)
		err := genfile.Apply(output.Changes)
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			failures.Errorf(diag.Position{File: failure.Path}, "cannot %s: %v", failure.Op, failure.Err)
		} else {
			written = append(written, output)
		}
	}
	return written, failures
}
