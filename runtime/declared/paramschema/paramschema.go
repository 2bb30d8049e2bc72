// Package paramschema enforces the JSON Schemas that a config gives to its
// parameters. It is a package of its own so that a program whose config has no
// such schema links no validator.
package paramschema

import (
	"context"
	"fmt"
	"sync"

	"github.com/mcpgen/mcpgen/internal/shared/validator"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// Open is the [declared.Kind] of parameters with a schema. Only generated code uses it.
func Open(_ context.Context, _ *spec.Config, _ declared.Options, set *run.Set) error {
	set.NewCheck = newCheck
	return nil
}

func newCheck(param spec.Param) run.Check {
	toGo := func(pattern string) (string, error) {
		for _, p := range param.Patterns {
			if p.Source == pattern {
				return p.Regexp, nil
			}
		}
		return pattern, nil
	}
	// Compiling on first use keeps start-up quick for a config with hundreds of tools.
	compile := sync.OnceValues(func() (*validator.Schema, error) { return validator.Compile(param.Schema, toGo) })
	return func(value *run.Value) error {
		schema, err := compile()
		if err != nil {
			return fmt.Errorf("$.%s: its schema cannot be used: %w", param.Name, err)
		}
		given := string(value.AppendJSON(nil))
		checked, err := schema.Check("$."+param.Name, given)
		if err == nil && checked != given {
			*value = run.ValueOf([]byte(checked))
		}
		return err
	}
}
