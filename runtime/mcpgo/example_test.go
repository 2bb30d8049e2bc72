package mcpgo_test

import (
	"fmt"
	"log"
	"maps"
	"slices"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpgen/mcpgen/examples/weather"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/mcpgo"
)

func ExampleMount() {
	forecaster := &weather.Forecaster{}
	s := server.NewMCPServer("existing", "1.0.0", server.WithLogging())
	if err := mcpgo.Mount(s, runtime.Options{}, forecaster.MCPRouter()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Sorted(maps.Keys(s.ListTools())))
	// Output: [convert forecast]
}

// A program with a read-only mode of its own decides which tools to add.
func ExampleTools() {
	forecaster, allowWrites := &weather.Forecaster{}, false
	s := server.NewMCPServer("existing", "1.0.0")
	tools, err := mcpgo.Tools(runtime.Options{}, forecaster.MCPRouter())
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range tools {
		if hint := t.Tool.Annotations.ReadOnlyHint; allowWrites || hint != nil && *hint {
			s.AddTool(t.Tool, t.Handler)
		}
	}
	fmt.Println(slices.Sorted(maps.Keys(s.ListTools())))
	// Output: [convert forecast]
}
