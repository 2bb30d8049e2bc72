package runtime_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
)

// finishPolled calls a TaskPoll tool as another SDK would, and returns what its status tool says at the end.
func finishPolled(t *testing.T, server *runtime.Server, peer runtime.Peer, name, arguments string) doc {
	t.Helper()
	for tool := name; ; {
		encoded, err := server.CallTool(t.Context(), peer, tool, []byte(arguments))
		if err != nil {
			t.Fatal(err)
		}
		result := doc(encoded)
		if tool != name && result.at("structuredContent.status") != "working" {
			return result
		}
		tool, arguments = name+"_status", fmt.Sprintf(`{"task_id":%q}`, result.at("structuredContent.task_id"))
	}
}

func TestPollKeepsEveryPartOfAResult(t *testing.T) {
	t.Parallel()
	noted := func(ctx context.Context, call *runtime.Call) error {
		runtime.AddContent(ctx, runtime.Annotated{Content: runtime.Text("a note"), Priority: new(1.0)}, runtime.Text("page 2"))
		return add(ctx, call)
	}
	worded := giving(&runtime.Result{Content: []runtime.Content{runtime.Text("words")}, Structured: `{"n":1}`})
	server := newServer(t, runtime.Options{MaxTextBytes: 200}, tools(slices.Concat(
		pollTools("noted", "object", noted), pollTools("worded", "object", worded), pollTools("untyped", "string", worded),
		pollTools("copied", "string", giving(&runtime.Result{Structured: `{"n":1}`})),
	)...))
	finish := func(name, arguments string) doc { return finishPolled(t, server, runtime.Peer{}, name, arguments) }

	finish("noted", `{"a":1}`).want(t, "structuredContent.result.sum", "1",
		"content.1.text", "a note", "content.1.annotations.priority", "1", "content.2.text", "page 2", "content.3", "")
	finish("noted", fmt.Sprintf(`{"a":1,"label":%q}`, strings.Repeat("x", 300))).
		want(t, "content.1.text", `~"truncated":true`, "content.2.text", "a note", "content.4", "")
	finish("worded", `{}`).want(t, "structuredContent.result.n", "1", "content.1.text", "words")
	finish("untyped", `{}`).want(t, "structuredContent.result", "words\n"+`{"n":1}`, "content.1", "")
	finish("copied", `{}`).want(t, "structuredContent.result", `{"n":1}`, "content.1", "")
}

func TestAFailedPolledTaskIsLoggedOnceWithoutItsArguments(t *testing.T) {
	t.Parallel()
	var log logLines
	server := newServer(t, runtime.Options{Logger: log.logger()}, tools(pollTools("job", "object", add)...))
	finishPolled(t, server, runtime.Peer{}, "job", `{"a":"private"}`).want(t, "structuredContent.error", "~private")
	if got := log.take(); strings.Count(got, "level=") != 1 || strings.Contains(got, "private") {
		t.Errorf("the log has\n%s", got)
	}
}

func TestATaskThroughAnotherSDKKnowsItsClientAndCannotAsk(t *testing.T) {
	t.Parallel()
	describe := func(ctx context.Context, call *runtime.Call) error {
		client := runtime.RequestFrom(ctx).Client()
		call.SetText(client.Name + " " + client.Capabilities)
		return nil
	}
	server := newServer(t, runtime.Options{},
		tools(slices.Concat(pollTools("who", "string", describe), pollTools("question", "string", askTwice))...))
	const capabilities = `{"elicitation":{},"experimental":{}}`
	peer := runtime.Peer{
		Client: runtime.Client{Name: "editor", Capabilities: capabilities},
		Meta:   []byte(`{"io.modelcontextprotocol/clientCapabilities":` + capabilities + `}`),
	}
	finishPolled(t, server, peer, "who", `{}`).want(t, "structuredContent.result", `editor {"experimental":{}}`)
	finishPolled(t, server, peer, "question", `{}`).want(t, "structuredContent.status", "failed")
}

