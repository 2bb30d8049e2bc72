package main

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/runtime"
)

func check[T any](t *testing.T, got T, err error, want T) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestHistory(t *testing.T) {
	dir := newRepository(t, t.TempDir())
	first := git(t, dir, "rev-parse", "HEAD")
	second := commit(t, dir, "notes.txt", "alpha\nbeta\ngamma\n")
	third := commit(t, dir, "docs/é x.md", "delta\n")
	history := &History{rootAt(t, dir)}
	summary := func(hash, subject string) Commit {
		return Commit{Hash: hash, Author: "author-1", Date: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Subject: subject}
	}

	t.Run("log with a limit", func(t *testing.T) {
		got, err := history.Log(t.Context(), LogArgs{Limit: 1})
		check(t, got, err, Log{Commits: []Commit{summary(third, "Write docs/é x.md")}, Truncated: true})
	})
	t.Run("log of a path that just fits its limit", func(t *testing.T) {
		got, err := history.Log(t.Context(), LogArgs{Path: "notes.txt", Limit: 2})
		check(t, got, err, Log{Commits: []Commit{summary(second, "Write notes.txt"), summary(first, "Write notes.txt")}})
	})
	t.Run("show", func(t *testing.T) {
		got, err := history.Show(t.Context(), ShowArgs{Repository: Repository{RepoPath: "docs"}, Revision: "main~1"})
		if err != nil || !strings.HasPrefix(got, "commit "+second) || !strings.HasSuffix(got, " beta\n+gamma\n") {
			t.Errorf("got %q, %v", got, err)
		}
	})
	t.Run("blame", func(t *testing.T) {
		got, err := history.Blame(t.Context(), BlameArgs{Path: "notes.txt", Line: 2})
		check(t, got, err, Blame{Lines: []BlamedLine{
			{Line: 2, Commit: first, Author: "author-1", Text: "beta"},
			{Line: 3, Commit: second, Author: "author-1", Text: "gamma"},
		}})
	})
	t.Run("errors", func(t *testing.T) {
		_, err := history.Log(t.Context(), LogArgs{Revision: "nowhere"})
		wantError(t, err, `no commit is named "nowhere"`)
		_, err = history.Blame(t.Context(), BlameArgs{Path: "absent.txt"})
		wantError(t, err, "absent.txt")
	})
}

func TestFiles(t *testing.T) {
	dir := newRepository(t, t.TempDir())
	commit(t, dir, "docs/é x.md", "Beta: --help\r\n"+strings.Repeat("é", maxLine)+"\n")
	write(t, dir, "staged.txt", "new\n")
	git(t, dir, "add", "staged.txt")
	write(t, dir, "notes.txt", "changed\n")
	write(t, dir, "untracked.txt", "new\n")
	files := &Files{rootAt(t, dir)}

	t.Run("status", func(t *testing.T) {
		got, err := files.Status(t.Context(), StatusArgs{})
		check(t, got, err, Status{Branch: "main", Changes: []Change{
			{Path: "notes.txt", Staged: StateUnchanged, Unstaged: StateModified},
			{Path: "staged.txt", Staged: StateAdded, Unstaged: StateUnchanged},
			{Path: "untracked.txt", Staged: StateUntracked, Unstaged: StateUntracked},
		}})
	})
	help := Match{Path: "docs/é x.md", Line: 1, Text: "Beta: --help"}
	for name, c := range map[string]struct {
		args GrepArgs
		want []Match
	}{
		"ignoring case":     {GrepArgs{Pattern: "^beta", IgnoreCase: true}, []Match{help, {Path: "notes.txt", Line: 2, Text: "beta"}}},
		"like an option":    {GrepArgs{Pattern: "--help"}, []Match{help}},
		"a long line":       {GrepArgs{Pattern: "éé"}, []Match{{Path: "docs/é x.md", Line: 2, Text: strings.Repeat("é", maxLine/2) + "…"}}},
		"nothing in a path": {GrepArgs{Pattern: "alpha", Path: "docs"}, nil},
	} {
		t.Run("grep "+name, func(t *testing.T) {
			got, err := files.Grep(t.Context(), c.args)
			check(t, got, err, Matches{Matches: c.want})
		})
	}
	t.Run("grep with a bad pattern", func(t *testing.T) {
		_, err := files.Grep(t.Context(), GrepArgs{Pattern: "("})
		wantError(t, err, "git grep: fatal")
	})
	t.Run("file", func(t *testing.T) {
		got, err := files.File(t.Context(), FileArgs{Revision: "HEAD", Path: "notes.txt"})
		check(t, got, err, "alpha\nbeta\n")
		if _, err := files.File(t.Context(), FileArgs{Revision: "HEAD", Path: "staged.txt"}); !errors.Is(err, runtime.ErrNotFound) {
			t.Errorf("a file that is not committed gave %v", err)
		}
	})
}

func TestOutputPastTheLimitIsRefused(t *testing.T) {
	dir := newRepository(t, t.TempDir())
	commit(t, dir, "large.txt", strings.Repeat("x", maxOutput+1))
	_, err := (&Files{rootAt(t, dir)}).File(t.Context(), FileArgs{Revision: "HEAD", Path: "large.txt"})
	wantError(t, err, "more than 32 MiB")
}

func TestCommandLine(t *testing.T) {
	dir := newRepository(t, t.TempDir())
	hash := git(t, dir, "rev-parse", "HEAD")
	write(t, dir, "notes.txt", "changed\n")
	for line, want := range map[string]string{
		"log":                            hash[:8] + " 2026-01-02 Write notes.txt\n",
		"show -path notes.txt":           "+alpha\n+beta\n",
		"blame -path notes.txt -limit 1": hash[:8] + " author-1 1: alpha\n... raise -limit to see more\n",
		"status":                         "unchanged  modified   notes.txt\n",
		"grep -pattern bet":              "notes.txt:2: beta\n",
		"log -revision --all":            `cannot start with "-"`,
		"log notes.txt":                  `unexpected argument "notes.txt"`,
		"push":                           `unknown command "push"`,
	} {
		var out strings.Builder
		if err := runCommand(t.Context(), &out, rootAt(t, dir), strings.Fields(line)); err != nil {
			out.WriteString(err.Error())
		}
		if !strings.Contains(out.String(), want) {
			t.Errorf("%s: got %q, want %q in it", line, &out, want)
		}
	}
}
