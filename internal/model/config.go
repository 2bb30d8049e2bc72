package model

import (
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// Config is a TOML config: the tools that it declares, and how to run them.
type Config struct {
	Name, Version, Description string // of the server

	Router *Router
	Spec   spec.Config

	// LiteralSecrets holds an error for each secret that is written out in the
	// file. Such a config can be served, but not compiled into Go.
	LiteralSecrets diag.List
}

// Kinds reports which kinds of tool the config has.
func (c *Config) Kinds() (sql, http, script bool) {
	for _, tool := range c.Spec.Tools {
		sql, http, script = sql || tool.SQL != "", http || tool.Method != "", script || tool.Script != ""
	}
	return sql, http, script
}
