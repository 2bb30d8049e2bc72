// Mcpgen writes an MCP server's schemas, codecs and dispatch table from annotated Go source.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// A command returns one of these when it has already printed its own messages.
// Any other error is printed, and gives exit code 2.
var (
	// errFindings gives exit code 1: a stale file, a breaking change, a lint error or a tool error.
	errFindings = errors.New("findings")
	// errReported gives exit code 2: the command could not do its work.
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
	root := generateCommand()
	root.Version = currentVersion()
	root.SetVersionTemplate("mcpgen {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(
		callCommand(), checkCommand(), devCommand(), diffCommand(), docsCommand(),
		importCommand(), initCommand(), lintCommand(), projectCommand(),
		&cobra.Command{Use: "directives", Short: "Every //mcp: directive, with its keys", Long: directive.Help()},
	)
	refuseUnknownTopics(root)
	return root
}

// flagAdvice is for the commands whose users often mean an unknown flag for a tool or a server.
var flagAdvice = map[string]string{
	"call": "write a tool's arguments as key=value, and a server's flags after --",
	"dev":  "put the server's own flags after --",
}

func explainFlagError(cmd *cobra.Command, err error) error {
	if advice, ok := flagAdvice[cmd.Name()]; ok && strings.HasPrefix(err.Error(), "unknown flag") {
		return fmt.Errorf("%w; %s, or see '%s --help'", err, advice, cmd.CommandPath())
	}
	return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
}

// refuseUnknownTopics makes an unknown help topic or shell an error.
// By default, cobra prints the general help and exits with 0.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error { return findTopic(root, args) }
		case "completion":
			// Cobra checks a command's arguments only if it has a RunE function.
			cmd.Args = func(cmd *cobra.Command, args []string) error {
				if len(args) > 0 {
					return fmt.Errorf("unknown shell %q; use one of %s", args[0], strings.Join(subcommands(cmd), ", "))
				}
				return nil
			}
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}

func findTopic(root *cobra.Command, args []string) error {
	parent, rest, err := root.Find(args)
	if err != nil || len(rest) == 0 {
		return err
	}
	if near := diag.Closest(rest[0], subcommands(parent)); near != "" {
		return fmt.Errorf("unknown topic %q; %s", rest[0], diag.DidYouMean(near))
	}
	return fmt.Errorf("unknown topic %q; see '%s --help'", rest[0], parent.CommandPath())
}

func subcommands(cmd *cobra.Command) []string {
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	return names
}

// version is set by scripts/release.
var version string

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Replace == nil && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
