//go:build unix

package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// skipped holds the start of each block that TestPages does not check, with the reason.
var skipped = map[string]string{
	"go mod init ": "it fetches mcpgen; TestTutorial runs it",
	"go tool mcpgen call --on ./examples/git ": "it needs a git checkout; internal/testing/clients runs it",
	"go test work":                        "it would run this test again",
	"go test -tags external ":             "it is a step of .ci/run",
	"MCPGEN_TESTDATA=":                    "it is a part of go test ./...",
	"cd bench\n":                          "the benchmark takes minutes; the tests in bench/ run its short form",
	"go run . -servers ":                  "it is the benchmark again",
	"name: mcpgen\n":                      ".ci/run gives it to actionlint",
	"FROM golang:":                        "it needs a container engine, and its page says that no test runs it",
	"livenessProbe:":                      "it needs a cluster, and its page says that no test runs it",
	"{\n  \"$schema\": \"https://static.": "only the MCP Registry reads it, and its page says that no test runs it",
	"*_mcp.gen.go ":                       "only git and GitHub read it",
	"Go packages ─►":                      "it is a diagram",
}

func TestPages(t *testing.T) {
	bin := t.TempDir()
	mcpgen := strings.TrimSpace(testenv.Go(t, testenv.Module(t, nil), "tool", "-n", "mcpgen"))
	if err := os.Symlink(mcpgen, filepath.Join(bin, "mcpgen")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(testenv.Build(t, testenv.Root(), "./cmd/mcpserve"), filepath.Join(bin, "mcpserve")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))

	used := map[string]bool{}
	for _, name := range glob(t, readme, "docs/*.md") {
		p := readPage(t, name)
		p.blocks = slices.DeleteFunc(p.blocks, func(b block) bool {
			for start := range skipped {
				if strings.HasPrefix(b.text, start) {
					used[start] = true
					return true
				}
			}
			return false
		})
		if name == tutorial {
			continue
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			r := setUp(t, p)
			for _, b := range p.blocks {
				r.follow(p, b)
			}
		})
	}
	for start, reason := range skipped {
		if !used[start] {
			t.Errorf("no block starts with %q, which is skipped because %s", start, reason)
		}
	}
}

var include = regexp.MustCompile(`\{\{(.+)\}\}\n`)

// setUp prepares a page's module, and removes from p the blocks that were copied into the module.
func setUp(t *testing.T, p *page) *reader {
	r := &reader{t: t, dir: testenv.Module(t, map[string]string{"show/show.go": testenv.Read(t, "testdata/show.go")})}
	name := strings.TrimSuffix(filepath.Base(p.path), ".md")
	setup, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if os.IsNotExist(err) {
		return r
	} else if err != nil {
		t.Fatal(err)
	}
	take := func(marker string) string {
		start := include.FindStringSubmatch(marker)[1]
		i := slices.IndexFunc(p.blocks, func(b block) bool { return strings.HasPrefix(b.text, start) })
		if i < 0 {
			t.Fatalf("%s has no block that starts with %q", p.path, start)
		}
		text := p.blocks[i].text
		p.blocks = slices.Delete(p.blocks, i, i+1)
		return text
	}
	for _, file := range setup.Files {
		testenv.Write(t, r.dir, map[string]string{file.Name: include.ReplaceAllStringFunc(string(file.Data), take)})
	}
	r.setup = r.run(r.dir, string(setup.Comment))
	return r
}
