package parse

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
)

// readTrim reads the key trim of //mcp:schema on a field.
func (p *parser) readTrim(field *model.Field, arg *directive.Arg) {
	if !arg.On() {
		return
	}
	if t := field.Type.Held(); t.Kind != model.Slice && t.Kind != model.Invalid {
		p.diags.Errorf(arg.Pos, "trim marks the list that budget= shortens, and %s is %s; put it on a slice",
			p.fields[field].goName, t.Noun())
		return
	}
	p.fields[field].trim = true
}

// readBudget applies budget= to the result, after select= has narrowed it.
func (v *viewer) readBudget() {
	h, budget := &v.tool.Handler, v.directive.Get("budget")
	if budget == nil {
		return
	}
	root := h.Value.Held()
	var path []string
	if root.Kind != model.Slice {
		path = v.findList(root, budget)
		if path == nil {
			return
		}
	}
	if root.Kind == model.Struct && !h.WrapsResult() {
		if taken := fieldNamed(v.p.resultFields(root), resultfit.TruncatedKey); taken != nil {
			v.p.diags.Errorf(budget.Pos, "budget adds the property %q, which the result of %s already has, at %s; "+
				"give that one another name in JSON", taken.Name, h.Func, taken.Pos.Brief())
		}
	}
	v.view.Budget, _ = resultfit.ParseSize(budget.Text()) // the directive's scanner has checked it
	v.view.Paged = v.directive.Get("readonly").On()
	h.Value = v.markTrimmed(h.Value, "", path)
	if h.WrapsResult() {
		path = slices.Insert(path, 0, model.ResultKey)
	}
	v.view.List = strings.Join(path, ".")
}

// findList returns the path of the list to shorten in a result that is not itself
// a list. It returns nil after reporting that there is not exactly one.
func (v *viewer) findList(root *model.Type, budget *directive.Arg) []string {
	subject := "the result of " + v.f.obj.Name()
	if v.view.Select != nil {
		subject = "the selected part of " + subject
	}
	if root.Kind != model.Struct {
		v.p.diags.Errorf(budget.Pos, "budget drops elements from a list, and %s is %s; "+
			"return a slice or a struct with one, or remove budget", subject, root.Noun())
		return nil
	}
	lists, fix := v.markedLists(root), "keep //mcp:schema trim on only one of them"
	if len(lists) == 0 {
		fix = "mark the one to shorten with //mcp:schema trim, or list only one in select="
		for _, field := range v.p.resultFields(root) {
			if field.Type.Held().Kind == model.Slice {
				lists = append(lists, []string{field.Name})
			}
		}
	}
	switch len(lists) {
	case 0:
		v.p.diags.Errorf(budget.Pos, "budget drops elements from a list, and %s has no top-level list; "+
			"mark a list in a nested struct with //mcp:schema trim, or remove budget", subject)
		return nil
	case 1:
		return lists[0]
	}
	var names []string
	for _, list := range lists {
		names = append(names, strings.Join(list, "."))
	}
	v.p.diags.Errorf(budget.Pos, "budget drops elements from one list, and %s has several (%s); %s",
		subject, strings.Join(names, ", "), fix)
	return nil
}

// markedLists returns the paths of the least deeply nested fields that are
// marked trim. It looks only through structs, since a field inside a list or a map occurs many times.
func (v *viewer) markedLists(root *model.Type) (marked [][]string) {
	type holder struct {
		t    *model.Type
		path []string
	}
	visited := map[*model.Body]bool{}
	for level := []holder{{t: root}}; len(level) > 0 && len(marked) == 0; {
		var next []holder
		for _, h := range level {
			for _, field := range v.p.resultFields(h.t) {
				path := append(slices.Clip(h.path), field.Name)
				if inner := field.Type.Held(); v.p.fields[field].trim && inner.Kind == model.Slice {
					marked = append(marked, path)
				} else if inner.Kind == model.Struct && !visited[h.t.Body] {
					next = append(next, holder{inner, path})
				}
			}
			visited[h.t.Body] = true
		}
		level = next
	}
	return marked
}

// markTrimmed returns a copy of t, which is at a path of the result, in which the list at rest is Trimmed.
func (v *viewer) markTrimmed(t *model.Type, at string, rest []string) *model.Type {
	copied := v.copyForView(t, at)
	switch t.Kind {
	case model.Slice:
		// A shortened list may have one element, and one that starts past the end has none.
		copied.Trimmed, copied.Keywords.MinItems = true, nil
	case model.Struct:
		field := fieldNamed(copied.Body.Fields, rest[0])
		field.Type = v.markTrimmed(field.Type, joinPath(at, field.Name), rest[1:])
	default:
		copied.Elem = v.markTrimmed(t.Elem, at, rest)
	}
	return copied
}
