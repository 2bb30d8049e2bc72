package gosdk_test

import (
	"cmp"
	"context"
	"fmt"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/examples/weather"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/gosdk"
)

func ExampleMount() {
	// The server as it was, with a tool of its own.
	server := mcp.NewServer(&mcp.Implementation{Name: "existing", Version: "1.0.0"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "greet"}, greet)

	forecaster := &weather.Forecaster{}
	if err := gosdk.Mount(server, runtime.Options{}, forecaster.MCPRouter()); err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := server.Connect(ctx, serverEnd, nil); err != nil {
		log.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	for tool, err := range session.Tools(ctx, nil) {
		fmt.Println(tool.Name, err)
	}
	// Output:
	// convert <nil>
	// forecast <nil>
	// greet <nil>
}

// A program with a read-only mode and translations of its own registers the tools itself.
func ExampleTools() {
	forecaster, allowWrites := &weather.Forecaster{}, false
	translations := map[string]string{"convert": "Rechnet eine Temperatur um."}
	server := mcp.NewServer(&mcp.Implementation{Name: "existing", Version: "1.0.0"}, nil)

	tools, err := gosdk.Tools(runtime.Options{Profile: runtime.ProfileExact}, forecaster.MCPRouter())
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range tools {
		if hints := t.Tool.Annotations; !allowWrites && (hints == nil || !hints.ReadOnlyHint) {
			continue
		}
		t.Tool.Description = cmp.Or(translations[t.Tool.Name], t.Tool.Description)
		server.AddTool(t.Tool, t.Handler)
	}
}

type greeting struct {
	Name string `json:"name"`
}

func greet(_ context.Context, _ *mcp.CallToolRequest, args greeting) (*mcp.CallToolResult, any, error) {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "hello, " + args.Name}}}, nil, nil
}
