package main

import (
	"bufio"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// History answers questions about commits.
type History struct{ root Root }

// LogArgs are the arguments of [History.Log].
type LogArgs struct {
	Repository
	Revision Revision `json:"revision,omitempty"`
	// Only commits that touch this file or folder.
	Path  Path  `json:"path,omitempty"`
	Limit Limit `json:"limit,omitempty"`
}

// Log is a list of commits, newest first.
type Log struct {
	Commits []Commit `json:"commits"`
	// Whether there are more than the limit.
	Truncated bool `json:"truncated"`
}

// Commit is a commit's summary.
type Commit struct {
	Hash    string    `json:"hash"`
	Author  string    `json:"author"`
	Date    time.Time `json:"date"`
	Subject string    `json:"subject"`
}

// Log lists the commits that lead to a revision, newest first.
//
//mcp:tool title="List commits" readonly openworld=false timeout=30s
//mcp:tool select=commits.hash,commits.author,commits.date,commits.subject,truncated fields
func (h *History) Log(ctx context.Context, args LogArgs) (Log, error) {
	repo, commit, err := h.root.openAt(ctx, args.Repository, args.Revision)
	if err != nil {
		return Log{}, err
	}
	command := []string{"log", "-z", "--no-show-signature", "--format=%H%x00%an%x00%at%x00%s", commit, "--"}
	commits, truncated, err := list(ctx, repo, args.Limit, parseCommit, withPath(command, args.Path)...)
	return Log{Commits: commits, Truncated: truncated}, err
}

// withPath adds path, if there is one. Even "." would hide merges and empty commits.
func withPath(command []string, path Path) []string {
	if path == "" {
		return command
	}
	return append(command, string(path))
}

func parseCommit(out *bufio.Reader) (Commit, error) {
	f, err := fields(out, "\x00\x00\x00\x00")
	if err != nil {
		return Commit{}, err
	}
	seconds, err := strconv.ParseInt(f[2], 10, 64)
	return Commit{Hash: f[0], Author: f[1], Date: time.Unix(seconds, 0).UTC(), Subject: clip(f[3])}, err
}

// ShowArgs are the arguments of [History.Show].
type ShowArgs struct {
	Repository
	Revision Revision `json:"revision,omitempty"`
	// Only the changes to this file or folder.
	Path Path `json:"path,omitempty"`
}

// Show prints a commit's message and patch. A long patch is cut short: ask
// again with a path to see the rest.
//
// ---
// The result is a string, so the runtime does the cutting.
//
//mcp:tool title="Show a commit" readonly openworld=false timeout=30s
func (h *History) Show(ctx context.Context, args ShowArgs) (string, error) {
	repo, commit, err := h.root.openAt(ctx, args.Repository, args.Revision)
	if err != nil {
		return "", err
	}
	return repo.output(ctx, withPath([]string{
		"show", "--format=medium", "--stat", "--patch", "--no-color", "--submodule=short",
		"--no-ext-diff", "--no-textconv", "--no-show-signature", commit, "--",
	}, args.Path)...)
}

// BlameArgs are the arguments of [History.Blame].
type BlameArgs struct {
	Repository
	// The file, relative to the top of the repository.
	Path     Path     `json:"path"`
	Revision Revision `json:"revision,omitempty"`
	// The line to start from. The first if left out.
	//mcp:schema minimum=1
	Line  uint32 `json:"line,omitempty"`
	Limit Limit  `json:"limit,omitempty"`
}

// Blame is the origin of a run of lines.
type Blame struct {
	Lines []BlamedLine `json:"lines"`
	// Whether the file goes on.
	Truncated bool `json:"truncated"`
}

// BlamedLine is a line, and the commit that last changed it.
type BlamedLine struct {
	Line   int    `json:"line"`
	Commit string `json:"commit"`
	Author string `json:"author"`
	Text   string `json:"text"`
}

// Blame tells which commit last changed each line of a file.
//
//mcp:tool title="Blame a file" readonly openworld=false timeout=30s
//mcp:tool select=lines.line,lines.commit,lines.author,lines.text,truncated fields budget=100KiB
func (h *History) Blame(ctx context.Context, args BlameArgs) (Blame, error) {
	repo, commit, err := h.root.openAt(ctx, args.Repository, args.Revision)
	if err != nil {
		return Blame{}, err
	}
	command := []string{"blame", "--line-porcelain", "--no-textconv", "--no-ignore-revs-file"}
	if args.Line > 1 {
		command = append(command, fmt.Sprintf("-L%d,", args.Line))
	}
	lines, truncated, err := list(ctx, repo, args.Limit, parseBlamedLine, append(command, commit, "--", args.Path.orTop())...)
	return Blame{Lines: lines, Truncated: truncated}, err
}

// parseBlamedLine reads a header, lines of "key value", and then the text after a tab.
func parseBlamedLine(out *bufio.Reader) (BlamedLine, error) {
	var blamed BlamedLine
	header, err := out.ReadString('\n')
	if err != nil {
		return blamed, err
	}
	if _, err := fmt.Sscan(header, &blamed.Commit, new(int), &blamed.Line); err != nil {
		return blamed, fmt.Errorf("unexpected output from git blame: %q", header)
	}
	for {
		f, err := fields(out, "\n")
		if err != nil {
			return blamed, err
		}
		if author, ok := strings.CutPrefix(f[0], "author "); ok {
			blamed.Author = author
		}
		if text, ok := strings.CutPrefix(f[0], "\t"); ok {
			blamed.Text = clip(text)
			return blamed, nil
		}
	}
}

// Focus is what a review looks at.
type Focus string

// The kinds of review.
const (
	FocusCorrectness Focus = "correctness"
	FocusSecurity    Focus = "security"
	FocusReadability Focus = "readability"
)

// ReviewArgs are the arguments of [History.ReviewCommit].
type ReviewArgs struct {
	Repository
	Revision Revision `json:"revision,omitempty"`
	Focus    Focus    `json:"focus"`
}

// ReviewCommit asks for a review of one commit.
//
//mcp:prompt title="Review a commit"
func (h *History) ReviewCommit(ctx context.Context, args ReviewArgs) (string, error) {
	patch, err := h.Show(ctx, ShowArgs{Repository: args.Repository, Revision: args.Revision})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Review this commit for %s. Name the file and line of each finding.\n\n%s", args.Focus, patch), nil
}
