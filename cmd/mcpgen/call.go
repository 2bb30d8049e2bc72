package main

import (
	"errors"
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mcpgen/mcpgen/internal/command/call"
)

func callCommand() *cobra.Command {
	var opts call.Options
	cmd := &cobra.Command{
		Use:   "call [--on SOURCE] [TOOL [key=value ... | JSON]] [-- command]",
		Short: "Call a tool and print its result",
		Long: `Call calls one tool of a server in any language. With no TOOL it lists the tools,
and with a TOOL and --help it prints that tool's parameters. Values are read and
checked by the tool's schema. The exit code is 1 if the tool reports an error.

The server is the main package in ".", which call builds, or one of:
  --on ./cmd/server       another main package
  --on server.toml        a TOML config, served by mcpserve
  --on https://host/mcp   a running server
  -- command args...      a stdio server, which call starts and stops

For a package or a config, the words after -- are the server's own arguments.`,
		Example: `  mcpgen call
  mcpgen call greet --help
  mcpgen call greet name=world excitement=3
  mcpgen call --on http://localhost:8080/mcp --json greet '{"name":"world"}'
  mcpgen call search query=mcp tags=go tags=cli -- node server.js`,
		DisableFlagsInUseLine: true,
	}
	source := addSourceFlags(cmd)
	flags := cmd.Flags()
	flags.Lookup("timeout").Usage = "how long to wait for a reply or for a report of progress"
	flags.StringVar(&opts.On, "on", "", "the server's main package, TOML config or URL")
	flags.BoolVar(&opts.JSON, "json", false, "print the whole result as JSON")
	flags.BoolVar(&opts.NoCheck, "no-check", false, "send the call even if the tool is not listed or the arguments do not fit")
	flags.BoolVarP(&opts.Verbose, "verbose", "v", false, "show what the server prints to stderr")
	flags.VarPF(helpFlag{&opts.Help}, "help", "h", "print the parameters of TOOL, or else this help").NoOptDefVal = "true"

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		spec, err := splitAtDash(cmd, args)
		if err != nil {
			return err
		}
		if len(spec.Args) > 0 {
			opts.Tool, opts.Arguments, spec.Args = spec.Args[0], spec.Args[1:], nil
		} else if opts.Help {
			return cmd.Help()
		}
		opts.Source, err = source.apply(cmd, spec)
		if err != nil {
			return err
		}
		opts.Stdin, opts.Stdout, opts.Stderr = os.Stdin, os.Stdout, os.Stderr
		opts.Interactive, opts.ShowProgress = term.IsTerminal(int(os.Stdin.Fd())), term.IsTerminal(int(os.Stderr.Fd()))

		ctx, stop := untilSignal(cmd.Context())
		defer stop()
		err = call.Run(ctx, opts)
		if errors.Is(err, call.ErrTool) {
			return errFindings
		}
		return err
	}
	return cmd
}

// helpFlag is a --help that the command handles itself. It always reads as
// false, because cobra would otherwise print the help and not run the command.
type helpFlag struct{ given *bool }

func (helpFlag) Type() string     { return "bool" }
func (helpFlag) String() string   { return "false" }
func (helpFlag) IsBoolFlag() bool { return true }

func (f helpFlag) Set(value string) (err error) {
	*f.given, err = strconv.ParseBool(value)
	return err
}
