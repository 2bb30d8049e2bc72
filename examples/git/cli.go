package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"time"
)

const usage = `Usage:
  [flags]                   serve MCP
  [flags] log [options]     list commits
  [flags] show [options]    print a commit and its patch
  [flags] blame [options]   print who last changed each line of -path
  [flags] status [options]  list uncommitted changes
  [flags] grep [options]    print the lines that match -pattern

Options: -repo, -revision, -path, -pattern, -limit.

Flags:
`

// options holds the flags of all the commands. Each command uses some of them.
type options struct {
	Repository
	revision Revision
	path     Path
	pattern  string
	limit    Limit
}

func parseOptions(command string, args []string) (options, error) {
	var o options
	flags := flag.NewFlagSet(command, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Func("repo", "", validated(&o.RepoPath))
	flags.Func("revision", "", validated(&o.revision))
	flags.Func("path", "", validated(&o.path))
	flags.StringVar(&o.pattern, "pattern", "", "")
	flags.UintVar((*uint)(&o.limit), "limit", 0, "")
	if err := flags.Parse(args); err != nil {
		return o, fmt.Errorf("%w; run with -help for the options", err)
	}
	if flags.NArg() > 0 {
		return o, fmt.Errorf("unexpected argument %q; run with -help for the options", flags.Arg(0))
	}
	return o, nil
}

// validated calls a flag value's Validate method, as the generated decoder does for an argument.
func validated[T interface {
	~string
	Validate() error
}](target *T) func(string) error {
	return func(text string) error {
		*target = T(text)
		return (*target).Validate()
	}
}

func runCommand(ctx context.Context, w io.Writer, root Root, args []string) error {
	o, err := parseOptions(args[0], args[1:])
	if err != nil {
		return err
	}
	history, files := &History{root}, &Files{root}
	switch args[0] {
	case "log":
		log, err := history.Log(ctx, LogArgs{Repository: o.Repository, Revision: o.revision, Path: o.path, Limit: o.limit})
		for _, c := range log.Commits {
			fmt.Fprintf(w, "%.8s %s %s\n", c.Hash, c.Date.Format(time.DateOnly), c.Subject)
		}
		return finish(w, log.Truncated, err)
	case "show":
		patch, err := history.Show(ctx, ShowArgs{Repository: o.Repository, Revision: o.revision, Path: o.path})
		fmt.Fprint(w, patch)
		return err
	case "blame":
		blame, err := history.Blame(ctx, BlameArgs{Repository: o.Repository, Revision: o.revision, Path: o.path, Limit: o.limit})
		for _, l := range blame.Lines {
			fmt.Fprintf(w, "%.8s %s %d: %s\n", l.Commit, l.Author, l.Line, l.Text)
		}
		return finish(w, blame.Truncated, err)
	case "status":
		status, err := files.Status(ctx, StatusArgs{Repository: o.Repository, Limit: o.limit})
		for _, c := range status.Changes {
			fmt.Fprintf(w, "%-10s %-10s %s\n", c.Staged, c.Unstaged, c.Path)
		}
		return finish(w, status.Truncated, err)
	case "grep":
		found, err := files.Grep(ctx, GrepArgs{
			Repository: o.Repository, Pattern: o.pattern, Revision: o.revision, Path: o.path, Limit: o.limit,
		})
		for _, m := range found.Matches {
			fmt.Fprintf(w, "%s:%d: %s\n", m.Path, m.Line, m.Text)
		}
		return finish(w, found.Truncated, err)
	}
	return fmt.Errorf("unknown command %q; use log, show, blame, status or grep", args[0])
}

func finish(w io.Writer, truncated bool, err error) error {
	if truncated {
		fmt.Fprintln(w, "... raise -limit to see more")
	}
	return err
}
