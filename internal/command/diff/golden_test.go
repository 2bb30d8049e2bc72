package diff

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected changes in testdata")

// Each case of an archive is a line of old JSON, a line of new JSON, and the expected changes.
func golden(t *testing.T, name string, run func(t *testing.T, before, after string) []Change) {
	path := filepath.Join("testdata", name)
	archive := txtar.Parse([]byte(strings.ReplaceAll(testenv.Read(t, path), "\r\n", "\n")))
	for i, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			parts := strings.SplitN(string(file.Data), "\n", 3)
			var got strings.Builder
			for _, c := range run(t, parts[0], parts[1]) {
				fmt.Fprintf(&got, "%s [%s] %s: %s\n", c.Class, c.Kind,
					strings.Join(strings.Fields(c.Section+" "+c.Name+" "+c.Path), " "), c.Message)
			}
			archive.Files[i].Data = []byte(parts[0] + "\n" + parts[1] + "\n" + got.String())
			if d := cmp.Diff(parts[2], got.String()); d != "" && !*update {
				t.Errorf("(-want +got)\n%s", d)
			}
		})
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func parse(t *testing.T, text string) *contract.Contract {
	t.Helper()
	c, err := source.ParseJSON("case", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func bothWays(before, after *jsontree.Value) []Change {
	return append(compareSchemas(input, before, after), compareSchemas(output, before, after)...)
}

func TestEntries(t *testing.T) {
	golden(t, "entries.txtar", func(t *testing.T, before, after string) []Change {
		return Compare(parse(t, before), parse(t, after)).Changes
	})
}

func TestSchemas(t *testing.T) {
	golden(t, "schemas.txtar", func(_ *testing.T, before, after string) []Change {
		return bothWays(jsontree.MustParse(before), jsontree.MustParse(after))
	})
}

func TestSameMeaning(t *testing.T) {
	golden(t, "same.txtar", func(t *testing.T, before, after string) []Change {
		a, b := jsontree.MustParse(before), jsontree.MustParse(after)
		if changes := append(bothWays(a, b), bothWays(b, a)...); len(changes) > 0 {
			t.Errorf("changes: %+v", changes)
		}
		return nil
	})
}

func TestEveryKindHasAGoldenCase(t *testing.T) {
	cases := testenv.Read(t, "testdata/entries.txtar") + testenv.Read(t, "testdata/schemas.txtar")
	declared := regexp.MustCompile(`Kind = "(.+)"`).FindAllStringSubmatch(testenv.Read(t, "kinds.go"), -1)
	if len(declared) == 0 {
		t.Fatal("found no kinds")
	}
	manual := testenv.Read(t, filepath.Join(testenv.Root(), "docs", "diff.md"))
	for _, kind := range declared {
		if !strings.Contains(cases, " ["+kind[1]+"] ") {
			t.Errorf("no golden case gives %s", kind[1])
		}
		if !strings.Contains(manual, "`"+kind[1]+"`") {
			t.Errorf("the manual does not list %s", kind[1])
		}
	}
}
