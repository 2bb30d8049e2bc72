package main

import (
	"cmp"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/mcpgen/mcpgen/internal/lint"
	"github.com/mcpgen/mcpgen/internal/lint/hosts"
	"github.com/mcpgen/mcpgen/internal/sorted"
	"github.com/mcpgen/mcpgen/internal/text"
)

func lintCommand() *cobra.Command {
	var opts lint.Options
	var asJSON, notes bool
	cmd := &cobra.Command{
		Use:   "lint SOURCE",
		Short: "Say what each host would refuse or drop, and how large the list is",
		Long: `Lint checks tools against what hosts are known to do with their schemas.
Tools from Go or TOML are checked as they would be served to each host, and
any others as they are. The exit code is 1 if there is an error.

` + sourceHelp,
	}
	source := addSourceFlags(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&opts.Hosts, "host", nil,
		"check only these `hosts`; portable names all that the default profile is for (default: all but the strict modes)")
	flags.StringVar(&opts.Profile, "profile", "", "check the tools as this profile projects them, against its hosts")
	flags.StringSliceVar(&opts.Silenced, "nolint", nil, "turn these `rules` off")
	flags.IntVar(&opts.MaxBytes, "max-bytes", 0, "fail if the list takes more bytes than this")
	flags.BoolVar(&notes, "notes", false, "also print the notes: what hosts hide from the model, and large results")
	flags.BoolVar(&asJSON, "json", false, "print the findings and sizes as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := opts.Validate(); err != nil {
			return err
		}
		listed, err := source.read(cmd, args)
		if err != nil {
			return err
		}
		report, err := lint.Run(listed, opts)
		if err != nil {
			return err
		}
		dir := workDir()
		for i, finding := range report.Findings {
			report.Findings[i].Position = finding.RelativeTo(dir)
		}
		if asJSON {
			err = printJSON(cmd, report)
		} else {
			err = printLint(cmd, report, notes)
		}
		if err == nil && report.Count(hosts.Error) > 0 {
			return errFindings
		}
		return err
	}
	return cmd
}

// printLint prints the sizes, largest first, to stdout, and then the findings to stderr.
func printLint(cmd *cobra.Command, report *lint.Report, notes bool) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "bytes\t~tokens\t  tool")
	largestFirst := func(a, b lint.Size) int { return cmp.Compare(b.Bytes, a.Bytes) }
	for _, size := range sorted.Copy(report.Tools, largestFirst) {
		fmt.Fprintf(table, "%d\t%d\t  %s\n", size.Bytes, size.Tokens, text.Printable(size.Name))
	}
	fmt.Fprintf(table, "%d\t%d\t  in all\n", report.Total.Bytes, report.Total.Tokens)
	if err := table.Flush(); err != nil {
		return err
	}
	least := hosts.Warning
	if notes {
		least = hosts.Note
	}
	fmt.Fprint(cmd.ErrOrStderr(), report.Text(least))
	summary := fmt.Sprintf("tools: %d, errors: %d, warnings: %d, notes: %d", len(report.Tools),
		report.Count(hosts.Error), report.Count(hosts.Warning), report.Count(hosts.Note))
	if !notes && report.Count(hosts.Note) > 0 {
		summary += " (--notes shows them)"
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), summary)
	return err
}
