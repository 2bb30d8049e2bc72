package tasks

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/internal/testing/clients"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/test/tasks/jobs"
)

// serve serves the jobs in this process. store may be nil.
func serve(t *testing.T, store runtime.TaskStore) (endpoint, folder) {
	tools := &jobs.Tools{Server: "local", Folder: t.TempDir()}
	server, err := runtime.NewServer(runtime.Options{Tasks: store, Logger: slog.New(slog.DiscardHandler)}, tools.MCPRouter())
	if err != nil {
		t.Fatal(err)
	}
	web := httptest.NewServer(server.Handler())
	t.Cleanup(web.Close)
	return endpoint(web.URL), folder(tools.Folder)
}

type polled struct {
	TaskID string `json:"task_id"`
	Status string
	Result json.RawMessage
}

// poller is the official Go client. It checks each result against the tool's listed schema.
type poller struct {
	*mcp.ClientSession
	schemas map[string]any
}

func newPoller(t *testing.T, url endpoint, revision string) *poller {
	client := mcp.NewClient(&mcp.Implementation{Name: "client", Version: "1"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"name": "Ada"}}, nil
		},
	})
	transport := &mcp.StreamableClientTransport{Endpoint: string(url), DisableStandaloneSSE: true}
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	p := &poller{session, map[string]any{}}
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		p.schemas[tool.Name] = tool.OutputSchema
	}
	return p
}

// call reads the text copy of the result, which every revision has.
func (p *poller) call(t *testing.T, tool string, arguments map[string]any) (task polled) {
	t.Helper()
	result, err := p.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		t.Fatal(err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if err := json.Unmarshal([]byte(text), &task); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	if schema := p.schemas[tool]; schema != nil {
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource("output.json", schema); err != nil {
			t.Fatal(err)
		}
		if err := compiler.MustCompile("output.json").Validate(result.StructuredContent); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
	return task
}

func (p *poller) finish(t *testing.T, tool string, task polled) string {
	t.Helper()
	for task.Status == "working" || task.Status == "input_required" {
		task = p.call(t, tool+"_status", map[string]any{"task_id": task.TaskID})
	}
	return task.Status + " " + string(task.Result)
}

func TestGoClientPolls(t *testing.T) {
	t.Parallel()
	for _, revision := range clients.Revisions {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			url, runs := serve(t, nil)
			p := newPoller(t, url, revision)
			cancelled, task := p.call(t, "export", map[string]any{"n": 1}), p.call(t, "export", map[string]any{"n": 2})
			runs.await(t, "started", 1)
			wantIn(t, p.call(t, "export_status", map[string]any{"task_id": cancelled.TaskID, "cancel": true}).Status, "cancelled")
			runs.await(t, "stopped", 1)
			wantIn(t, task.Status, "working")
			runs.release(t)
			wantIn(t, p.finish(t, "export", task), `completed {"n":2,"server":"local"}`)

			if revision >= "2025-06-18" { // Earlier revisions have no forms.
				asking := p.call(t, "ask_polled", map[string]any{"n": 3})
				wantIn(t, p.finish(t, "ask_polled", asking), `completed "Hello, Ada"`)
			}
		})
	}
}
