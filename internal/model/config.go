package model

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// Config is a TOML config: the tools that it declares, and how to run them.
type Config struct {
	Name, Version, Description string // of the server

	Router *Router
	Spec   spec.Config
	// Sources has an entry for each of Router's tools.
	Sources map[*Tool]ToolSource

	// LiteralSecrets holds an error for each secret that is written out in the
	// file. Such a config can be served, but not compiled into Go.
	LiteralSecrets diag.List
}

// ToolSource is what a config says about a tool that has no place in a Tool.
type ToolSource struct {
	// ParamSchemas is the part of the input schema that parameters give as JSON
	// Schema: an object with "properties" and perhaps "$defs". It may be nil.
	ParamSchemas *jsontree.Value
	// SQLPos is where a SQL tool's statement starts.
	SQLPos diag.Position
}

// Packages returns the subpackages of runtime/declared that the config needs.
func (c *Config) Packages() (names []string) {
	need := func(name string, uses func(spec.Tool) bool) {
		if slices.ContainsFunc(c.Spec.Tools, uses) {
			names = append(names, name)
		}
	}
	need("sqltool", func(t spec.Tool) bool { return t.SQL != "" })
	need("httptool", func(t spec.Tool) bool { return t.Method != "" })
	need("scripttool", func(t spec.Tool) bool { return t.Script != "" })
	need("paramschema", func(t spec.Tool) bool {
		return slices.ContainsFunc(t.Params, func(p spec.Param) bool { return p.Schema != "" })
	})
	return names
}

// ValidScope reports whether scope is an OAuth scope, as RFC 6749 defines it in section 3.3.
func ValidScope(scope string) bool {
	isInvalid := func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' }
	return !strings.ContainsFunc(scope, isInvalid)
}
