package parse_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// manyTools has an enum and a nested struct for each tool.
func manyTools(n int) string {
	var b strings.Builder
	b.WriteString("package p\n\nimport (\n\t\"context\"\n\n\t\"" + testenv.ModulePath + "/runtime\"\n)\n")
	for i := range n {
		b.WriteString(strings.ReplaceAll(`
type Mode# string

const (
	On#  Mode# = "on" // On.
	Off# Mode# = "off"
)

type Args# struct {
	// The owner.
	//mcp:schema minLength=1
	Owner string
	// The page.
	//mcp:schema minimum=1 default=1
	Page  int
	Mode  *Mode#
	Files []struct{ Path, Content string }
}

// D.
//
//mcp:tool readonly
func Tool#(context.Context, Args#) (*runtime.Result, error) { return nil, nil }
`, "#", fmt.Sprint(i)))
	}
	return b.String()
}

// sharedSubtypes has 2^depth paths to its last type.
func sharedSubtypes(depth int) string {
	var b strings.Builder
	b.WriteString("package p\n\n// D.\n//mcp:tool\nfunc Do(a struct{\n//mcp:schema header\nH string\nT T0}) T0 { return a.T }\n")
	for i := range depth {
		fmt.Fprintf(&b, "type T%d struct {\n// A.\nA *T%d\nB []T%[2]d\nC A%[1]d\n}\ntype A%[1]d = struct{ L, R *A%[2]d }\n", i, i+1)
	}
	fmt.Fprintf(&b, "type T%d struct{}\ntype A%[1]d = int\n", depth)
	return b.String()
}

func TestSharedSubtypesAreReadOnce(t *testing.T) {
	t.Parallel()
	results := load(t, scratch(t, map[string]string{"a.go": sharedSubtypes(200)}))
	if r := results[0]; len(r.Diagnostics) > 0 || r.Package == nil {
		t.Fatalf("got %v", r.Diagnostics)
	}
}

// BenchmarkLoad sets parsing beside a bare go/packages load of the same package.
func BenchmarkLoad(b *testing.B) {
	for _, c := range []struct{ name, source string }{
		{"tools=117", manyTools(117)}, {"tools=1170", manyTools(1170)},
		{"depth=200", sharedSubtypes(200)}, {"depth=2000", sharedSubtypes(2000)},
	} {
		dir := testenv.Module(b, map[string]string{"a.go": c.source})
		b.Run(c.name, func(b *testing.B) {
			load(b, dir) // warms the build cache
			b.ReportAllocs()
			for b.Loop() {
				if r := load(b, dir)[0]; len(r.Diagnostics) > 0 {
					b.Fatal(r.Diagnostics)
				}
			}
		})
		if c.name != "tools=117" {
			continue
		}
		b.Run(c.name+"/bare", func(b *testing.B) {
			config := &packages.Config{Dir: dir, Mode: packages.LoadSyntax}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := packages.Load(config, "."); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
