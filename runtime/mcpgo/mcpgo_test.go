package mcpgo_test

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpgen/mcpgen/internal/testing/hosted"
	"github.com/mcpgen/mcpgen/internal/testing/testtools"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/mcpgo"
)

func TestMounted(t *testing.T) {
	host := func(t *testing.T, opts runtime.Options, routers ...runtime.Router) http.Handler {
		s := server.NewMCPServer("existing", "1.0.0", server.WithLogging())
		s.AddTool(mcp.NewTool("greet"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText("hello"), nil
		})
		if err := mcpgo.MountAll(s, opts, routers...); err != nil {
			t.Fatal(err)
		}
		return server.NewStreamableHTTPServer(s)
	}
	// The workspace has a release of mcp-go that speaks 2026-07-28. The oldest that go.mod allows does not.
	for _, revision := range slices.Compact([]string{"2025-11-25", mcp.LATEST_PROTOCOL_VERSION}) {
		t.Run(revision, func(t *testing.T) { hosted.Check(t, host, revision) })
	}
}

func TestAReadOnlyProgramRegistersToolsItself(t *testing.T) {
	tools, err := mcpgo.Tools(runtime.Options{}, new(testtools.Tools).MCPRouter())
	if err != nil {
		t.Fatal(err)
	}
	s := server.NewMCPServer("existing", "1.0.0")
	for _, tool := range tools {
		if hint := tool.Tool.Annotations.ReadOnlyHint; hint != nil && *hint {
			tool.Tool.Name, tool.Tool.Description = "de_"+tool.Tool.Name, "Übersetzt"
			s.AddTool(tool.Tool, tool.Handler)
		}
	}
	c, ctx := hosted.Connect(t, server.NewStreamableHTTPServer(s), "2025-11-25", nil), t.Context()
	hosted.Want(c.ListTools(ctx, nil))(t, `"de_echo"`, "Übersetzt", "!fail")
	hosted.Want(c.CallTool(ctx, hosted.Call("de_echo", `{"n":1}`)))(t, `"structuredContent":{"n":1,`)
	hosted.Want(c.CallTool(ctx, hosted.Call("fail", `{"n":1}`)))(t, "error: ", "not found")
}

func TestAHandlerCanBeCalledDirectlyAndKeepsLargeNumbers(t *testing.T) {
	tools, err := mcpgo.Tools(runtime.Options{}, new(testtools.Tools).MCPRouter(), hosted.Router(nil))
	if err != nil {
		t.Fatal(err)
	}
	named := func(name string) mcpgo.Tool {
		return tools[slices.IndexFunc(tools, func(tool mcpgo.Tool) bool { return tool.Tool.Name == name })]
	}
	request := mcp.CallToolRequest{Params: mcp.CallToolParams{Arguments: map[string]any{"n": int64(9007199254740993)}}}
	hosted.Want(named("echo").Handler(t.Context(), request))(t, `"structuredContent":{"n":9007199254740993,`)
	hosted.Want(named("request").Tool, nil)(t, `"_meta":{"id":9007199254740993}`)
}

func TestPromptsAndResourcesForTheProgramsRegistry(t *testing.T) {
	prompts, err := mcpgo.Prompts(runtime.Options{}, hosted.Router(nil))
	if err != nil || len(prompts) != 2 || prompts[1].Group != "private" || prompts[1].Prompt.Name != "private_prompt" {
		t.Errorf("got %+v, %v", prompts, err)
	}
	resources, err := mcpgo.Resources(runtime.Options{}, hosted.Router(nil))
	if err != nil || len(resources) != 3 || resources[0].Resource != nil || resources[1].Template != nil {
		t.Errorf("got %+v, %v", resources, err)
	}
}

func TestWhatCannotBeMountedIsReported(t *testing.T) {
	s, router := server.NewMCPServer("existing", "1.0.0"), new(testtools.Tools).MCPRouter()
	hosted.Want(0, mcpgo.Mount(s, runtime.Options{Verifier: runtime.StaticToken("token")}, router))(t, "runtime.WithCaller")
	hosted.Want(0, mcpgo.Mount(s, runtime.Options{}, router, router))(t, "used twice")
	var log strings.Builder
	err := mcpgo.Mount(s, runtime.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}, router)
	hosted.Want(log.String(), err)(t, "aliases are not mounted", "tool=echo", "!MountAll")
	err = mcpgo.Mount(s, runtime.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}, hosted.Router(nil))
	hosted.Want(log.String(), err)(t, "use mcpgo.MountAll", "router=hosted")
}
