// Package serveconfig builds a config's router at start-up, for mcpserve. It is
// the same router that package emit writes as Go.
package serveconfig

import (
	"context"
	"io"
	"path/filepath"
	"slices"

	"github.com/mcpgen/mcpgen/internal/compile"
	"github.com/mcpgen/mcpgen/internal/config"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/projection"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/httptool"
	"github.com/mcpgen/mcpgen/runtime/declared/paramschema"
	"github.com/mcpgen/mcpgen/runtime/declared/scripttool"
	"github.com/mcpgen/mcpgen/runtime/declared/sqltool"
)

// Config is a config that has been checked.
type Config struct {
	*model.Config
	dir    string
	router runtime.Router
}

// Profiles returns the profiles that a server with these options can list. Each one adds to the
// time that a large config takes to load, and only an HTTP client can choose its own.
func Profiles(server runtime.Options) []string {
	return slices.DeleteFunc(projection.Profiles(), func(name string) bool {
		return server.HTTP == "" && name != string(server.Profile)
	})
}

// Load reads the config at path, and compiles it for the exact and portable
// profiles and for those given. The Config is nil if there are errors.
func Load(path string, profiles ...string) (*Config, diag.List) {
	loaded, problems := config.Load(path)
	compiled, more := compile.Package(&model.Package{Config: loaded, Profiles: profiles})
	if problems = append(problems, more...); problems.HasErrors() {
		return nil, problems
	}
	return &Config{Config: loaded, dir: filepath.Dir(path), router: newRouter(filepath.Base(path), compiled)}, problems
}

// Open does what the generated MCPConfigRouter does, except that paths are relative to the config.
func (c *Config) Open(ctx context.Context, opts declared.Options) (runtime.Router, io.Closer, error) {
	opts.Dir = c.dir
	openers := map[string]declared.Kind{
		"sqltool": sqltool.Open, "httptool": httptool.Open, "scripttool": scripttool.Open, "paramschema": paramschema.Open,
	}
	var kinds []declared.Kind
	for _, name := range c.Packages() {
		kinds = append(kinds, openers[name])
	}
	return declared.Open(ctx, opts, c.router, &c.Spec, kinds...)
}
