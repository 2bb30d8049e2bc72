package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// git runs git in dir, as an author with no configuration of their own.
func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	author := []string{"-c", "user.name=author-1", "-c", "user.email=author-1@example.com"}
	cmd := exec.CommandContext(t.Context(), "git", append(author, args...)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_DATE=2026-01-02T03:04:05Z")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// commit writes one file, commits it, and returns the commit's hash.
func commit(t *testing.T, dir, name, content string) string {
	t.Helper()
	write(t, dir, name, content)
	git(t, dir, "add", "--all")
	git(t, dir, "commit", "--quiet", "--message", "Write "+name)
	return git(t, dir, "rev-parse", "HEAD")
}

// newRepository makes dir a repository with one commit, of notes.txt.
func newRepository(t *testing.T, dir string) string {
	t.Helper()
	write(t, dir, "notes.txt", "")
	git(t, dir, "init", "--quiet", "--initial-branch=main")
	commit(t, dir, "notes.txt", "alpha\nbeta\n")
	return dir
}

func rootAt(t *testing.T, dir string) Root {
	t.Helper()
	root, err := NewRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}
