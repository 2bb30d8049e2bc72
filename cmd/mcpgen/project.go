package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/projection"
	"github.com/mcpgen/mcpgen/internal/text"
)

func projectCommand() *cobra.Command {
	var profile string
	cmd := &cobra.Command{
		Use:   "project --profile PROFILE SOURCE",
		Short: "Print the tools as a profile projects them",
		Long: `Project prints {"tools": […]} with each schema rewritten by a profile. A tool
that the profile cannot express has its portable form, and gets a warning.

` + sourceHelp,
	}
	source := addSourceFlags(cmd)
	cmd.Flags().StringVar(&profile, "profile", projection.Portable, "one of "+strings.Join(projection.Profiles(), ", "))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := projection.CheckProfile(profile); err != nil {
			return err
		}
		listed, err := source.read(cmd, args)
		if err != nil {
			return err
		}
		tools := jsontree.NewArray()
		var warnings diag.List
		for _, entry := range listed.Tools {
			tool, fallback, err := projection.ProjectTool(profile, contract.Listed(entry.JSON))
			if err != nil {
				return err
			}
			if fallback != "" {
				warnings.Warnf(entry.Pos, "tool %s has its portable form, since %s cannot express %s",
					text.Printable(entry.Name()), profile, text.Printable(fallback))
			}
			tools.Append(tool)
		}
		printDiagnostics(cmd, warnings)
		_, err = cmd.OutOrStdout().Write(jsontree.NewObject().Set("tools", tools).Indented())
		return err
	}
	return cmd
}
