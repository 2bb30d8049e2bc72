package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/mcpgen/mcpgen/internal/command/reference"
	"github.com/mcpgen/mcpgen/internal/genfile"
)

func docsCommand() *cobra.Command {
	var out, title string
	var check bool
	cmd := &cobra.Command{
		Use:   "docs [SOURCE]",
		Short: "Write a Markdown reference",
		Long: `Docs writes a reference of tools, prompts and resources, with a table of
parameters for each. The default SOURCE is the package in this folder.

` + sourceHelp,
		Example: `  mcpgen docs ./...
  mcpgen docs --out docs/tools.md ./...
  mcpgen docs --out docs/tools.md --check ./...`,
	}
	flags := addSourceFlags(cmd)
	cmd.Flags().StringVarP(&out, "out", "o", "", "write to this `file`, not to stdout")
	cmd.Flags().StringVar(&title, "title", "MCP reference", "the page's heading")
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and exit with 1 if the --out file is stale")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if check && out == "" {
			return errors.New("--check needs --out, the file to check")
		}
		if cmd.ArgsLenAtDash() < 0 {
			args = orCurrentFolder(args)
		}
		c, err := flags.read(cmd, args)
		if err != nil {
			return err
		}
		page := reference.Markdown(title, c)
		if out == "" {
			_, err := cmd.OutOrStdout().Write(page)
			return err
		}
		return savePage(cmd, out, page, check)
	}
	return cmd
}

func savePage(cmd *cobra.Command, path string, page []byte, check bool) error {
	changes, err := genfile.Compare(path, page, reference.Replaceable)
	switch {
	case errors.Is(err, genfile.ErrForeign):
		return fmt.Errorf("%s: %w; give --out another name", path, err)
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	case len(changes) == 0:
		return nil
	case check:
		describeChange(changes[0]).print(cmd, "run the same command without --check")
		return errFindings
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	genfile.Sweep(filepath.Dir(path))
	return genfile.Apply(changes)
}
