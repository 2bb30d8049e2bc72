package lint

import (
	"fmt"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/lint/hosts"
	"github.com/mcpgen/mcpgen/internal/projection"
)

const (
	// largeSchema is the size in bytes, about a thousand tokens, above which a schema is worth reporting.
	largeSchema = 4000
	// maxGrowth is how many times larger than the exact schema a large projection may be.
	maxGrowth = 5
)

// checkSizes reports what may fill a model's context, whatever the host.
func (l *linter) checkSizes(t *tool) {
	exact := t.as(projection.Exact)
	if size := exact.output.size(); size > largeSchema {
		l.own(t, Finding{
			Rule: ruleLargeOutput, Severity: hosts.Note, Path: exact.output.path,
			Message: fmt.Sprintf("the schema takes %d bytes, over %d", size, largeSchema),
			Fix: "list only the properties that a model needs with select=; " +
				"fields lets the caller choose among them, and budget= limits the result's size",
		})
	}
	if list := outermostUnboundedList(exact.output); list != nil {
		l.own(t, Finding{
			Rule: ruleUnboundedList, Severity: hosts.Note, Path: exact.output.path + list.Pointer(),
			Message: "the result has a list with no limit on its length",
			Fix: "limit the result's size with budget=, or state the list's limit with maxItems; " +
				"select= and fields make each element smaller",
		})
	}
	l.checkGrowth(t, func(f *form) *schema { return f.input })
	l.checkGrowth(t, func(f *form) *schema { return f.output })
}

func (s *schema) size() int { return len(s.root.String()) }

// outermostUnboundedList returns nil if every list has a limit, or if the tool has a budget.
// One list is enough to report, since the fix is for the whole result.
func outermostUnboundedList(output *schema) *schemadoc.Node {
	if contract.ShowsBudget(output.root) {
		return nil
	}
	// The search is breadth first, and enters a definition only through a reference.
	seen := map[*jsontree.Value]bool{}
	nodes := make(map[*jsontree.Value]*schemadoc.Node, len(output.nodes))
	for _, n := range output.nodes {
		nodes[n.Schema] = n
	}
	for queue := []*jsontree.Value{output.root}; len(queue) > 0; queue = queue[1:] {
		n := nodes[queue[0]]
		if n == nil || seen[n.Schema] || n.Negates() {
			continue
		}
		seen[n.Schema] = true
		s := schemadoc.Modern(n.Schema)
		if schemadoc.HasType(s, "array") && !s.Has("maxItems") && !s.Get("items").IsFalse() {
			return n
		}
		queue = append(queue, output.refs.Target(s))
		for _, child := range n.Children() {
			if !child.IsDefinition() {
				queue = append(queue, child.Schema)
			}
		}
	}
	return nil
}

// checkGrowth reports the largest projection of one schema that a chosen host
// gets, if it is many times the size of the exact schema.
func (l *linter) checkGrowth(t *tool, side func(*form) *schema) {
	sizes := map[*form]int{}
	exact := t.as(projection.Exact)
	largest := exact
	sizes[exact] = side(exact).size()
	for _, host := range l.hosts {
		served := l.served(t, host.Profile)
		if _, measured := sizes[served]; !measured {
			sizes[served] = side(served).size()
		}
		if sizes[served] > sizes[largest] {
			largest = served
		}
	}
	if sizes[largest] > max(largeSchema, maxGrowth*sizes[exact]) {
		l.own(t, Finding{
			Rule: ruleProjectionSize, Severity: hosts.Warning, Path: side(exact).path,
			Message: fmt.Sprintf("the schema grows from %d to %d bytes under %s", sizes[exact], sizes[largest], largest.profile),
			Fix: "a profile copies a shared type to each place that uses it, and repeats a tuple's positions; " +
				"use such types in fewer places, or serve the profile exact to hosts that accept it",
		})
	}
}
