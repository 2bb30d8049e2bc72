package limits

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/generate"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// checkLinear compares the work that prepare gives for n with that for 10n.
// Quadratic work would cost a hundred times as much.
func checkLinear(t *testing.T, n int, prepare func(n int) (work func())) {
	t.Helper()
	const memoryRatio, cpuRatio, cpuNoise = 30, 40, 20 * time.Millisecond
	small, large := measure(prepare(n)), measure(prepare(10*n))
	t.Logf("%d: %v; %d: %v", n, small, 10*n, large)
	if large.allocated > memoryRatio*small.allocated || *long && large.cpu > cpuRatio*small.cpu+cpuNoise {
		t.Error("the cost grows faster than the input")
	}
}

// series joins n items, in each of which # stands for its number.
func series(item string, n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(1_000_000+i))
	}
	return strings.Join(items, ",")
}

func TestLongInputs(t *testing.T) {
	n := 3000
	if *long {
		n *= 10
	}
	for name, c := range map[string]struct{ around, item string }{
		"unique numbers":       {`{"ids":[%s]}`, "#"},
		"unique objects":       {`{"set":{"members":[%s]}}`, `{"label":"#"}`},
		"unique under json=":   {`{"raw":[%s]}`, `{"id":#}`},
		"unknown keys":         {`{%s}`, `"key#":1`},
		"keys in unknown keys": {`{"other":{%s}}`, `"key#":{"a":1}`},
		"keys before a kind":   {`{"node":{%s,"kind":"leaf"}}`, `"_key#":1`},
		"map":                  {`{"names":{%s}}`, `"#":"name"`},
		"any":                  {`{"extra":{%s}}`, `"key#":[#]`},
		"numbers as JSON text": {`{"ids":"[%s]"}`, `\"#\"`},
	} {
		t.Run(name, func(t *testing.T) {
			checkLinear(t, n, func(n int) func() {
				client, arguments := connect(t), fmt.Sprintf(c.around, series(c.item, n))
				return func() { wantSuccess(t, client.call(t, "take", arguments)) }
			})
		})
	}
}

// Deeply nested input must not be scanned again at each level.
func TestDeepInputs(t *testing.T) {
	perLevel := 100
	if *long {
		perLevel *= 30
	}
	for name, c := range map[string]struct{ field, opening, middle, item, closing string }{
		"unions with the kind last": {"node", `{"child":`, `{"numbers":[%s],"kind":"leaf"}`, "#", `,"kind":"branch"}`},
		"unions by kind":            {"term", `["a",`, `[%s]`, `"#"`, `]`},
		"unique sets":               {"set", `{"members":[{},`, `{"label":"%s"}`, "#", `]}`},
	} {
		t.Run(name, func(t *testing.T) {
			checkLinear(t, 12, func(depth int) func() {
				middle := fmt.Sprintf(c.middle, series(c.item, depth*perLevel))
				arguments := fmt.Sprintf(`{%q:%s}`, c.field, nested(c.opening, middle, c.closing, depth))
				client := connect(t)
				return func() { wantSuccess(t, client.call(t, "take", arguments)) }
			})
		})
	}
}

// planner returns a function that generates code, in memory, for a tool that takes and returns T0.
func planner(t *testing.T, types string) func() diag.List {
	module := testenv.Module(t, map[string]string{
		"tools.go": "package tools\n\n// Returns it.\n//\n//mcp:tool\nfunc Echo(v T0) T0 { return v }\n\n" + types,
	})
	return func() diag.List {
		_, diagnostics, err := generate.Plan(t.Context(), module, ".")
		if err != nil {
			t.Fatal(err)
		}
		return diagnostics
	}
}

// levels declares T0 to Tn. In body, # stands for the next one.
func levels(body string, n int) string {
	var types strings.Builder
	for i := range n {
		fmt.Fprintf(&types, "type T%d struct{ %s }\n", i, strings.ReplaceAll(body, "#", fmt.Sprint("T", i+1)))
	}
	return types.String() + fmt.Sprintf("type T%d struct{ N int }\n", n)
}

func TestGeneratorWithManyTypes(t *testing.T) {
	n := 20
	if *long {
		n *= 5
	}
	checkLinear(t, n, func(n int) func() {
		var root, others strings.Builder
		for i := range n {
			fmt.Fprintf(&root, "F%d *S%[1]d\n", i)
			fmt.Fprintf(&others, "type S%d struct{ A []string; B map[string]int; C Shared }\n", i)
		}
		plan := planner(t, fmt.Sprintf("type T0 struct{\n%s}\n%stype Shared struct{ N int }\n", &root, &others))
		return func() {
			if diagnostics := plan(); diagnostics.HasErrors() {
				t.Fatal(diagnostics)
			}
		}
	})
}

// Written out in full, each of these would have 2^40 leaves. The generator must
// finish, or say that it is too large, without walking them.
func TestGeneratorWithSharedSubtypes(t *testing.T) {
	for name, body := range map[string]string{
		"plain":     "A, B *#",
		"recursive": "A, B *#; Root *T0",
		"keywords":  "\n//mcp:schema minItems=1\nA []#\n//mcp:schema maxItems=1\nB []#\n",
		"omitzero":  "A, B *# `json:\",omitzero\"`; C [0]# `json:\",omitzero\"`; D []int",
	} {
		t.Run(name, func(t *testing.T) {
			plan := planner(t, levels(body, 40))
			within(t, 512*mib, func() { t.Logf("%.300s", plan()) })
		})
	}
}
