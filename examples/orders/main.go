// Orders is a small service that was not written for MCP: it has sqlc's rows,
// decimals, UUIDs, validator tags, a service interface and a gRPC method. The
// //mcp: lines are all that it takes to serve them as tools.
//
//mcp:package types=natural structtags=validator
package main

//go:generate go tool mcpgen

import (
	"context"
	"log"

	"github.com/mcpgen/mcpgen/examples/orders/store"
	"github.com/mcpgen/mcpgen/runtime"
)

func main() {
	db, err := store.OpenInMemory(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	orders := &service{queries: store.New(db), pageSize: 20}
	shipping := &Shipping{}
	runtime.Main(runtime.Options{Name: "orders", Version: "1.0.0"}, MCPRouterForOrders(orders), shipping.MCPRouter())
}
