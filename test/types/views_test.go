package types

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

// A viewed is a tool that returns a list of a random struct, under a random select=, fields and budget=.
type viewed struct {
	tool, source string
	result       *shape
	list         string   // the property that holds the list
	choices      []string // the paths that are sent without fields, or that it may list
	defaults     []string
	hasFields    bool
	budget       int
	paged        bool

	items      value
	fieldLists [][]string // to call it with
}

// drawPaths returns paths into s, of which none is inside another.
func drawPaths(t *rapid.T, s *shape) (paths []string) {
	for s.elem != nil {
		s = s.elem
	}
	for _, f := range someOf(t, s.fields) {
		inside := drawPaths(t, f.shape)
		if inside == nil || oneIn(t, 4) {
			paths = append(paths, f.name)
			continue
		}
		for _, path := range inside {
			paths = append(paths, f.name+"."+path)
		}
	}
	return paths
}

// someOf returns at least one of the choices, if there are any, in a random order.
func someOf[T any](t *rapid.T, choices []T) []T {
	if len(choices) == 0 {
		return nil
	}
	return rapid.Permutation(choices).Draw(t, "order")[:1+below(t, len(choices))]
}

// project is the test's own select=. It returns the part of v, a value of s, that the paths lead to.
func project(s *shape, v value, paths []string) value {
	switch {
	case isNull(v):
		return v
	case v.Kind() == jsontree.Array:
		return mapItems(v.Items(), func(item value) value { return project(s.elem, item, paths) })
	}
	part := jsontree.NewObject()
	for _, member := range v.Members() {
		var inside []string
		for _, path := range paths {
			if rest, ok := strings.CutPrefix(path, member.Key+"."); ok {
				inside = append(inside, rest)
			}
		}
		switch {
		case s.elem != nil: // a map
			part.Set(member.Key, project(s.elem, member.Value, paths))
		case slices.Contains(paths, member.Key):
			part.Set(member.Key, member.Value)
		case inside != nil:
			f := s.fields[slices.IndexFunc(s.fields, func(f field) bool { return f.name == member.Key })]
			part.Set(member.Key, project(f.shape, member.Value, inside))
		}
	}
	return part
}

func drawViewed(t *rapid.T, index int) viewed {
	b := &builder{t: t, prefix: fmt.Sprint(index), omittable: map[string]bool{}}
	elem := b.namedObject(3)
	items := list("[]"+pick(t, "", "*")+elem.expr, elem, 0, 12)
	v := viewed{tool: fmt.Sprint("tool", index), result: items, list: "result", items: items.draw(t, 5).clean}
	results, returned := items.expr, "Items"
	if oneIn(t, 2) {
		v.list, results, returned = "list", "(before string, list "+items.expr+", after string)", `"é\n", Items, "cursor"`
		v.result = objectOf("", []field{{shape: &shape{}, name: "before"}, {shape: items, name: "list"},
			{shape: &shape{}, name: "after"}}, false)
	}
	keys := v.drawKeys(t, elem)
	const tool = "// Is under test.\n//\n//mcp:tool %s\nfunc %s(Items %s) %s { return %s }\n\n"
	v.source = b.source.String() +
		fmt.Sprintf(tool, keys, v.tool, items.expr, results, returned) +
		fmt.Sprintf(tool, "", "whole"+v.tool, items.expr, results, returned)
	return v
}

// drawKeys returns the keys of the tool's directive.
func (v *viewed) drawKeys(t *rapid.T, elem *shape) string {
	var keys []string
	top := elem.fields
	if v.list != "result" {
		top = v.result.fields
	}
	for _, f := range top {
		v.choices = append(v.choices, f.name)
	}
	if !oneIn(t, 4) {
		v.choices = drawPaths(t, elem)
		if v.list != "result" {
			for i, path := range v.choices {
				v.choices[i] = v.list + "." + path
			}
			v.choices = append(v.choices, someOf(t, []string{"before", "after"})...)
		}
		keys = append(keys, "select="+strings.Join(v.choices, ","))
	}
	v.fieldLists, v.hasFields = [][]string{nil}, !oneIn(t, 3)
	if v.hasFields {
		v.fieldLists = append(v.fieldLists, []string{}, someOf(t, v.choices), someOf(t, v.choices))
		key := "fields"
		if oneIn(t, 3) {
			v.defaults = someOf(t, v.choices)
			key += "=" + strings.Join(v.defaults, ",")
		}
		keys = append(keys, key)
	}
	if !oneIn(t, 5) {
		v.budget, v.paged = 1+below(t, 400), !oneIn(t, 4)
		keys = append(keys, fmt.Sprintf("budget=%d readonly=%t", v.budget, v.paged))
	}
	return strings.Join(keys, " ")
}

