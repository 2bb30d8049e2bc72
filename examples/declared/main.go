// Declared serves tools.toml compiled into Go, where mcpgen's check, lint and
// diff cover it and Go tools can stand beside it.
//
//mcp:config file=tools.toml
package main

//go:generate go tool mcpgen

import (
	"context"
	"log"

	_ "modernc.org/sqlite"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

func main() {
	router, closer, err := MCPConfigRouter(context.Background(), declared.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer closer.Close()
	runtime.Main(runtime.Options{Name: "parts", Version: "1.0.0"}, router)
}
