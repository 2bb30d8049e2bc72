package tasks

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/tasks/jobs"
)

// endpoint is the URL of a server or a proxy. Its methods are a client with the
// tasks extension, which the official Go client lacks.
type endpoint string

// send returns the whole JSON-RPC reply. name is the tool's name or the task's id.
func (e endpoint) send(t *testing.T, method, name, params string) *jsontree.Value {
	t.Helper()
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s,"_meta":{`+
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":`+
		`{"elicitation":{},"extensions":{"io.modelcontextprotocol/tasks":{}}}}}}`, method, params)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, string(e), strings.NewReader(body))
	if err != nil {
		t.Error(err)
		return nil
	}
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json"},
		"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {method}, "Mcp-Name": {name},
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Error(err)
		return nil
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body) // A reply that is cut short fails to parse.
	reply, err := jsontree.Parse(text)
	if err != nil {
		t.Errorf("%s: %v in %s", method, err, text)
	}
	return reply
}

func (e endpoint) call(t *testing.T, tool string, n int) *jsontree.Value {
	t.Helper()
	return e.send(t, "tools/call", tool, fmt.Sprintf(`"name":%q,"arguments":{"n":%d}`, tool, n))
}

// start returns the id of a new task.
func (e endpoint) start(t *testing.T, tool string, n int) string {
	t.Helper()
	reply := e.call(t, tool, n)
	id := reply.Get("result").Get("taskId").Text()
	if id == "" {
		t.Errorf("%s made no task: %s", tool, reply)
	}
	return id
}

func (e endpoint) about(t *testing.T, method, id string) *jsontree.Value {
	t.Helper()
	return e.send(t, method, id, fmt.Sprintf(`"taskId":%q`, id))
}

// await returns a task once it has one of the statuses.
func (e endpoint) await(t *testing.T, id string, statuses ...string) (task *jsontree.Value) {
	t.Helper()
	eventually(t, fmt.Sprint("a task to be ", statuses), func() bool {
		task = e.about(t, "tasks/get", id).Get("result")
		return slices.Contains(statuses, task.Get("status").Text())
	})
	return task
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if t.Failed() || time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// folder is where the jobs record their runs.
type folder string

func (f folder) release(t *testing.T) {
	testenv.Write(t, string(f), map[string]string{jobs.Release: ""})
}

// events returns the servers on which an event happened, by the job's number.
func (f folder) events(event string) map[int][]string {
	text, _ := os.ReadFile(filepath.Join(string(f), jobs.Journal)) // It is absent until the first event.
	servers := map[int][]string{}
	for line := range strings.Lines(string(text)) {
		var n int
		var server string
		if _, err := fmt.Sscanf(line, event+" %d %s", &n, &server); err == nil {
			servers[n] = append(servers[n], server)
		}
	}
	return servers
}

// await returns the first server on which an event happened to a job.
func (f folder) await(t *testing.T, event string, n int) string {
	t.Helper()
	eventually(t, fmt.Sprintf("job %d to have %s", n, event), func() bool { return len(f.events(event)[n]) > 0 })
	return f.events(event)[n][0]
}

func wantIn(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %v, want %s in it", got, want)
	}
}
