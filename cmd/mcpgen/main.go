// Mcpgen writes an MCP server's schemas, codecs and dispatch table from annotated Go source.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/source"
)

// A command returns one of these once it has printed all that there is to say.
// Any other error is printed, and gives exit code 2.
var (
	// errFindings gives exit code 1: something is stale, breaking, or a lint error.
	errFindings = errors.New("findings")
	// errReported gives exit code 2: the job could not be done.
	errReported = errors.New("reported")
)

func main() {
	cmd, err := rootCommand().ExecuteC()
	os.Exit(exitCode(cmd, err))
}

func exitCode(cmd *cobra.Command, err error) int {
	var mistakes source.Mistakes
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return 1
	case errors.Is(err, errReported):
	case errors.As(err, &mistakes):
		printDiagnostics(cmd, diag.List(mistakes))
	default:
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: %v\n", cmd.CommandPath(), err)
	}
	return 2
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{Use: "mcpgen"}
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	root.AddCommand(lintCommand(), projectCommand(), diffCommand(), importCommand())
	return root
}
