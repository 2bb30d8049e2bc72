package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/runtime"
)

// taskTTL is short, so that the heap shows whether expired tasks are freed.
const taskTTL = 500 * time.Millisecond

// TestTasks runs tasks that complete, fail, are answered, are cancelled, or lose their client.
func TestTasks(t *testing.T) {
	echo := func(_ context.Context, call *runtime.Call) error {
		call.SetText(string(call.Arguments()))
		return nil
	}
	ask := func(ctx context.Context, call *runtime.Call) error {
		runtime.Progress(ctx, 1, 2, "")
		_, err := runtime.Roots(ctx, "roots")
		return errors.Join(err, echo(ctx, call))
	}
	fail := func(context.Context, *runtime.Call) error { return &runtime.ProtocolError{Code: 1, Message: "no"} }
	server, err := runtime.NewServer(
		runtime.Options{TaskTTL: taskTTL, Logger: slog.New(slog.DiscardHandler)},
		runtime.Router{Tools: []runtime.Tool{
			{Name: "echo", Task: runtime.TaskRequired, Handler: echo},
			{Name: "fail", Task: runtime.TaskRequired, Handler: fail},
			{Name: "ask", Task: runtime.TaskOptional, Handler: ask},
		}})
	if err != nil {
		t.Fatal(err)
	}
	c := taskClient{server.Handler()}
	(&soak{server: server}).measure(t, func(ctx context.Context, _ bool, requests []request) error {
		var id string
		for _, r := range requests {
			ended, err := c.runTask(ctx, r)
			if err != nil {
				return fmt.Errorf("task %d: %w", r.n, err)
			}
			id = cmp.Or(ended, id)
		}
		_, err := c.await(ctx, id, "expired")
		return err
	})
}

type taskClient struct{ handler http.Handler }

func (c taskClient) send(ctx context.Context, method, name, params string) *jsontree.Value {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s,"_meta":{`+
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":`+
		`{"roots":{},"extensions":{"io.modelcontextprotocol/tasks":{}}}}}}`, method, params)
	request := httptest.NewRequestWithContext(ctx, http.MethodPost, "http://localhost/mcp", strings.NewReader(body))
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json"},
		"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {method}, "Mcp-Name": {name},
	}
	recorder := httptest.NewRecorder()
	c.handler.ServeHTTP(recorder, request)
	reply, _ := jsontree.Parse(recorder.Body.Bytes()) // The caller finds nothing in a reply that is not JSON.
	return reply
}

// await returns a task once it has a status, or nil once it has expired.
func (c taskClient) await(ctx context.Context, id, status string) (*jsontree.Value, error) {
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		reply := c.send(ctx, "tasks/get", id, `"taskId":"`+id+`"`)
		switch task := reply.Get("result"); {
		case task.Get("status").Text() == status:
			return task, nil
		case strings.HasPrefix(reply.Get("error").Get("message").Text(), "unknown task"):
			return nil, nil
		case ctx.Err() != nil:
			return nil, fmt.Errorf("the task never became %s: %s", status, reply)
		}
		time.Sleep(pause)
	}
}

// runTask takes a task to its end, and returns its id. The request's number chooses what happens.
func (c taskClient) runTask(ctx context.Context, r request) (id string, err error) {
	call := func(ctx context.Context, tool string) string {
		return c.send(ctx, "tools/call", tool, r.fill(`"name":"`+tool+`","arguments":{"n":#}`)).Get("result").Get("taskId").Text()
	}
	start, status := time.Now(), "completed"
	switch r.n % 5 {
	case 0:
		gone, leave := context.WithCancel(ctx)
		leave()
		return call(gone, "ask"), nil
	case 1:
		id = call(ctx, "echo")
	case 2:
		id, status = call(ctx, "fail"), "failed"
	case 3:
		id, status = call(ctx, "ask"), "cancelled"
		c.send(ctx, "tasks/cancel", id, `"taskId":"`+id+`"`)
	case 4:
		id = call(ctx, "ask")
		task, err := c.await(ctx, id, "input_required")
		if task == nil {
			return "", errors.Join(err, errors.New("it asked nothing"))
		}
		key := task.Get("inputRequests").Members()[0].Key
		c.send(ctx, "tasks/update", id, fmt.Sprintf(`"taskId":%q,"inputResponses":{%q:{"roots":[]}}`, id, key))
	}
	task, err := c.await(ctx, id, status)
	switch {
	case err != nil:
		return "", err
	case task == nil && time.Since(start) < taskTTL:
		return "", errors.New("it was forgotten too soon")
	case task != nil && status == "completed" && !strings.Contains(task.String(), r.fill(`{\"n\":#}`)):
		return "", fmt.Errorf("it has the wrong result: %s", task)
	}
	return id, nil
}
