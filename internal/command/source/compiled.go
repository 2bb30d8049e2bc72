package source

import (
	"context"
	"fmt"
	"strings"

	"github.com/mcpgen/mcpgen/internal/compile"
	"github.com/mcpgen/mcpgen/internal/config"
	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/generate"
	"github.com/mcpgen/mcpgen/internal/model"
)

// readPackages reads the Go source and not the generated files, so those may be stale or missing.
func (s Spec) readPackages(ctx context.Context, patterns []string) (*contract.Contract, error) {
	results, diagnostics, err := generate.Compile(ctx, s.Dir, patterns...)
	switch {
	case err != nil:
		return nil, err
	case diagnostics.HasErrors():
		return nil, Mistakes(diagnostics)
	case len(results) == 0:
		return nil, fmt.Errorf("no //mcp: directives in %s", strings.Join(patterns, " "))
	}
	joined := &contract.Contract{}
	for _, result := range results {
		joined.Add(result.Contract())
	}
	return joined, nil
}

func (s Spec) readConfig(_ context.Context, name string) (*contract.Contract, error) {
	loaded, diagnostics := config.Load(s.path(name))
	result, more := compile.Package(&model.Package{Config: loaded})
	diagnostics = append(diagnostics, more...)
	if diagnostics.HasErrors() {
		return nil, Mistakes(diagnostics)
	}
	return result.Contract(), nil
}
