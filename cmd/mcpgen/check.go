package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/genfile"
)

func checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check [packages]",
		Short: "Show what is stale, and write nothing",
		Long: `Check generates in memory, and prints a unified diff of each file that is stale,
missing or orphaned. Line ends do not count. It exits with 1 if there is such a
file, and with 2 if a package has errors.`,
		Example: `  mcpgen check ./...
  mcpgen check --json ./...`,
		RunE: func(cmd *cobra.Command, patterns []string) error {
			return runCheck(cmd, patterns, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the files and diagnostics as JSON")
	return cmd
}

type checkReport struct {
	Files       []staleFile `json:"files"`
	Diagnostics diag.List   `json:"diagnostics"`
}

type staleFile struct {
	File   string `json:"file"`
	Status string `json:"status"`
	Diff   string `json:"diff"`
}

func describeChange(change genfile.Change) staleFile {
	name := filepath.ToSlash(relative(change.Path))
	return staleFile{File: name, Status: change.Status(), Diff: change.Diff(name)}
}

// print writes only the diff to stdout, so that the output can be applied as a patch.
func (f staleFile) print(cmd *cobra.Command, fix string) {
	fmt.Fprint(cmd.OutOrStdout(), f.Diff)
	cmd.PrintErrf("%s: %s; %s\n", f.File, f.Status, fix)
}

func runCheck(cmd *cobra.Command, patterns []string, asJSON bool) error {
	outputs, diagnostics, err := plan(cmd, patterns)
	if err != nil {
		return err
	}
	report := checkReport{Files: []staleFile{}, Diagnostics: append(diag.List{}, diagnostics.Sorted(workDir())...)}
	for _, output := range outputs {
		for _, change := range output.Changes {
			report.Files = append(report.Files, describeChange(change))
		}
	}
	if asJSON {
		if err := printJSON(cmd, report); err != nil {
			return err
		}
	} else {
		for _, file := range report.Files {
			file.print(cmd, "run mcpgen or go generate")
		}
		printDiagnostics(cmd, diagnostics)
	}
	switch {
	case diagnostics.HasErrors():
		return errReported
	case len(report.Files) > 0:
		return errFindings
	}
	return nil
}
