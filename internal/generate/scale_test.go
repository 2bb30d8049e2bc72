package generate_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/generate"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// planUnions returns a function that generates for n unions, which all share one of their two methods.
func planUnions(tb testing.TB, n int) func() {
	var source strings.Builder
	source.WriteString("package p\n")
	for i := range n {
		source.WriteString(strings.ReplaceAll(`
//mcp:union discriminator=kind
type Event# interface { String() string; isEvent#() }

type Opened# struct{ By string }
func (Opened#) isEvent#() {}
func (Opened#) String() string { return "" }

type Closed# struct{ Opened# }

// Records an event.
//
//mcp:tool
func Record#(args struct{ Event Event# }) {}
`, "#", fmt.Sprint(i)))
	}
	dir := testenv.Module(tb, map[string]string{"a.go": source.String()})
	return func() {
		outputs, diagnostics, err := generate.Plan(tb.Context(), dir, ".")
		if err != nil || len(diagnostics) > 0 || len(outputs) != 1 {
			tb.Fatal(err, diagnostics)
		}
	}
}

// Allocated bytes stand for the work, because time would depend on the machine's load.
func TestWorkIsLinearInUnions(t *testing.T) {
	allocated := func(n int) float64 {
		var before, after runtime.MemStats
		plan := planUnions(t, n)
		runtime.ReadMemStats(&before)
		plan()
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	if ratio := allocated(500) / allocated(50); ratio > 12 {
		t.Errorf("ten times the unions allocate %.1f times as much", ratio)
	}
}

func BenchmarkUnions(b *testing.B) {
	for _, n := range []int{200, 2000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			plan := planUnions(b, n)
			b.ReportAllocs()
			for b.Loop() {
				plan()
			}
		})
	}
}
