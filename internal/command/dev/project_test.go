package dev

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func TestProject(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, dir, map[string]string{
		"go.mod": "module example.com/m\n\ngo 1.26\n\nrequire example.com/dep v0.0.0\n\nreplace example.com/dep => ./dep\n",
		"main.go": "//mcp:config file=conf/tools.toml\npackage main\n\nimport (\n_ \"embed\"\n_ \"example.com/dep\"\n" +
			"_ \"example.com/m/tools\"\n_ \"example.com/m/plain\"\n_ \"example.com/m/later\"\n)\n\n" +
			"//go:embed static/a.txt\nvar a string\n",
		"static/a.txt":     "",
		"tools/tools.go":   "package tools\r\n\r\n//mcp:tool doc=\"docs/a b.md\"\r\nfunc A() {}\r\n",
		"plain/plain.go":   "package plain\n",
		"unused/unused.go": "package unused\n",
		"dep/go.mod":       "module example.com/dep\n",
		"dep/dep.go":       "package dep\n\n//mcp:tool\nfunc A() {}\n",
	})
	p, err := listProject(t.Context(), dir, ".")
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"example.com/m/tools", "example.com/m"}; !slices.Equal(p.generated, want) {
		t.Errorf("generates %q, want %q", p.generated, want)
	}
	for name, want := range map[string]bool{
		"go.mod": true, "new.go": true, "plain/plain.go": true, "later/later.go": true, "dep/dep.go": true,
		"static/b.txt": true, "tools/docs/a b.md": true, "conf/tools.toml": true, "conf/seed.sql": true,

		"unused/unused.go": false, "main_test.go": false, "main_mcp.gen.go": false, "main_mcp.gen.json": false,
		".#main.go": false, "main.go~": false, "server.log": false, "conf/data.db": false,
	} {
		if got := p.inputs.has(filepath.Join(dir, name)); got != want {
			t.Errorf("%s is an input: %t", name, got)
		}
	}
}
