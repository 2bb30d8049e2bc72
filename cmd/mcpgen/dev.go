package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcpgen/mcpgen/internal/command/dev"
	"github.com/mcpgen/mcpgen/internal/command/source"
)

func devCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "dev [package] [-- args]",
		Short: "Serve a package over stdio, and reload it on each save",
		Long: `Dev is a stdio server for a host to keep open while you work on a main package
(default "."). On each save it regenerates, rebuilds, swaps the server's process
and tells the host that the lists changed. Calls in flight finish on the old
process. While the code does not build, the last good server keeps serving.

Errors and the changes to the contract go to stderr. The words after -- are the
server's own arguments.`,
		Example: `  In a host's config, such as .mcp.json:
  {"mcpServers": {"hello": {"command": "go", "args": ["-C", "/path/to/hello", "tool", "mcpgen", "dev"]}}}`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts := dev.Options{Dir: workDir(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, opts.Args = args[:dash], args[dash:]
			}
			if len(args) > 1 {
				return errors.New("expected one package; put the server's own arguments after --")
			}
			opts.Package = orCurrentFolder(args)[0]

			// By default, writing to a host that has gone would end mcpgen before it has stopped its servers.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			err := dev.Run(ctx, opts)
			// The go command is asked first, because a module such as hello has the name of its built program.
			if kind := (source.Spec{}).KindOf(opts.Package); err != nil && kind != source.Packages {
				return fmt.Errorf("%s is not a Go package; name the folder of the server's main function, "+
					"or serve a TOML config with mcpserve", opts.Package)
			}
			return err
		},
	}
}
