package golden

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

const existingTools = `
type Store struct{}

type Page struct {
	//mcp:schema pattern=^[a-z]+$
	Cursor string
	Range  struct{ From, To int }
}

// Does one thing.
//mcp:tool
func Ping() {}

// Does one thing.
//mcp:tool
func List(page Page) Page { return page }

// Does one thing.
//mcp:tool
func (*Store) Get() {}
`

func TestAddingAToolOnlyAddsLines(t *testing.T) {
	additions := map[string]string{
		"no arguments":                  "// Is added.\n//mcp:tool\nfunc Added() {}",
		"a pattern":                     "type Code struct {\n//mcp:schema pattern=^[0-9]+$\nCode string\n}\n\n// Is added.\n//mcp:tool\nfunc Added(Code) {}",
		"a type that another tool uses": "// Is added.\n//mcp:tool\nfunc Added(page Page) Page { return page }",
		"an unnamed struct":             "// Is added.\n//mcp:tool\nfunc Added(struct{ N int }) {}",
		"the Go name of a method":       "// Is added.\n//mcp:tool name=added\nfunc Get() {}",
	}
	module := testenv.Module(t, nil)
	generate := func(t *testing.T, added string) map[string]string {
		dir := filepath.Join(module, "tools")
		testenv.Write(t, dir, map[string]string{sourceFile: "package tools\n\n" + added + "\n" + existingTools})
		if problems := rig.Generate(t, module, "./tools"); len(problems) > 0 {
			t.Fatal(problems)
		}
		return map[string]string{
			goFile:       testenv.Read(t, filepath.Join(dir, goFile)),
			contractFile: testenv.Read(t, filepath.Join(dir, contractFile)),
		}
	}
	before := generate(t, "")
	for name, added := range additions {
		t.Run(name, func(t *testing.T) {
			for file, after := range generate(t, added) {
				if len(after) <= len(before[file]) {
					t.Errorf("%s did not grow", file)
				}
				if line, lost := firstLostLine(before[file], after); lost {
					t.Errorf("%s: this line was changed or moved: %s", file, line)
				}
			}
		})
	}
}

// firstLostLine returns the first line of before that after lacks, or has out of order.
func firstLostLine(before, after string) (line string, lost bool) {
	rest := "\n" + after
	for line := range strings.Lines(before) {
		_, following, found := strings.Cut(rest, "\n"+line)
		if !found {
			return line, true
		}
		rest = "\n" + following
	}
	return "", false
}
