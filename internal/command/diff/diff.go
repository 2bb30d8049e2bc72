// Package diff compares two contracts by meaning. It classifies each change by its effect on a client
// that was written against the old contract.
//
// Each schema is first converted to a normal form: a union of shapes (document.go, expand.go). The old
// and the new schema are then walked together, which builds a graph of pairs. The graph has cycles
// where the schemas are recursive, so the class of each pair is computed as a fixed point (graph.go).
package diff

import (
	"cmp"
	"slices"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// Class is the severity of a change. A greater value is more severe.
type Class uint8

// The classes.
const (
	unchanged Class = iota
	Wording         // only text for people and models differs, or a key that MCP does not define
	Additive        // clients of the old contract keep working
	Breaking        // such clients may stop working, or the effect is unknown
)

func (c Class) String() string {
	return [...]string{"unchanged", "wording", "additive", "breaking"}[c]
}

// MarshalText writes the class by name.
func (c Class) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// Change is one difference between two contracts.
type Change struct {
	Class Class `json:"class"`
	Kind  Kind  `json:"kind"`
	// Section is "tool", "prompt", "resource" or "template".
	Section string `json:"section"`
	// Name is the entry's name, or the URI of a resource or template.
	Name string `json:"name"`
	// Path leads to the place inside the entry, such as "input.labels[].name".
	Path string `json:"path,omitempty"`
	// Message describes the change. Any text from the contracts is in Markdown code spans.
	Message string `json:"message"`
	// Old and New are the values in full, where one value became another.
	Old *jsontree.Value `json:"old,omitempty"`
	New *jsontree.Value `json:"new,omitempty"`
	// WeakerAccess is true if callers who were refused before may be let in. That breaks
	// no client, but a reviewer should see it.
	WeakerAccess bool `json:"weakerAccess,omitempty"`
	// Accepted is true if the change is listed in the file given to [Report.Accept].
	Accepted bool `json:"accepted,omitempty"`
}

// Size is the length of each contract's entries as compact JSON, in bytes.
type Size struct {
	Old int `json:"old"`
	New int `json:"new"`
}

// Report is the outcome of a comparison.
type Report struct {
	Changes []Change // most severe first, then by entry
	Size    Size
}

// Compare lists what changed between two contracts.
func Compare(before, after *contract.Contract) Report {
	changes := slices.Concat(
		tools.compare(before.Tools, after.Tools),
		prompts.compare(before.Prompts, after.Prompts),
		resources.compare(before.Resources, after.Resources),
		templates.compare(before.ResourceTemplates, after.ResourceTemplates),
	)
	sorted.InPlace(changes, func(a, b Change) int { return cmp.Compare(b.Class, a.Class) })
	return Report{Changes: changes, Size: Size{Old: size(before), New: size(after)}}
}

// Count returns the number of changes of one class that have not been accepted.
func (r Report) Count(class Class) int {
	return len(r.filter(func(c Change) bool { return c.Class == class && !c.Accepted }))
}

func (r Report) filter(keep func(Change) bool) []Change {
	return slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool { return !keep(c) })
}

func size(c *contract.Contract) int {
	total := 0
	for _, entry := range slices.Concat(c.Tools, c.Prompts, c.Resources, c.ResourceTemplates) {
		total += len(contract.Listed(entry.JSON).String())
	}
	return total
}
