package mount

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/testing/testtools"
	"github.com/mcpgen/mcpgen/runtime"
)

func newServer(t *testing.T) *server.MCPServer {
	t.Helper()
	s := server.NewMCPServer("existing", "1.0.0")
	s.AddTool(mcp.NewTool("greet"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("hello"), nil
	})
	tools := &testtools.Tools{Name: "mounted"}
	if err := Mount(s, runtime.Options{Logger: slog.New(slog.DiscardHandler)}, tools.MCPRouter()); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestWithAClient(t *testing.T) {
	web := httptest.NewServer(server.NewStreamableHTTPServer(newServer(t)))
	defer web.Close()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "client", Version: "1.0.0"}, nil).
		Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: web.URL}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()

	list, err := session.ListTools(t.Context(), nil)
	wantJSON(t, list, err, `"name":"greet"`, `"name":"echo"`, `"minimum":0`, `"outputSchema"`, `"readOnlyHint":true`)
	for _, c := range []struct {
		tool, arguments string
		want            []string
	}{
		{"greet", `{}`, []string{"hello"}},
		{"echo", `{"n":"5"}`, []string{`"structuredContent":{"n":5,"server":"mounted"}`}},
		{"echo", `{"n":9007199254740993}`, []string{`\"n\":9007199254740993`}},
		{"echo", `{"n":-1}`, []string{`"isError":true`, "at least 0"}},
		{"panic", `{}`, []string{`"isError":true`, "panicked"}},
		{"picture", `{}`, []string{`"type":"image"`, `"data":"AQID"`}},
		{"whoami", `{}`, []string{`"isError":true`, "there is no caller"}},
	} {
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: c.tool, Arguments: json.RawMessage(c.arguments)})
		wantJSON(t, result, err, c.want...)
	}
}

func wantJSON[T any](t *testing.T, value T, err error, parts ...string) {
	t.Helper()
	text, _ := json.Marshal(value)
	for _, part := range parts {
		if err != nil || !strings.Contains(string(text), part) {
			t.Errorf("got %s, %v; want %s in it", text, err, part)
		}
	}
}

func TestManualShowsThisCode(t *testing.T) {
	source, err := os.ReadFile("mount.go")
	page, pageErr := os.ReadFile("../../docs/mcp-go.md")
	if err != nil || pageErr != nil {
		t.Fatal(err, pageErr)
	}
	if _, code, _ := strings.Cut(string(source), "package mount\n\n"); code == "" || !strings.Contains(string(page), "```go\n"+code+"```") {
		t.Error("docs/mcp-go.md differs from mount.go")
	}
}
