// Package parse turns Go packages with //mcp: directives into the model, and
// reports each mistake in them at its place.
package parse

import (
	"context"
	"errors"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/model"
)

// Result is what one matched package holds.
type Result struct {
	Name, Path, Dir string
	// Package is nil if there is nothing to generate. It is not to be used if
	// Diagnostics has errors.
	Package     *model.Package
	Diagnostics diag.List
}

// Load reads the packages that patterns match, as the go command would see
// them from dir. The error is for packages that cannot be loaded at all.
func Load(ctx context.Context, dir string, patterns ...string) ([]Result, error) {
	return nil, errors.ErrUnsupported
}
