package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/generate"
)

func generateCommand() *cobra.Command {
	var verbose bool
	cmd := &cobra.Command{
		Use:   "mcpgen [packages]",
		Short: "Generate an MCP server from annotated Go",
		Long: `Mcpgen turns Go functions marked //mcp:tool, //mcp:prompt or //mcp:resource into
an MCP server. For each package (default ".") it writes:

  <package>_mcp.gen.go     schemas, codecs and the MCPRouter functions
  <package>_mcp.gen.json   the contract, for review and for mcpgen diff

It writes only what changed, and nothing for a package with errors.

Exit codes: 0 success; 1 a stale file, a breaking change, a lint error or a
tool error; 2 the command could not run.`,
		Example: `  mcpgen init              start a server in this module
  mcpgen ./...             generate every package
  mcpgen call TOOL k=v     call a tool of the server in this folder
  mcpgen check ./...       fail if a generated file is stale
  mcpgen help directives   list the //mcp: directives

In a Go file:
  //go:generate go tool mcpgen`,
		Args: refuseMistypedCommand,
		RunE: func(cmd *cobra.Command, patterns []string) error {
			return runGenerate(cmd, patterns, verbose)
		},
	}
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "name each file that is written or removed")
	return cmd
}

func runGenerate(cmd *cobra.Command, patterns []string, verbose bool) error {
	outputs, diagnostics, err := plan(cmd, patterns)
	if err != nil {
		return err
	}
	written, failures := generate.Write(outputs)
	for _, output := range written {
		for _, change := range output.Changes {
			switch {
			case !verbose:
			case change.New == nil:
				cmd.PrintErrln("removed", relative(change.Path))
			default:
				cmd.PrintErrln("wrote", relative(change.Path))
			}
		}
	}
	diagnostics = append(diagnostics, failures...)
	if file := os.Getenv("GOFILE"); file != "" { // set by go generate
		diagnostics = append(diagnostics, generate.RerunWarnings(written, filepath.Join(workDir(), file))...)
	}
	printDiagnostics(cmd, diagnostics)
	if diagnostics.HasErrors() {
		return errReported
	}
	return nil
}

// plan generates in memory. It is the first step of both mcpgen and mcpgen check.
func plan(cmd *cobra.Command, patterns []string) ([]generate.Output, diag.List, error) {
	patterns = orCurrentFolder(patterns)
	outputs, diagnostics, err := generate.Plan(cmd.Context(), workDir(), patterns...)
	if len(diagnostics) == 0 && !slices.ContainsFunc(outputs, func(o generate.Output) bool { return o.Annotated }) {
		diagnostics.Warnf(diag.Position{}, "no //mcp: directives in %q; see 'mcpgen help directives'",
			strings.Join(patterns, " "))
	}
	return outputs, diagnostics, err
}

func orCurrentFolder(args []string) []string {
	if len(args) == 0 {
		return []string{"."}
	}
	return args
}

// refuseMistypedCommand suggests the right command for a word such as "chek",
// which would otherwise be loaded as a package.
func refuseMistypedCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 || strings.ContainsAny(args[0], `./\`) {
		return nil
	}
	if info, err := os.Stat(args[0]); err == nil && info.IsDir() {
		return fmt.Errorf("%q is a folder; name its package as ./%[1]s", args[0])
	}
	meant := map[string]string{"version": "mcpgen --version", "generate": "mcpgen"}[args[0]]
	for _, sub := range cmd.Commands() {
		if diag.Closest(args[0], []string{sub.Name()}) != "" {
			meant = sub.CommandPath()
		}
	}
	if meant != "" {
		return fmt.Errorf("unknown command %q; %s", args[0], diag.DidYouMean("'"+meant+"'"))
	}
	return nil
}
