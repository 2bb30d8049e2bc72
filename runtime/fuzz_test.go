package runtime_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
	"github.com/mcpgen/mcpgen/runtime/internal/taskstate"
)

// knownTasks have ids that a fuzzer can find, as it could never guess a real one.
var knownTasks = map[string]*taskstate.State{
	"ASKING": {Tool: "task", Announced: true, Questions: map[string]rawjson.Value{"roots": []byte(`{"method":"roots/list"}`)}},
	"ENDED":  {Tool: "poll", Announced: true, Ending: taskstate.Completed, Result: []byte(`{"content":[]}`)},
}

// withKnownTasks adds knownTasks to a store. It forgets changes to them, so that no run depends on an earlier one.
type withKnownTasks struct{ runtime.TaskStore }

func (s withKnownTasks) Get(ctx context.Context, id string) (runtime.StoredTask, error) {
	if state := knownTasks[id]; state != nil {
		return runtime.StoredTask{State: state.Encode(), Done: state.Done()}, nil
	}
	return s.TaskStore.Get(ctx, id)
}

func (s withKnownTasks) Update(ctx context.Context, id string, change func(*runtime.StoredTask) error) error {
	if knownTasks[id] == nil {
		return s.TaskStore.Update(ctx, id, change)
	}
	task, err := s.Get(ctx, id)
	return errors.Join(err, change(&task))
}

// FuzzEnvelope sends any line between initialize and a ping. Whatever the line
// is, the server must write only JSON-RPC, never panic, and answer the ping.
func FuzzEnvelope(f *testing.F) {
	c, tasks := newClient(nil, modern), newClient(nil, modern)
	tasks.capabilities = `{"roots":{},"extensions":{"io.modelcontextprotocol/tasks":{}}}`
	for _, seed := range []string{
		c.toolCall("add", `{"a":1}`, `"progressToken":"p"`),
		c.message("tools/call", `"name":"ask_together","requestState":"x","inputResponses":{"model":`+sampled+`,"roots":`+rooted+`}`),
		c.message("prompts/get", `"name":"greet","arguments":{"who":"\ud83d\ude00","tone":""}`),
		c.message("resources/read", `"uri":"repo://files/a/b%20c"`),
		c.message("subscriptions/listen", `"notifications":{"resourceSubscriptions":["test://logo"]}`),
		c.message("completion/complete", `"ref":{"type":"ref/prompt","name":"greet"},"argument":{"name":"tone","value":"f"}`),
		tasks.toolCall("task", `{"a":1}`, `"traceparent":"00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"`),
		tasks.toolCall("task_asks", `{}`),
		tasks.message("tasks/get", `"taskId":"ASKING"`),
		tasks.message("tasks/update", `"taskId":"ASKING","inputResponses":{"roots":`+rooted+`}`),
		tasks.message("tasks/cancel", `"taskId":"ASKING"`),
		c.toolCall("poll", `{}`), c.toolCall("poll_status", `{"task_id":"ENDED","wait_seconds":0,"cancel":true}`),
		`[{"jsonrpc":"2.0","id":"a","method":"tools/list"},{"jsonrpc":"2.0","id":1e2,"method":"ping"},7]`,
		`{"jsonrpc":"2.0","id":"a","result":{}}`, cancellation(1), `{"x":[[[,"id":3}`,
	} {
		f.Add(seed)
	}
	opts := runtime.Options{
		MaxRequestBytes: 2000, MaxDepth: 16, TaskTTL: time.Second, Tasks: withKnownTasks{runtime.NewMemoryTaskStore(0, 0)},
	}
	server := newServer(f, opts, runtime.Router{Tools: []runtime.Tool{
		{Name: "task", Task: runtime.TaskRequired, Handler: echo},
		{Name: "task_asks", Task: runtime.TaskOptional, Handler: askTogether},
		{Name: "poll", Task: runtime.TaskPoll, Handler: echo},
		{Name: "poll_status", Task: runtime.TaskPollStatus},
	}})
	server.Remove(runtime.KindTool, "wait", "panic", "exit")
	f.Fuzz(func(t *testing.T, line string) {
		const last = `{"jsonrpc":"2.0","id":"the last","result":{}}`
		input := `{"jsonrpc":"2.0","id":"the first","method":"initialize","params":{"protocolVersion":"2025-03-26"}}` + "\n" +
			strings.ReplaceAll(line, "\n", " ") + "\n" + `{"jsonrpc":"2.0","id":"the last","method":"ping"}`
		var output bytes.Buffer
		if err := server.Serve(t.Context(), strings.NewReader(input), &output); err != nil {
			t.Fatal(err)
		}
		replies := 0
		for reply := range strings.Lines(output.String()) {
			var message struct{ Method string }
			if !utf8.ValidString(reply) || !json.Valid([]byte(reply)) || strings.Contains(reply, "the handler panicked") {
				t.Errorf("the server wrote %q", reply)
			} else if json.Unmarshal([]byte(reply), &message) != nil || message.Method == "" {
				replies++
			}
		}
		least := 2
		var request map[string]json.RawMessage
		if json.Unmarshal([]byte(line), &request) == nil && request["id"] != nil && request["method"] != nil {
			least = 3
		}
		if replies < least || replies > 3 || !strings.Contains(output.String(), last) {
			t.Errorf("got %d replies, want %d to 3, with the ping's:\n%s", replies, least, &output)
		}
	})
}
