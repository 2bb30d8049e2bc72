package directive

import (
	goflag "flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

var update = goflag.Bool("update", false, "rewrite the reference in docs/directives.md")

const referenceMarker = "<!-- The rest is generated: go test ./internal/parse/directive -update -->\n"

func markdown() string {
	var b strings.Builder
	for _, s := range table {
		fmt.Fprintf(&b, "\n### `%s%s`\n\nOn %s. %s\n", Prefix, s.name, s.on, s.summary)
		if len(s.keys) > 0 {
			b.WriteString("\n| Key | Meaning |\n|---|---|\n")
		}
		var notForItems []string
		for _, k := range s.keys {
			fmt.Fprintf(&b, "| `%s` | %s |\n", strings.ReplaceAll(k.usage(), "|", `\|`), k.description())
			if !k.items {
				notForItems = append(notForItems, "`"+k.name+"`")
			}
		}
		if s.name == Schema {
			fmt.Fprintf(&b, "\n%s It does not go with %s.\n", itemsNote, strings.Join(notForItems, ", "))
		}
	}
	return b.String()
}

func TestReferenceIsCurrent(t *testing.T) {
	path := filepath.Join(testenv.Root(), "docs", "directives.md")
	prose, reference, found := strings.Cut(strings.ReplaceAll(testenv.Read(t, path), "\r\n", "\n"), referenceMarker)
	if !found {
		t.Fatalf("%s has lost the line %s", path, referenceMarker)
	}
	if *update {
		if err := os.WriteFile(path, []byte(prose+referenceMarker+markdown()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(reference, markdown()); diff != "" {
		t.Errorf("run this test with -update (-page +table):\n%s", diff)
	}
	for line := range strings.Lines(prose) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, Prefix) && strings.Contains(read(line), "!") {
			t.Errorf("the example %s gives %s", line, read(line))
		}
	}
}

func TestHelpHasEveryKey(t *testing.T) {
	sections := strings.Split(Help(), "\n\n")[1:]
	for i, s := range table {
		for _, k := range s.keys {
			if !strings.HasPrefix(sections[i], Prefix+s.name) || !strings.Contains(sections[i], "\n    "+k.usage()+" ") {
				t.Errorf("no line for %s of %s", k.name, s.name)
			}
		}
	}
}
