// Command git gives a model read-only access to the git repositories under
// one folder. With no command it is an MCP server; with one, it calls the same
// Go function that the tool of that name does, and prints the result.
//
//mcp:resource uri=repo://guide name=guide title="How to read a repository" file=guide.md description="Which tool answers which question about a repository."
package main

//go:generate go tool mcpgen

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/mcpgen/mcpgen/runtime"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run() error {
	opts := runtime.Options{Name: "git", Version: "1.0.0"}
	opts.RegisterFlags(flag.CommandLine)
	dir := flag.String("root", ".", "the `folder` that holds the repositories; nothing outside it is read")
	flag.Usage = func() {
		fmt.Fprint(flag.CommandLine.Output(), usage)
		flag.PrintDefaults()
	}
	flag.Parse()

	root, err := NewRoot(*dir)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	if flag.NArg() > 0 {
		return runCommand(ctx, os.Stdout, root, flag.Args())
	}
	return runtime.Run(ctx, opts, routers(root)...)
}

// routers returns everything that the server offers: a router for each receiver type,
// and the package's own, which holds the guide.
func routers(root Root) []runtime.Router {
	history, files := &History{root}, &Files{root}
	return []runtime.Router{history.MCPRouter(), files.MCPRouter(), MCPRouter()}
}
