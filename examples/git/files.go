package main

import (
	"bufio"
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/runtime"
)

// Files answers questions about files. Their content always comes from a
// commit, where a symbolic link is only text and leads nowhere.
type Files struct{ root Root }

// StatusArgs are the arguments of [Files.Status].
type StatusArgs struct {
	Repository
	Limit Limit `json:"limit,omitempty"`
}

// Status is how the working tree differs from the last commit.
type Status struct {
	// The current branch. Absent when HEAD is detached.
	Branch  string   `json:"branch,omitempty"`
	Changes []Change `json:"changes"`
	// Whether there are more than the limit.
	Truncated bool `json:"truncated"`
}

// Change is a file with uncommitted changes.
type Change struct {
	Path     string `json:"path"`
	Staged   State  `json:"staged"`
	Unstaged State  `json:"unstaged"`
}

// State is what happened to a file.
type State string

// The states. A renamed file is one deleted and one added.
const (
	StateUnchanged  State = "unchanged"
	StateAdded      State = "added"
	StateModified   State = "modified"
	StateDeleted    State = "deleted"
	StateUntracked  State = "untracked"
	StateConflicted State = "conflicted"
)

// Status lists the files with uncommitted changes.
//
//mcp:tool title="List uncommitted changes" readonly openworld=false timeout=30s
func (f *Files) Status(ctx context.Context, args StatusArgs) (Status, error) {
	repo, err := f.root.open(ctx, args.Repository)
	if err != nil {
		return Status{}, err
	}
	if err := repo.disableFilters(ctx); err != nil {
		return Status{}, err
	}
	branch, err := repo.output(ctx, "branch", "--show-current")
	if err != nil {
		return Status{}, err
	}
	// Looking inside a submodule would run git there, with that repository's filters.
	changes, truncated, err := list(ctx, repo, args.Limit, parseChange,
		"status", "--porcelain=v1", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=dirty")
	return Status{Branch: strings.TrimSpace(branch), Changes: changes, Truncated: truncated}, err
}

func parseChange(out *bufio.Reader) (Change, error) {
	f, err := fields(out, "\x00")
	if err != nil {
		return Change{}, err
	}
	if len(f[0]) < len("XY p") {
		return Change{}, fmt.Errorf("unexpected output from git status: %q", f[0])
	}
	code, name := f[0][:2], f[0][3:]
	if strings.Contains(code, "U") || code == "AA" || code == "DD" {
		return Change{Path: name, Staged: StateConflicted, Unstaged: StateConflicted}, nil
	}
	return Change{Path: name, Staged: stateOf(code[0]), Unstaged: stateOf(code[1])}, nil
}

func stateOf(code byte) State {
	switch code {
	case ' ':
		return StateUnchanged
	case 'A':
		return StateAdded
	case 'D':
		return StateDeleted
	case '?':
		return StateUntracked
	}
	return StateModified
}

// GrepArgs are the arguments of [Files.Grep].
type GrepArgs struct {
	Repository
	// A POSIX extended regular expression.
	//mcp:schema minLength=1 maxLength=1000
	Pattern    string   `json:"pattern"`
	IgnoreCase bool     `json:"ignore_case,omitempty"`
	Revision   Revision `json:"revision,omitempty"`
	// Only this file or folder.
	Path  Path  `json:"path,omitempty"`
	Limit Limit `json:"limit,omitempty"`
}

// Matches are the lines that a search found.
type Matches struct {
	Matches []Match `json:"matches"`
	// Whether there are more than the limit.
	Truncated bool `json:"truncated"`
}

// Match is a line that matches.
type Match struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Grep searches the text files of a commit. It does not see uncommitted changes.
//
//mcp:tool title="Search files" readonly openworld=false timeout=30s
//mcp:tool select=matches.path,matches.line,matches.text,truncated fields budget=100KiB
func (f *Files) Grep(ctx context.Context, args GrepArgs) (Matches, error) {
	repo, commit, err := f.root.openAt(ctx, args.Repository, args.Revision)
	if err != nil {
		return Matches{}, err
	}
	command := []string{
		"grep", "-z", "-I", "--line-number", "--no-column", "--no-color", "--extended-regexp",
		"--no-textconv", "--no-recurse-submodules",
	}
	if args.IgnoreCase {
		command = append(command, "--ignore-case")
	}
	command = append(command, "-e", args.Pattern, commit, "--", args.Path.orTop())
	matches, truncated, err := list(ctx, repo, args.Limit, parseMatch, command...)
	if foundNothing(err) {
		err = nil
	}
	return Matches{Matches: matches, Truncated: truncated}, err
}

func parseMatch(out *bufio.Reader) (Match, error) {
	f, err := fields(out, ":\x00\x00\n") // commit, path, line, text
	if err != nil {
		return Match{}, err
	}
	line, err := strconv.Atoi(f[2])
	return Match{Path: f[1], Line: line, Text: clip(f[3])}, err
}

// FileArgs are the variables of [Files.File]'s URI.
type FileArgs struct {
	// A hash, a branch or a tag.
	Revision Revision `json:"revision"`
	Path     Path     `json:"path"`
}

// File is a file of the root's repository, as it was at a revision.
//
//mcp:resource uri=repo://files/{revision}/{+path} title="A file at a revision" mime=text/plain
func (f *Files) File(ctx context.Context, args FileArgs) (string, error) {
	repo, commit, err := f.root.openAt(ctx, Repository{}, args.Revision)
	if err != nil {
		return "", err
	}
	blob, err := repo.output(ctx, "rev-parse", "--verify", "--quiet", commit+":"+path.Clean(string(args.Path)))
	if foundNothing(err) {
		return "", runtime.ErrNotFound
	} else if err != nil {
		return "", err
	}
	return repo.output(ctx, "cat-file", "blob", strings.TrimSpace(blob))
}
