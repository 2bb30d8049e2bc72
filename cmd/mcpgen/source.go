package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/contract"
)

// sourceHelp ends the help of each command that takes a SOURCE.
const sourceHelp = `SOURCE is one of:
  ./...                 Go packages
  tools.json, -         a tools/list result or a contract file, or the same on stdin
  server.toml           a TOML config
  https://host/mcp      a running server
  -- command args...    a stdio server, which mcpgen starts and stops`

// sourceFlags are the flags of a command that takes a SOURCE.
type sourceFlags struct {
	timeout time.Duration
	headers []string
}

func addSourceFlags(cmd *cobra.Command) *sourceFlags {
	f := &sourceFlags{}
	cmd.Flags().DurationVar(&f.timeout, "timeout", source.DefaultTimeout, "how long a server has to start and send its lists")
	cmd.Flags().StringArrayVar(&f.headers, "header", nil, "a `'Name: value'` header for a server's URL (repeatable)")
	return f
}

// read reads all of a command's arguments as one SOURCE.
func (f *sourceFlags) read(cmd *cobra.Command, args []string) (*contract.Contract, error) {
	spec, err := splitAtDash(cmd, args)
	if err != nil {
		return nil, err
	}
	return f.readSpec(cmd, spec)
}

// readPair reads the arguments OLD NEW, or OLD -- command.
func (f *sourceFlags) readPair(cmd *cobra.Command, args []string) (before, after *contract.Contract, err error) {
	spec, err := splitAtDash(cmd, args)
	switch {
	case err != nil:
		return nil, nil, err
	case len(spec.Args)+min(len(spec.Command), 1) != 2:
		return nil, nil, errors.New("expected two sources: OLD NEW, or OLD -- command")
	case len(spec.Args) == 2 && spec.Args[0] == "-" && spec.Args[1] == "-":
		return nil, nil, errors.New("only one of OLD and NEW can be read from stdin")
	}
	before, err = f.readSpec(cmd, source.Spec{Args: spec.Args[:1]})
	if err != nil {
		return nil, nil, err
	}
	after, err = f.readSpec(cmd, source.Spec{Args: spec.Args[1:], Command: spec.Command})
	return before, after, err
}

func splitAtDash(cmd *cobra.Command, args []string) (source.Spec, error) {
	switch dash := cmd.ArgsLenAtDash(); dash {
	case -1:
		return source.Spec{Args: args}, nil
	case len(args):
		return source.Spec{}, errors.New("expected a server's command after --")
	default:
		return source.Spec{Args: args[:dash], Command: args[dash:]}, nil
	}
}

// apply returns spec with the values of --timeout and --header.
func (f *sourceFlags) apply(cmd *cobra.Command, spec source.Spec) (source.Spec, error) {
	if f.timeout <= 0 {
		return spec, fmt.Errorf("--timeout is %s; give a positive time, such as 30s", f.timeout)
	}
	spec.Stdin, spec.Timeout, spec.Header = cmd.InOrStdin(), f.timeout, http.Header{}
	spec.Warn = func(message string) { fmt.Fprintln(cmd.ErrOrStderr(), "warning:", message) }
	for _, header := range f.headers {
		name, value, ok := strings.Cut(header, ":")
		if !ok {
			// The message does not quote the header, which may contain a token.
			return spec, errors.New("a --header has no colon; write it as 'Name: value'")
		}
		spec.Header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return spec, nil
}

func (f *sourceFlags) readSpec(cmd *cobra.Command, spec source.Spec) (*contract.Contract, error) {
	spec, err := f.apply(cmd, spec)
	if err != nil {
		return nil, err
	}
	ctx := cmd.Context()
	if len(spec.Command) > 0 {
		var stop func()
		ctx, stop = untilSignal(ctx)
		defer stop()
	}
	return source.Read(ctx, spec)
}

// untilSignal returns a context that ends when mcpgen is asked to stop. A command
// that starts a server needs it, because signals from the terminal do not reach the server.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
