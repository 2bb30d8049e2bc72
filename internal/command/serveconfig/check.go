package serveconfig

import (
	"context"
	"slices"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/sqltool"
)

// Check has the database prepare each SQL tool's statement, and runs none. It returns
// a diagnostic for each one that is refused, or an error if it cannot connect.
func (c *Config) Check(ctx context.Context, opts declared.Options) (diag.List, error) {
	if !slices.Contains(c.Packages(), "sqltool") {
		return nil, nil
	}
	opts.Dir = c.dir
	refused, err := sqltool.Check(ctx, &c.Spec, opts)
	var problems diag.List
	for _, tool := range c.Router.Tools {
		if cause := refused[tool.Name]; cause != nil {
			problems.Errorf(c.Sources[tool].SQLPos, "the database refuses the SQL of tool %q: %v", tool.Name, cause)
		}
	}
	return problems, err
}
