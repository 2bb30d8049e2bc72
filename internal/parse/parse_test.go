package parse_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/mcpgen/mcpgen/internal/parse"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

var update = flag.Bool("update", false, "rewrite the want section of each case")

// TestCases loads every archive in testdata as a folder of one module. The last
// section of each, "want", holds the diagnostics of its packages, and the model
// of those that have no errors. Line ends must make no difference.
func TestCases(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	archives, files := map[string]*txtar.Archive{}, map[string]string{}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		archives[name] = txtar.Parse([]byte(strings.ReplaceAll(testenv.Read(t, path), "\r\n", "\n")))
		for _, file := range archives[name].Files {
			files[name+"/"+file.Name] = string(file.Data)
		}
	}
	dir := testenv.Module(t, files)
	results := load(t, dir, "./...")
	for name, content := range files {
		files[name] = strings.ReplaceAll(content, "\n", "\r\n")
	}
	testenv.Write(t, dir, files)
	fromCRLF := load(t, dir, "./...")

	for _, name := range slices.Sorted(maps.Keys(archives)) {
		t.Run(name, func(t *testing.T) {
			archive := archives[name]
			want := &archive.Files[len(archive.Files)-1]
			if want.Name != "want" {
				t.Fatal("the last section must be named want")
			}
			got := summary(results, filepath.Join(dir, name))
			if *update {
				want.Data = []byte(got)
				if err := os.WriteFile(filepath.Join("testdata", name+".txtar"), txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(got, summary(fromCRLF, filepath.Join(dir, name))); diff != "" {
				t.Errorf("(-LF +CRLF):\n%s", diff)
			}
		})
	}
}

func load(tb testing.TB, dir string, patterns ...string) []parse.Result {
	tb.Helper()
	results, err := parse.Load(tb.Context(), dir, patterns...)
	if err != nil {
		tb.Fatal(err)
	}
	return results
}

// summary prints the results for the packages in and under dir.
func summary(results []parse.Result, dir string) string {
	if real, err := filepath.EvalSymlinks(dir); err == nil && len(results) > 0 &&
		strings.HasPrefix(results[0].Dir, filepath.Dir(real)) {
		dir = real
	}
	var b strings.Builder
	for _, r := range results {
		if rel, err := filepath.Rel(dir, r.Dir); err != nil || !filepath.IsLocal(rel) {
			continue
		}
		for _, d := range r.Diagnostics.Sorted(dir) {
			d.File = filepath.ToSlash(d.File)
			b.WriteString(d.Error() + "\n")
		}
		if r.Package != nil && !r.Diagnostics.HasErrors() {
			b.WriteString(dump(r.Package))
		}
	}
	return b.String()
}
