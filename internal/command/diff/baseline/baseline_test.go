package baseline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// commit makes a repository whose module lies in svc, and returns that folder.
func commit(t *testing.T) string {
	root := t.TempDir()
	files := map[string]string{"svc/go.mod": "module example.com/svc\n\ngo 1.26.0\n",
		"svc/nested/go.mod": "module example.com/nested\n"}
	for _, dir := range []string{"svc", "svc/a", "svc/a/deep", "svc/ab", "svc/gone", "svc/odd näme",
		"svc/nested", "svc/testdata", "svc/_old", "other"} {
		files[dir+"/p.go"] = "package p\n"
		files[dir+"/p_mcp.gen.json"] = `{"format":1,"tools":[{"name":"` + filepath.Base(dir) + `"}]}`
	}
	files["svc/a/p_mcp.gen.go"] = "package p\n"
	for _, name := range []string{"svc/a/v1_mcp.gen.json", "svc/saved/p_mcp.gen.json"} {
		files[name] = `{"format":1,"tools":[{"name":"copy"}]}`
	}
	testenv.Write(t, root, files)
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "Start", "--no-verify", "--no-gpg-sign"}} {
		testenv.Output(t, testenv.Command(t, root, "git",
			append([]string{"-c", "user.name=user-1", "-c", "user.email=user-1@example.com"}, args...)...))
	}
	if err := os.RemoveAll(filepath.Join(root, "svc", "gone")); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(root, "svc")
}

func TestRead(t *testing.T) {
	dir := commit(t)
	for pattern, want := range map[string]string{
		".":                       "svc",
		"./a":                     "a",
		"./a/p.go":                "a",
		"a/p.go":                  "a",
		"./a/...":                 "a deep",
		"./a...":                  "a ab deep",
		"./...":                   "a ab deep gone odd näme svc",
		"./testdata":              "testdata",
		"./gone":                  "gone",
		"./new":                   "",
		"../other":                "other",
		"example.com/svc":         "svc",
		"example.com/svc/a/...":   "a deep",
		filepath.Join(dir, "ab/"): "ab",
	} {
		b, err := Read(t.Context(), dir, "HEAD", []string{pattern, pattern})
		if err != nil {
			t.Fatalf("%s: %v", pattern, err)
		}
		var names []string
		for _, tool := range b.Contract.Tools {
			names = append(names, tool.Name())
		}
		slices.Sort(names)
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
		if dropped := len(b.Patterns) == 0; dropped != (pattern == "./gone") {
			t.Errorf("%s: left to load: %q", pattern, b.Patterns)
		}
	}
}

func TestRefusals(t *testing.T) {
	dir := commit(t)
	for _, c := range []struct{ ref, pattern, want string }{
		{"--all", ".", "is not a git ref"},
		{"", ".", "is not a git ref"},
		{"missing", ".", `git has no commit "missing"`},
		{"HEAD", "../..", "outside the git repository"},
		{"HEAD", "tools.json", "not a package of this module"},
	} {
		if _, err := Read(t.Context(), dir, c.ref, []string{c.pattern}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q %q: got %v, want %q", c.ref, c.pattern, err, c.want)
		}
	}
}
