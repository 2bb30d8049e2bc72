package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcpgen/mcpgen/internal/command/diff"
	"github.com/mcpgen/mcpgen/internal/command/diff/baseline"
	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/generate"
)

func diffCommand() *cobra.Command {
	var base, accept string
	var asJSON, asMarkdown bool
	cmd := &cobra.Command{
		Use:   "diff {OLD NEW | --base REF [packages]}",
		Short: "Classify each change to a contract as breaking, additive or wording",
		Long: `Diff compares two SOURCEs, or with --base the packages in the working tree with
the contract files that they had at a git ref. It compares what schemas mean, not
how they are written. The exit code is 1 if a change is breaking, unless it is
listed in the --accept file.

` + sourceHelp,
		Example: `  mcpgen diff --base origin/main ./...
  mcpgen diff --accept accepted.txt tools.json ./tools
  mcpgen diff --markdown https://host/mcp -- ./server`,
	}
	flags := addSourceFlags(cmd)
	cmd.Flags().StringVar(&base, "base", "", "compare packages with their contract files at this git `REF`")
	cmd.Flags().StringVar(&accept, "accept", "", "do not fail for the changes in this `FILE`, listed as diff prints them")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asMarkdown, "markdown", false, "print Markdown, for a pull request")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var accepted []byte
		if accept != "" {
			if accepted, err = os.ReadFile(accept); err != nil {
				return fmt.Errorf("--accept: %w", err)
			}
		}
		var before, after *contract.Contract
		if cmd.Flags().Changed("base") {
			before, after, err = readSince(cmd, base, args)
		} else {
			before, after, err = flags.readPair(cmd, args)
		}
		if err != nil {
			return err
		}
		report := diff.Compare(before, after)
		printDiagnostics(cmd, report.Accept(accept, accepted))
		switch {
		case asJSON:
			err = printJSON(cmd, report.JSON())
		case asMarkdown:
			_, err = fmt.Fprint(cmd.OutOrStdout(), report.Markdown())
		default:
			_, err = fmt.Fprint(cmd.OutOrStdout(), report.Text())
		}
		if err == nil && report.Count(diff.Breaking) > 0 {
			return errFindings
		}
		return err
	}
	return cmd
}

// readSince reads the packages' contract files at a ref, and compiles their current source. It does
// not read the current contract files, since a stale one could hide a change.
func readSince(cmd *cobra.Command, ref string, patterns []string) (before, after *contract.Contract, err error) {
	if cmd.ArgsLenAtDash() >= 0 {
		return nil, nil, errors.New("--base takes Go packages, and no command")
	}
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	old, err := baseline.Read(cmd.Context(), ".", ref, patterns)
	if err != nil {
		return nil, nil, err
	}
	after = &contract.Contract{}
	if len(old.Patterns) == 0 {
		return old.Contract, after, nil
	}
	results, diagnostics, err := generate.Compile(cmd.Context(), workDir(), old.Patterns...)
	switch {
	case err != nil:
		return nil, nil, err
	case diagnostics.HasErrors():
		return nil, nil, source.Mistakes(diagnostics)
	case old.Files == 0 && len(results) == 0:
		return nil, nil, fmt.Errorf("the packages have no //mcp: directives, and had no contract file at %s; "+
			"for all packages, give ./... as the argument", ref)
	case old.Files == 0:
		fmt.Fprintf(cmd.ErrOrStderr(),
			"warning: the packages had no *_mcp.gen.json at %s, so everything counts as added; commit those files\n", ref)
	}
	for _, result := range results {
		after.Add(result.Contract())
	}
	return old.Contract, after, nil
}
