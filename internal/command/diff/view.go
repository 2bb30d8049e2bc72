package diff

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
)

// budget compares budget=. Only adding one breaks a caller, who until then got whole lists.
func (e *entryDiff) budget() {
	before, after := e.before.Get("budget"), e.after.Get("budget")
	switch had, has := hasBudget(e.before), hasBudget(e.after); {
	case has && !had:
		e.add(Breaking, budgetAdded, "", "now has a budget, so its result may hold only part of a list")
	case had && !has:
		e.add(Additive, budgetChanged, "", "no longer has a budget")
	case before != nil && after != nil && !before.Equal(after):
		e.add(Additive, budgetChanged, "", "its budget changed from %s to %s bytes", code(before.String()), code(after.String()))
	}
}

// hasBudget also looks at the schemas, since a running server does not list the key "budget".
func hasBudget(tool *jsontree.Value) bool {
	return tool.Has("budget") || contract.ShowsBudget(tool.Get("outputSchema")) ||
		tool.Get("inputSchema").Get("properties").Has(resultfit.OffsetKey)
}

// selection compares select= for a tool whose result is text. Otherwise the output schemas show the change.
func (e *entryDiff) selection() {
	if e.before.Has("outputSchema") != e.after.Has("outputSchema") {
		return // only one of the two lists its select=
	}
	before, after := e.before.Get("select").Strings(), e.after.Get("select").Strings()
	switch {
	case len(before) == 0 && len(after) > 0:
		e.add(Breaking, selectChanged, "", "now returns only %s", code(strings.Join(after, ",")))
	case len(before) > 0 && len(after) == 0:
		e.add(Additive, selectChanged, "", "now returns all properties")
	default:
		for _, path := range notCovered(before, after) {
			e.add(Breaking, selectChanged, "", "no longer returns all of %s", code(path))
		}
		for _, path := range notCovered(after, before) {
			e.add(Additive, selectChanged, "", "now returns all of %s", code(path))
		}
	}
}

// notCovered returns the paths that are neither among others nor inside one of them.
func notCovered(paths, others []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return strings.HasPrefix(path+".", other+".") })
	})
}