// wanted returns what a call with a list of fields must give, before its budget applies.
func (v *viewed) wanted(whole value, fields []string) value {
	paths := v.choices
	if len(fields) > 0 {
		paths = fields
	} else if v.defaults != nil {
		paths = v.defaults
	}
	if v.list == "result" {
		return jsontree.NewObject().Set("result", project(v.result, whole.Get("result"), paths))
	}
	return project(v.result, whole, paths)
}

// page is the test's own budget=. It returns the longest part of want, from an
// offset, that fits, and otherwise one element.
func (v *viewed) page(want value, offset int) value {
	all := want.Get(v.list).Items()
	if v.budget == 0 || len(all) == 0 {
		return want
	}
	for end := len(all); ; end-- {
		page := want.Clone().Set(v.list, jsontree.NewArray(all[offset:end]...))
		if end < len(all) {
			notice := jsontree.NewObject().Set("returned", jsontree.NewInt(end-offset)).Set("total", jsontree.NewInt(len(all)))
			if v.paged {
				notice.Set("next_offset", jsontree.NewInt(end))
			}
			page.Set("result_truncated", notice)
		}
		if len(page.String()) <= v.budget || end <= offset+1 {
			return page
		}
	}
}

// A viewTrial calls viewed tools, and records the calls.
type viewTrial struct {
	program   rig.Program
	server    *rig.Server
	calls     []value // the params of each tools/call
	shortened int
}

func (r *viewTrial) call(t *testing.T, tool string, arguments value) rig.Reply {
	t.Helper()
	r.calls = append(r.calls, jsontree.NewObject().Set("name", jsontree.NewString(tool)).Set("arguments", arguments.Clone()))
	return r.server.Call(t, tool, arguments.String())
}

// check calls a tool with one list of fields, and follows next_offset to the end.
func (r *viewTrial) check(t *testing.T, v *viewed, valid func(value) error, want value, fields []string) {
	t.Helper()
	arguments, collected := jsontree.NewObject().Set("Items", v.items), jsontree.NewArray()
	if fields != nil {
		arguments.Set("fields", jsontree.NewStrings(fields...))
	}
	for more := true; more; {
		reply := r.call(t, v.tool, arguments)
		page := v.page(want, len(collected.Items()))
		if reply.Structured == nil || reply.Structured.String() != page.String() || reply.Text != page.String() {
			t.Fatalf("%s(%s)\ntext %s\n got %s\nwant %s\n%s", v.tool, arguments, reply.Text, reply.Structured, page, v.source)
		}
		if err := valid(reply.Structured); err != nil {
			t.Fatalf("%s(%s) gave %s, but: %v\n%s", v.tool, arguments, reply.Text, err, v.source)
		}
		collected.Append(reply.Structured.Get(v.list).Items()...)
		notice := reply.Structured.Get("result_truncated")
		if notice != nil {
			r.shortened++
		}
		more = notice.Has("next_offset")
		arguments.Set("result_offset", notice.Get("next_offset"))
	}
	if all := want.Get(v.list); v.paged && all != nil && !collected.Equal(all) {
		t.Fatalf("the pages of %s hold %s, not %s\n%s", v.tool, collected, all, v.source)
	}
}

// runViews builds count random tools, and checks their results under a profile.
func runViews(t *testing.T, count int, profile string) *viewTrial {
	t.Helper()
	tools, source := make([]viewed, count), prelude
	for i := range tools {
		tools[i] = rapid.Custom(func(t *rapid.T) viewed { return drawViewed(t, i) }).Example(*seed<<20 + i)
		source += tools[i].source
	}
	module := testenv.Module(t, map[string]string{"views/tools.go": source})
	if diagnostics := rig.Generate(t, module, "./..."); diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	r := &viewTrial{program: rig.Build(t, module, []string{"views"})}
	r.server = r.program.Start(t, "views", profile)
	listed, tried := r.server.Tools(t), 0
	for _, v := range tools {
		whole := r.call(t, "whole"+v.tool, jsontree.NewObject().Set("Items", v.items)).Structured
		if whole == nil {
			continue // a zero value in it breaks the output schema
		}
		tried++
		valid := rig.Validator(t, listed[v.tool].Get("outputSchema"))
		for _, fields := range v.fieldLists {
			r.check(t, &v, valid, v.wanted(whole, fields), fields)
		}
	}
	t.Logf("%d tools gave %d results, of which %d were shortened", tried, len(r.calls)-count, r.shortened)
	if tried < count/2 || r.shortened < count {
		t.Error("that is too few")
	}
	return r
}

func TestRandomViews(t *testing.T) {
	t.Parallel()
	runViews(t, *typeCount/3, "exact")
}
