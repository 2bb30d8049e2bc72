// Command serve serves package testtools, under the name in $SERVER_NAME.
// It fails if a goroutine outlives the server.
package main

import (
	"fmt"
	"os"

	"go.uber.org/goleak"

	"github.com/mcpgen/mcpgen/internal/testing/testtools"
	"github.com/mcpgen/mcpgen/runtime"
)

func main() {
	tools := &testtools.Tools{Name: os.Getenv("SERVER_NAME")}
	runtime.Main(runtime.Options{}, tools.MCPRouter())
	if err := goleak.Find(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
