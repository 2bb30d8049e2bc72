package gosdk_test

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/testing/hosted"
	"github.com/mcpgen/mcpgen/internal/testing/testtools"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/gosdk"
)

func emptyServer() *mcp.Server {
	return mcp.NewServer(&mcp.Implementation{Name: "existing", Version: "1.0.0"}, nil)
}

func TestMounted(t *testing.T) {
	for revision, stateless := range map[string]bool{"2025-11-25": false, "2026-07-28": true} {
		host := func(t *testing.T, opts runtime.Options, routers ...runtime.Router) http.Handler {
			server := emptyServer()
			mcp.AddTool(server, &mcp.Tool{Name: "greet"},
				func(ctx context.Context, r *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
					return greet(ctx, r, greeting{})
				})
			if err := gosdk.MountAll(server, opts, routers...); err != nil {
				t.Fatal(err)
			}
			return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
				&mcp.StreamableHTTPOptions{Stateless: stateless})
		}
		t.Run(revision, func(t *testing.T) { hosted.Check(t, host, revision) })
	}
}

func TestAReadOnlyProgramRegistersToolsItself(t *testing.T) {
	tools, err := gosdk.Tools(runtime.Options{}, new(testtools.Tools).MCPRouter())
	if err != nil {
		t.Fatal(err)
	}
	server := emptyServer()
	for _, tool := range tools {
		if tool.Tool.Annotations != nil && tool.Tool.Annotations.ReadOnlyHint && len(tool.Scopes) == 0 {
			tool.Tool.Name, tool.Tool.Description = "de_"+tool.Tool.Name, "Übersetzt"
			server.AddTool(tool.Tool, tool.Handler)
		}
	}
	c, ctx := connect(t, inMemory(t, server), ""), t.Context()
	hosted.Want(c.ListTools(ctx, nil))(t, `"de_echo"`, "Übersetzt", "!fail", "!whoami", "!repeat")
	hosted.Want(c.CallTool(ctx, hosted.Call("de_echo", `{"n":1}`)))(t, `"structuredContent":{"n":1,`)
	hosted.Want(c.CallTool(ctx, hosted.Call("fail", `{"n":1}`)))(t, "error: ", "unknown tool")
}

func TestPromptsAndResourcesForTheProgramsRegistry(t *testing.T) {
	opts := runtime.Options{Groups: []string{"private"}}
	prompts, err := gosdk.Prompts(opts, hosted.Router(nil))
	if err != nil || len(prompts) != 2 || prompts[1].Group != "private" || prompts[1].Prompt.Name != "private_prompt" {
		t.Errorf("got %+v, %v", prompts, err)
	}
	resources, err := gosdk.Resources(opts, hosted.Router(nil))
	if err != nil || len(resources) != 3 || resources[0].Resource != nil || resources[1].Template != nil {
		t.Errorf("got %+v, %v", resources, err)
	}
}

func TestTheFilterHidesResources(t *testing.T) {
	server := emptyServer()
	opts := runtime.Options{Filter: func(_ *runtime.Request, item runtime.Item) bool { return item.Name == "files://empty" }}
	if err := gosdk.MountAll(server, opts, hosted.Router(nil)); err != nil {
		t.Fatal(err)
	}
	c := connect(t, inMemory(t, server), "")
	hosted.Want(c.ListResources(t.Context(), nil))(t, "files://empty", "!logo", `"cacheScope":"private"`)
	hosted.Want(c.ListResourceTemplates(t.Context(), nil))(t, `"resourceTemplates":[]`)
}

// The SDK's client may round the numbers of structured content, so this test calls the handler directly.
func TestStructuredContentKeepsItsLargeNumbers(t *testing.T) {
	tools, err := gosdk.Tools(runtime.Options{}, new(testtools.Tools).MCPRouter())
	if err != nil {
		t.Fatal(err)
	}
	echo := tools[slices.IndexFunc(tools, func(tool gosdk.Tool) bool { return tool.Tool.Name == "echo" })]
	request := &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{Arguments: []byte(`{"n":9007199254740995}`)}}
	hosted.Want(echo.Handler(t.Context(), request))(t, `"structuredContent":{"n":9007199254740995,`)
}

func TestMountAddsOnlyTools(t *testing.T) {
	server := emptyServer()
	server.AddPrompt(&mcp.Prompt{Name: "own"}, nil)
	var log strings.Builder
	if err := gosdk.Mount(server, runtime.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}, hosted.Router(nil)); err != nil {
		t.Fatal(err)
	}
	prompts, err := connect(t, inMemory(t, server), "").ListPrompts(t.Context(), nil)
	if err != nil || len(prompts.Prompts) != 1 || !strings.Contains(log.String(), "prompts or resources") {
		t.Errorf("got the prompts %+v (%v), and the log %q", prompts, err, &log)
	}
}
