// Depot uses the directives, keys and TOML keys that the second release added.
//
//mcp:package client prefix=depot_ types=natural structtags=validator closed=root enums=marked required=tag
//mcp:config file=tools.toml
//mcp:type image.Point encode=formatPoint decode=parsePoint
//mcp:type log/slog.Level json={"type":"string","enum":["DEBUG","INFO","WARN","ERROR"]}
//mcp:type Zone enum=north,south description="A part of the depot."
//mcp:resource uri=ui://depot/map file=map.html meta={"ui":{"prefersBorder":true}} icons=[{"src":"https://example.com/map.png"}]
package main

//go:generate go tool mcpgen

import (
	"context"
	"flag"
	"log"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

func main() {
	opts := runtime.Options{Name: "depot", Version: "2.0.0", KeepAlive: time.Second, MaxDecodedBytes: 1 << 20}
	opts.RegisterAllFlags(flag.CommandLine)
	flag.Parse()
	router, closer, err := MCPConfigRouter(context.Background(), declared.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer closer.Close()
	err = runtime.Run(context.Background(), opts, MCPRouter(), MCPRouterWrite(), MCPRouterForShelves(shelves{}), router)
	if err != nil {
		log.Print(err)
	}
}
