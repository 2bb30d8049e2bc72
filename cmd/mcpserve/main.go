// Mcpserve serves the tools of a TOML config over MCP, with no Go code.
//
//	mcpserve CONFIG [--database PATH-OR-URL] [--base-url URL] [flags]
//	mcpserve check CONFIG [--database PATH-OR-URL]
//	mcpserve import openapi FILE --out CONFIG [--only ID,…] [--tag TAG,…]
//	mcpserve import database PATH-OR-URL --out CONFIG
//
// It exits with 1 if check finds a statement that the database refuses, and with 2
// on any other failure.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"strings"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/mcpgen/mcpgen/cmd/mcpserve/internal/telemetry"
	"github.com/mcpgen/mcpgen/internal/command/serveconfig"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

const usage = `Usage: mcpserve CONFIG [flags]
       mcpserve check CONFIG [flags]
       ` + importOpenAPIUsage + `
       ` + importDatabaseUsage + `

Serves the tools of one TOML config over stdio, or over HTTP with --http.
check prepares the config's SQL without running it, and import writes a new config.

`

// version is set by scripts/archives.
var version string

func main() {
	err := run(context.Background(), os.Args[1:])
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "mcpserve:", err)
	if errors.Is(err, errCheckFailed) {
		os.Exit(1)
	}
	os.Exit(2)
}

// run chooses the command. A config may itself be named import or check, so those
// words are commands only when another argument that is not a flag follows them.
func run(ctx context.Context, args []string) error {
	if len(args) > 1 && args[0] == "import" && !strings.HasPrefix(args[1], "-") {
		return runImport(ctx, args[1], args[2:])
	}
	server := runtime.Options{Name: "mcpserve", Version: version} // for --version; the config replaces both
	var tools declared.Options
	flags := newFlags(&server, &tools)
	var taskDatabase string
	flags.Func("task-database", "keep tasks in this SQLite file or postgres:// `URL`, and not in memory", override(&taskDatabase))
	words := parse(flags, args)
	if len(words) == 2 && words[0] == "check" {
		return check(ctx, words[1], tools)
	}
	if len(words) != 1 || isBareCommand(words[0]) {
		flags.Usage()
		os.Exit(2)
	}
	return serve(ctx, words[0], taskDatabase, server, tools)
}

// isBareCommand reports whether word is a command that lacks its arguments, and not a config.
func isBareCommand(word string) bool {
	_, err := os.Stat(word)
	return (word == "import" || word == "check") && err != nil
}

func usageOf(flags *flag.FlagSet, text string) func() {
	return func() {
		fmt.Fprint(flags.Output(), text)
		flags.PrintDefaults()
	}
}

func newFlags(server *runtime.Options, tools *declared.Options) *flag.FlagSet {
	flags := flag.NewFlagSet("mcpserve", flag.ExitOnError)
	flags.Usage = usageOf(flags, usage)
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
	server.RegisterAllFlags(flags)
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

// load reads a config, and prints its errors and warnings.
func load(path string, profiles ...string) (*serveconfig.Config, error) {
	config, problems := serveconfig.Load(path, profiles...)
	fmt.Fprint(os.Stderr, problems.Sorted(""))
	if problems.HasErrors() {
		return nil, errors.New("the config has errors")
	}
	return config, nil
}

func serve(ctx context.Context, path, taskDatabase string, server runtime.Options, tools declared.Options) error {
	config, err := load(path, serveconfig.Profiles(server)...)
	if err != nil {
		return err
	}
	server.Name, server.Version, server.Instructions = config.Name, config.Version, config.Description
	if server.LogLevel != nil {
		slog.SetLogLoggerLevel(server.LogLevel.Level()) // The tools and the exporters use the default logger.
	}
	flushTelemetry := telemetry.Start(ctx, &server)
	defer flushTelemetry()
	router, closer, err := config.Open(ctx, tools)
	if err != nil {
		return err
	}
	defer closer.Close()
	if taskDatabase != "" {
		closeStore, err := useTaskDatabase(ctx, taskDatabase, &server)
		if err != nil {
			return err
		}
		defer closeStore() // Running tasks need the tools, so this comes before closer.Close.
	}
	return runtime.Run(ctx, server, router)
}
