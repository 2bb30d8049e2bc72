package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpgen/mcpgen/internal/command/importer"
	"github.com/mcpgen/mcpgen/internal/command/importer/folder"
	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/diag"
)

func importCommand() *cobra.Command {
	var out, pkg string
	var only []string
	cmd := &cobra.Command{
		Use:   "import SOURCE --out DIR",
		Short: "Write annotated Go from existing schemas",
		Long: `Import writes a Go file for each tool, prompt and resource of SOURCE, with its
types and a handler to fill in. DIR may be new, or hold a package already. If any
of the files exists, none is written. Anything that could not be imported as
plain Go is reported. For an OpenAPI document or a database, use mcpserve import.

` + sourceHelp,
		Example: `  mcpgen import tools.json --out ./tools
  mcpgen import --only get_issue --out ./tools -- ./old-server`,
	}
	flags := addSourceFlags(cmd)
	cmd.Flags().StringVar(&out, "out", "", "the folder, `DIR`, to write to")
	cmd.Flags().StringVar(&pkg, "package", "", "the package's `NAME` (default: that of the package in DIR, or of DIR itself)")
	cmd.Flags().StringSliceVar(&only, "only", nil, "import only the entries with these `NAMES`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if meansMCPServe(args) {
			return fmt.Errorf("this command reads MCP tools; you may want 'mcpserve import %s'", args[0])
		}
		if out == "" {
			return errors.New("no folder to write to; give --out DIR")
		}
		target, err := folder.Inspect(out, pkg)
		if err != nil {
			return err
		}
		listed, err := flags.read(cmd, args)
		if err != nil {
			return err
		}
		if err := keepOnly(listed, only); err != nil {
			return err
		}
		result, err := importer.Import(listed, target)
		if err != nil {
			return err
		}
		if err := folder.Create(out, result.Files); err != nil {
			return err
		}
		for _, note := range result.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), note)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(),
			"Files written to %s: %d. Run go generate there, and fill in the handlers.\n", out, len(result.Files))
		return err
	}
	return cmd
}

// meansMCPServe reports whether args start with a subcommand of mcpserve import, and not with a file of that name.
func meansMCPServe(args []string) bool {
	return len(args) > 1 && (args[0] == "openapi" || args[0] == "database") && source.Spec{}.KindOf(args[0]) != source.JSON
}

// keepOnly cuts a contract down to the named entries, if any are named.
func keepOnly(c *contract.Contract, wanted []string) error {
	var names []string
	for _, list := range []*[]contract.Entry{&c.Tools, &c.Prompts, &c.Resources, &c.ResourceTemplates} {
		*list = slices.DeleteFunc(*list, func(entry contract.Entry) bool {
			names = append(names, entry.Name())
			return len(wanted) > 0 && !slices.Contains(wanted, entry.Name())
		})
	}
	if len(names) == 0 {
		return errors.New("the source lists nothing to import")
	}
	var problems []string
	for _, name := range wanted {
		if slices.Contains(names, name) {
			continue
		}
		problem := fmt.Sprintf("the source has nothing named %q", name)
		if closest := diag.Closest(name, names); closest != "" {
			problem += "; " + diag.DidYouMean(strconv.Quote(closest))
		}
		problems = append(problems, problem)
	}
	if problems != nil {
		return errors.New(strings.Join(problems, "\n"))
	}
	return nil
}
