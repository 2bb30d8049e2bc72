package lint

import (
	"fmt"
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/lint/hosts"
)

// listChecks has the check of each rule that is about the whole list. A check returns a message, or ""
// if it finds nothing.
var listChecks = map[string]func([]*form) string{
	"over-100-tools": moreToolsThan(100),
	"over-128-tools": moreToolsThan(128),
	"shared-id":      sharedID,
	"anthropic-size": anthropicSize,
}

func (l *linter) checkList(tools []*tool) {
	named := map[[2]string]bool{}
	for _, t := range tools {
		key := [2]string{t.JSON.Get("router").Text(), t.Name()} // Each router may have its own tool of a name.
		if named[key] {
			l.own(t, Finding{
				Rule: ruleDuplicate, Severity: hosts.Error,
				Message: "another tool has this name",
				Fix:     "rename one, or lint each server by itself",
			})
		}
		named[key] = true
	}
	for _, rule := range l.rules {
		if listChecks[rule.ID] == nil {
			continue
		}
		var found findings
		l.affected(rule, func(effect hosts.Effect, host hosts.Host) {
			var forms []*form
			for _, t := range tools {
				if !slices.Contains(t.Silenced, rule.ID) {
					forms = append(forms, l.served(t, host.Profile))
				}
			}
			if message := listChecks[rule.ID](forms); message != "" {
				found.add(rule, spot{message: message}, effect, host)
			}
		})
		for _, f := range found.list {
			l.report.Findings = append(l.report.Findings, *f)
		}
	}
}

func moreToolsThan(limit int) func([]*form) string {
	return func(forms []*form) string {
		return when(len(forms) > limit, fmt.Sprintf("there are %d tools, over %d", len(forms), limit))
	}
}

func sharedID(forms []*form) string {
	first := map[string]*form{}
	for _, f := range forms {
		switch id := f.output.root.Get("$id").Text(); {
		case id == "":
		case first[id] == nil:
			first[id] = f
		case !schemadoc.Same(first[id].output.root, f.output.root):
			return fmt.Sprintf("the outputs of %s and %s differ, and both have the $id %q",
				first[id].tool.Name(), f.tool.Name(), id)
		}
	}
	return ""
}

func anthropicSize(forms []*form) string {
	var optional, unions int
	for _, f := range forms {
		for _, n := range f.input.nodes {
			optional += len(schemadoc.Optional(n.Schema))
			if n.Keyword == "properties" && (n.Schema.Has("anyOf") || n.Schema.Get("type").Kind() == jsontree.Array) {
				unions++
			}
		}
	}
	return when(len(forms) > 20 || optional > 24 || unions > 16,
		fmt.Sprintf("the list has %d tools, %d optional properties and %d unions; the limits are 20, 24 and 16",
			len(forms), optional, unions))
}
