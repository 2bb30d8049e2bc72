package genfile_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/internal/genfile"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func ours(content []byte) bool { return bytes.HasPrefix(content, []byte("ours\n")) }

// folder returns every file in dir, hidden ones too.
func folder(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		files[entry.Name()] = testenv.Read(t, filepath.Join(dir, entry.Name()))
	}
	return files
}

func TestCompare(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{
		"same": "ours\nb\n", "crlf": "\uFEFFours\r\nb\r\n", "stale": "ours\r\na\r\n", "theirs": "b\n", "empty": "",
	})
	want := []byte("ours\nb\n")
	for _, c := range []struct {
		name    string
		content []byte
		outcome string
	}{
		{"same", want, ""},
		{"crlf", want, ""},
		{"absent", nil, ""},
		{"theirs", want, "foreign"},
		{"theirs", nil, "foreign"},
		{"empty", nil, "foreign"},
		{"absent", want, "missing\n--- /dev/null\n+++ b/f\n@@ -0,0 +1,2 @@\n+ours\n+b\n"},
		{"stale", want, "stale\n--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n ours\n-a\n+b\n"},
		{"same", nil, "orphaned\n--- a/f\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-ours\n-b\n"},
	} {
		got := ""
		changes, err := genfile.Compare(filepath.Join(dir, c.name), c.content, ours)
		if errors.Is(err, genfile.ErrForeign) {
			got = "foreign"
		} else if err != nil {
			t.Fatal(err)
		}
		for _, change := range changes {
			got += change.Status() + "\n" + change.Diff("f")
		}
		if got != c.outcome {
			t.Errorf("%s against %q: got %q, want %q", c.name, c.content, got, c.outcome)
		}
	}
}

func TestFailureChangesNothing(t *testing.T) {
	dir := t.TempDir()
	before := map[string]string{"a": "old", "orphan": "old"}
	testenv.Write(t, dir, before)
	unwritable := filepath.Join(dir, "no-folder", "b")
	err := genfile.Apply([]genfile.Change{
		{Path: filepath.Join(dir, "a"), New: []byte("new")},
		{Path: filepath.Join(dir, "orphan")},
		{Path: unwritable, New: []byte("new")},
	})
	if err == nil || !strings.HasPrefix(err.Error(), "write "+unwritable+": ") {
		t.Errorf("got %v, want an error that names %s", err, unwritable)
	}
	if diff := cmp.Diff(before, folder(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestRunsAtOnce(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	content := bytes.Repeat([]byte("line\n"), 20000)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			for range 10 {
				genfile.Sweep(dir)
				if err := genfile.Apply([]genfile.Change{{Path: path, New: content}, {Path: path + ".orphan"}}); err != nil {
					t.Error(err)
				}
				if got, err := os.ReadFile(path); !bytes.Equal(got, content) {
					t.Errorf("read %d bytes of %d: %v", len(got), len(content), err)
				}
			}
		})
	}
	runs.Wait()
	if files := folder(t, dir); len(files) != 1 {
		t.Errorf("%d files are left, want 1", len(files))
	}
}
