// Package draft holds a config that an importer is building, and saves it as TOML.
package draft

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/text"
)

// Config is a config that has not been saved yet.
type Config struct {
	// Path is where the config will be saved.
	Path string
	// Sections are the tables that come before the tools.
	Sections []*Table
	Tools    []*Tool
	// Variables are the environment variables that the config reads.
	Variables []string
	// Skipped lists what could not become a tool, and Warnings lists what the tools lack.
	Skipped, Warnings diag.List
}

// Tool is one [[tools]] entry.
type Tool struct {
	// Origin names the operation or table that the tool comes from, and Pos is its place.
	Origin string
	Pos    diag.Position
	Keys   *Table
	Params []*Table
}

// NewTool returns a tool that has only a name.
func NewTool(name, origin string, pos diag.Position) *Tool {
	return &Tool{Origin: origin, Pos: pos, Keys: NewTable("[[tools]]").Text("name", name)}
}

// AddParam adds a parameter, and returns its table.
func (t *Tool) AddParam(name string) *Table {
	param := NewTable("[[tools.parameters]]").Text("name", name)
	t.Params = append(t.Params, param)
	return param
}

// Hints are a tool's annotations.
type Hints struct{ ReadOnly, Destructive, Idempotent, OpenWorld bool }

// SetHints adds the tool's annotations.
func (t *Tool) SetHints(h Hints) {
	t.Keys.Inline("annotations", new(Table).
		Flag("read_only_hint", h.ReadOnly).Flag("destructive_hint", h.Destructive).
		Flag("idempotent_hint", h.Idempotent).Flag("open_world_hint", h.OpenWorld))
}

// Name returns the server's name, which is the config's file name without its extension.
func (c *Config) Name() string {
	base := filepath.Base(c.Path)
	return cmp.Or(SnakeCase(strings.TrimSuffix(base, filepath.Ext(base))), "api")
}

// AddSection adds a table such as [backend], and returns it.
func (c *Config) AddSection(name string) *Table {
	section := NewTable("[" + name + "]")
	c.Sections = append(c.Sections, section)
	return section
}

// Variable returns a reference to an environment variable, such as ${SHOP_TOKEN}
// for the suffix TOKEN in shop.toml.
//
// No part of the name comes from the imported document. Otherwise a document could
// name a secret that the user already has, and have it sent to the document's host.
func (c *Config) Variable(suffix string) string {
	name := strings.ToUpper(c.Name()) + "_" + suffix
	if name[0] <= '9' {
		name = "API_" + name // a shell variable cannot start with a digit
	}
	c.Variables = append(c.Variables, name)
	return "${" + name + "}"
}

// Pos is the position for a message about something that has no place in a file, such as a table.
func (c *Config) Pos() diag.Position { return diag.Position{File: c.Path} }

// Skip records that origin did not become a tool, and why.
func (c *Config) Skip(pos diag.Position, origin, reason string) {
	c.Skipped.Warnf(pos, "skipped %s", text.Printable(origin+": "+reason))
}

// Warnf records something that the user should know about the config.
func (c *Config) Warnf(pos diag.Position, format string, args ...any) {
	c.Warnings.Warnf(pos, "%s", text.Printable(fmt.Sprintf(format, args...)))
}