func TestAnAnonymousCallerIsNoSignedInCaller(t *testing.T) {
	t.Parallel()
	signedIn := tool("signed_in", func(ctx context.Context, call *runtime.Call) error {
		call.SetText(fmt.Sprint(runtime.RequestFrom(ctx).Caller() != nil))
		return nil
	})
	server := newServer(t, runtime.Options{}, tools(append(pollTools("job", "object", add), signedIn)...))
	call := func(caller *runtime.Caller, name, arguments string) doc {
		result, err := server.CallTool(runtime.WithCaller(t.Context(), caller), runtime.Peer{}, name, []byte(arguments))
		if err != nil {
			t.Fatal(err)
		}
		return doc(result)
	}
	noSubject := &runtime.Caller{Scopes: []string{"read"}}
	call(nil, "signed_in", `{}`).want(t, "content.0.text", "false")
	call(noSubject, "signed_in", `{}`).want(t, "content.0.text", "true")
	task := fmt.Sprintf(`{"task_id":%q}`, call(noSubject, "job", `{"a":1}`).at("structuredContent.task_id"))
	call(nil, "job_status", task).want(t, "content.0.text", "~unknown task")
	call(noSubject, "job_status", task).want(t, "structuredContent.result.sum", "1")
}

func TestAnonymousCallersAreRateLimitedByAddress(t *testing.T) {
	t.Parallel()
	handler := newServer(t, runtime.Options{RateLimit: 0.001}).Handler()
	c := httpClient(t, "http://localhost/mcp", modern)
	status := func(address string) int {
		from := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.RemoteAddr = address
			handler.ServeHTTP(w, r)
		})
		return c.record(runtime.WithCaller(t.Context(), nil), from, c.toolCall("echo", `{}`)).Code
	}
	got := []int{status("192.0.2.1:1"), status("192.0.2.2:1"), status("192.0.2.1:2")}
	if want := []int{http.StatusOK, http.StatusOK, http.StatusTooManyRequests}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestUnreadableArgumentsFromAnotherSDKAreObserved(t *testing.T) {
	t.Parallel()
	opts := runtime.Options{MaxRequestBytes: 100}
	seen := observing(&opts)
	server := newServer(t, opts)
	for arguments, code := range map[string]string{`{"a":`: "-32700", strings.Repeat(" ", 101): "-32600"} {
		if _, err := server.CallTool(t.Context(), runtime.Peer{}, "echo", []byte(arguments)); err == nil {
			t.Errorf("%q was accepted", arguments)
		}
		wantObserved(t, seen, "tools/call||refused|"+code)
	}
}

func TestACallOfAReadOnlyToolNeverRunsItsReadWriteVariant(t *testing.T) {
	t.Parallel()
	reader := taskTool("query", runtime.TaskRequired, echo)
	reader.Annotations.ReadOnly = runtime.HintTrue
	readOnly := newRecordingStore(t)
	c := taskClient(t, newServer(t, runtime.Options{Tasks: readOnly, ReadOnly: true}, tools(reader)))
	readWrite := readOnly.replica()
	newServer(t, runtime.Options{Tasks: readWrite}, tools(taskTool("query", runtime.TaskRequired, echo)))
	for store, status := range map[*recordingStore]string{readOnly: "completed", readWrite: "failed"} {
		task := c.startTask("query", `{}`)
		if err := store.runTask(t.Context(), task); err != nil {
			t.Fatal(err)
		}
		c.request("tasks/get", task).want(t, "result.status", status)
	}
}

func TestPollDeliversATextThatFitsInAReplyOnlyOnce(t *testing.T) {
	t.Parallel()
	text := strings.Repeat("x", 6000)
	server := newServer(t, runtime.Options{MaxReplyBytes: 10_000, MaxTextBytes: 1000},
		tools(pollTools("job", "string", giving(runtime.NewResult(runtime.WholeText(text))))...))
	finishPolled(t, server, runtime.Peer{}, "job", `{}`).want(t, "structuredContent.result", text)
}
