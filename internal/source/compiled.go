package source

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcpgen/mcpgen/internal/contract"
)

func (s Spec) readPackages(_ context.Context, patterns []string) (*contract.Contract, error) {
	return nil, fmt.Errorf("%s: Go packages as a source: %w", patterns[0], errors.ErrUnsupported)
}

func (s Spec) readConfig(_ context.Context, name string) (*contract.Contract, error) {
	return nil, fmt.Errorf("%s: a TOML config as a source: %w", name, errors.ErrUnsupported)
}
