// Mcpserve serves the tools of a TOML config over MCP, with no Go code.
//
//	mcpserve CONFIG [--database PATH-OR-URL] [--base-url URL] [flags]
//
// It exits with 2 if the server could not be started or has failed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/mcpgen/mcpgen/internal/command/serveconfig"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

func main() {
	var server runtime.Options
	var tools declared.Options
	flags := newFlags(&server, &tools)
	paths := parse(flags, os.Args[1:])
	if len(paths) != 1 {
		flags.Usage()
		os.Exit(2)
	}
	if err := serve(context.Background(), paths[0], server, tools); err != nil {
		fmt.Fprintln(os.Stderr, "mcpserve:", err)
		os.Exit(2)
	}
}

func newFlags(server *runtime.Options, tools *declared.Options) *flag.FlagSet {
	flags := flag.NewFlagSet("mcpserve", flag.ExitOnError)
	flags.Usage = func() {
		fmt.Fprint(flags.Output(), "Usage: mcpserve CONFIG [flags]\n\n"+
			"Serves the tools of one TOML config over stdio, or over HTTP with --http.\n\n")
		flags.PrintDefaults()
	}
	server.RegisterFlags(flags)
	flags.Func("database", "use this SQLite file or server `URL` in place of the config's", override(&tools.Database))
	flags.Func("base-url", "replace the backend's base `URL`, and send every other request to its origin too",
		override(&tools.BaseURL))
	flags.BoolVar(&tools.AllowTokenPassthrough, "allow-token-passthrough", false,
		"let oauth_passthrough send callers' tokens to the backend, which MCP forbids")
	flags.IntVar(&tools.MaxRows, "max-rows", 0, "the maximum number of rows in a SQL result (default 1000)")
	flags.IntVar(&server.MaxTextBytes, "max-text-bytes", 0, "the size at which a result is truncated (default 100 KiB)")
	flags.IntVar(&tools.MaxResponseBytes, "max-response-bytes", 0, "the maximum size of the backend's reply (default 4 MiB)")
	flags.DurationVar(&tools.ScriptTimeout, "script-timeout", 0, "how long a script may take (default 30s)")
	flags.IntVar(&tools.MaxScriptCalls, "max-script-calls", 0,
		"the maximum number of requests in one run of a script (default 50)")
	flags.IntVar(&tools.MaxScriptBytes, "max-script-bytes", 0,
		"how much memory one run of a script may hold (default 256 MiB)")
	flags.IntVar(&tools.MaxScriptWorkers, "max-script-workers", 0, "how many scripts may run at once (default 16)")
	return flags
}

// override returns a flag handler that rejects a blank value. A shell expands an
// unset variable to a blank, and ignoring the flag would then send calls that were
// meant for a test copy to the real database or API.
func override(setting *string) func(string) error {
	return func(value string) error {
		*setting = value
		if strings.TrimSpace(value) == "" {
			return errors.New("it is blank; leave the flag out to use the value in the config")
		}
		return nil
	}
}

// parse returns the arguments that are not flags. Flags may come before or after them.
func parse(flags *flag.FlagSet, args []string) (rest []string) {
	for {
		_ = flags.Parse(args) // exits on an error
		if flags.NArg() == 0 {
			return rest
		}
		rest, args = append(rest, flags.Arg(0)), flags.Args()[1:]
	}
}

func serve(ctx context.Context, path string, server runtime.Options, tools declared.Options) error {
	config, problems := serveconfig.Load(path)
	fmt.Fprint(os.Stderr, problems.Sorted(""))
	if problems.HasErrors() {
		return errors.New("the config has errors")
	}
	router, closer, err := config.Open(ctx, tools)
	if err != nil {
		return err
	}
	defer closer.Close()
	server.Name, server.Version, server.Instructions = config.Name, config.Version, config.Description
	return runtime.Run(ctx, server, router)
}
