// Shop uses every directive and most kinds of type.
//
//mcp:package profiles=gemini
//mcp:config file=tools.toml
//mcp:resource uri=shop://terms file=terms.md description="The terms of sale."
package main

//go:generate go tool mcpgen

import (
	"context"
	"flag"
	"log"
	"time"

	_ "modernc.org/sqlite"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

func main() {
	opts := runtime.Options{Name: "shop", Version: "1.0.0", GracePeriod: time.Second}
	opts.RegisterFlags(flag.CommandLine)
	flag.Parse()
	router, closer, err := MCPConfigRouter(context.Background(), declared.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer closer.Close()
	if err := runtime.Run(context.Background(), opts, new(Shop).MCPRouter(), MCPRouter(), router); err != nil {
		log.Print(err)
	}
}
