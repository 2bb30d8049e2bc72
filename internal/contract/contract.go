// Package contract holds what a server lists: the content of a *_mcp.gen.json
// file, and the common form of every source that lint, diff and import read.
package contract

import (
	"cmp"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// Format is the version of the contract file.
const Format = 1

// Contract lists a server's tools, prompts and resources.
type Contract struct {
	Tools             []Entry
	Prompts           []Entry
	Resources         []Entry
	ResourceTemplates []Entry
}

// Entry is one item as MCP lists it. A generated tool has its exact schemas,
// and the keys "aliases", "scopes" and "task" if it has them, since callers depend on them.
// The key "router" holds its router=, which tells apart tools of the same name.
// "budget" is its budget= in bytes, and "select" its select=, unless an output schema shows that.
type Entry struct {
	JSON *jsontree.Value

	// The fields below are set only for entries read from Go source or a config.

	Pos diag.Position
	// Places maps a JSON pointer into the entry, such as
	// "/inputSchema/properties/limit", to the field that it came from.
	Places map[string]diag.Position
	// Profiles are those that were generated: exact, portable and any others.
	Profiles []string
	// Silenced are the lint rules turned off in the source.
	Silenced []string
}

// Name returns the entry's name.
func (e Entry) Name() string { return e.JSON.Get("name").Text() }

// Listed returns a tool without the keys that only a contract has.
func Listed(tool *jsontree.Value) *jsontree.Value {
	return schemadoc.Without(tool, "aliases", "scopes", "task", "select", "budget", "router")
}

// Add appends the entries of other.
func (c *Contract) Add(other *Contract) {
	c.Tools = append(c.Tools, other.Tools...)
	c.Prompts = append(c.Prompts, other.Prompts...)
	c.Resources = append(c.Resources, other.Resources...)
	c.ResourceTemplates = append(c.ResourceTemplates, other.ResourceTemplates...)
}

// File returns the content of a contract file.
func (c *Contract) File() []byte {
	return jsontree.NewObject().
		Set("format", jsontree.NewInt(Format)).
		Set("tools", sortedByName(c.Tools)).
		Set("prompts", sortedByName(c.Prompts)).
		Set("resources", sortedByName(c.Resources)).
		Set("resourceTemplates", sortedByName(c.ResourceTemplates)).
		Indented()
}

func sortedByName(entries []Entry) *jsontree.Value {
	byName := func(a, b Entry) int { return cmp.Compare(a.Name(), b.Name()) }
	list := jsontree.NewArray()
	for _, entry := range sorted.Copy(entries, byName) {
		list.Append(entry.JSON)
	}
	return list
}
