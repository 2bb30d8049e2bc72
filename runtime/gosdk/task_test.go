package gosdk_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/testing/hosted"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/gosdk"
)

func TestATaskCannotAskThroughTheRequestThatStartedIt(t *testing.T) {
	asks := func(ctx context.Context, call *runtime.Call) error {
		return gosdk.Reply(ctx, call, &mcp.CallToolResult{RequestState: "again"}, nil)
	}
	tools, err := gosdk.Tools(runtime.Options{Logger: slog.New(slog.DiscardHandler)}, runtime.Router{Tools: []runtime.Tool{
		{Name: "job", Task: runtime.TaskPoll, Handler: asks}, {Name: "job_status", Task: runtime.TaskPollStatus},
	}})
	if err != nil {
		t.Fatal(err)
	}
	started, err := tools[0].Handler(t.Context(), &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{}})
	hosted.Want(started, err)(t, `"task_id"`, "!again")
	task, _ := started.StructuredContent.(json.RawMessage) // It has the task_id, and the status tool ignores the rest.
	hosted.Want(tools[1].Handler(t.Context(), &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{Arguments: task}}))(t,
		`"status":"failed"`, "asks the client for input")
}
