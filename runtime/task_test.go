package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/runtime"
)

const withTasks = `{"elicitation":{},"extensions":{"io.modelcontextprotocol/tasks":{}}}`

func taskTool(name string, mode runtime.TaskMode, handler runtime.Handler) runtime.Tool {
	return runtime.Tool{Name: name, Task: mode, Handler: handler}
}

// pollTools returns the two tools that mcpgen writes for task=poll. resultType is "object" or "string".
func pollTools(name, resultType string, handler runtime.Handler) []runtime.Tool {
	output := `{"type":"object","properties":{"result":{"type":"` + resultType + `"}}}`
	return []runtime.Tool{
		{Name: name, Task: runtime.TaskPoll, OutputSchema: output, Handler: handler},
		{Name: name + "_status", Task: runtime.TaskPollStatus, OutputSchema: output},
	}
}

// after returns a handler that reports progress, and runs next once the gate is closed.
func after(gate <-chan struct{}, next runtime.Handler) runtime.Handler {
	return func(ctx context.Context, call *runtime.Call) error {
		runtime.Progress(ctx, 1, 3, "")
		select {
		case <-gate:
			return next(ctx, call)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func opened() <-chan struct{} {
	gate := make(chan struct{})
	close(gate)
	return gate
}

func taskClient(t *testing.T, server *runtime.Server) *client {
	c := connectPipe(t, server, modern)
	c.capabilities = withTasks
	return c
}

// startTask calls a tool, and returns the params that name its task.
func (c *client) startTask(tool, arguments string, meta ...string) string {
	c.t.Helper()
	created := c.call(tool, arguments, meta...)
	if created.at("result.resultType") != "task" {
		c.t.Fatalf("%s made no task: %s", tool, created)
	}
	return fmt.Sprintf(`"taskId":%q`, created.at("result.taskId"))
}

// awaitTask polls a task until a member of it has a value.
func (c *client) awaitTask(task, member, want string) doc {
	c.t.Helper()
	for deadline := time.Now().Add(replyPatience); ; time.Sleep(2 * time.Millisecond) {
		got := c.request("tasks/get", task)
		if got.at("result."+member) == want {
			return got
		}
		if time.Now().After(deadline) {
			c.t.Fatalf("%s never became %q: %s", member, want, got)
		}
	}
}

func questionKeys(d doc) []string {
	var keys []string
	for _, member := range jsontree.MustParse(string(d)).Get("result").Get("inputRequests").Members() {
		keys = append(keys, member.Key)
	}
	return keys
}

func nameAnswer(key, name string) string {
	return fmt.Sprintf(`"inputResponses":{%q:{"action":"accept","content":{"name":%q}}}`, key, name)
}

func TestTaskLifecycle(t *testing.T) {
	t.Parallel()
	gate := make(chan struct{})
	c := taskClient(t, newServer(t, runtime.Options{}, tools(taskTool("job", runtime.TaskOptional, after(gate, add)))))
	c.request("server/discover", "").want(t, "result.capabilities.extensions", `{"io.modelcontextprotocol/tasks":{}}`)

	task := c.startTask("job", `{"a":1,"b":2}`)
	c.awaitTask(task, "statusMessage", "1 of 3").want(t, "result.status", "working", "result.result", "")
	close(gate)
	c.awaitTask(task, "status", "completed").want(t, "result.result.structuredContent.sum", "3", "result.statusMessage", "")
	c.request("tasks/cancel", task).want(t, "result.resultType", "complete")
	c.request("tasks/get", task).want(t, "result.status", "completed")
}

func TestTaskEndings(t *testing.T) {
	t.Parallel()
	ended := make(chan struct{})
	large := giving(runtime.NewResult(runtime.WholeText(strings.Repeat("x", 3500))))
	c := taskClient(t, newServer(t, runtime.Options{MaxReplyBytes: 4000}, tools(
		taskTool("sum", runtime.TaskRequired, add),
		taskTool("refused", runtime.TaskRequired, failing(&runtime.ProtocolError{Code: 42, Message: "no", Data: `[1]`})),
		taskTool("panics", runtime.TaskRequired, func(context.Context, *runtime.Call) error { panic("private") }),
		taskTool("large", runtime.TaskRequired, large),
		taskTool("endless", runtime.TaskRequired, func(ctx context.Context, call *runtime.Call) error {
			defer close(ended)
			return waitForCancel(ctx, call)
		}),
	)))
	c.awaitTask(c.startTask("sum", `{}`), "status", "completed").
		want(t, "result.result.isError", "true", "result.result.content.0.text", "~invalid arguments")
	c.awaitTask(c.startTask("refused", `{}`), "status", "failed").
		want(t, "result.error", `{"code":42,"data":[1],"message":"no"}`, "result.statusMessage", "no")
	c.awaitTask(c.startTask("panics", `{}`), "status", "completed").want(t, "result.result.content.0.text", "~panicked")
	c.awaitTask(c.startTask("large", `{}`), "status", "failed").want(t, "result.error.message", "~reply limit")

	task := c.startTask("endless", `{}`)
	c.awaitTask(task, "statusMessage", "0 done")
	c.request("tasks/cancel", task)
	await(t, ended, "the handler to return")
	c.request("tasks/get", task).want(t, "result.status", "cancelled", "result.result", "")
}

// untilDirect repeats a call that a stalled machine has turned into a task.
func (c *client) untilDirect(params string) doc {
	c.t.Helper()
	for range 20 {
		reply := c.request("tools/call", params)
		if reply.at("result.resultType") != "task" {
			return reply
		}
	}
	c.t.Fatalf("every call with %s became a task", params)
	return ""
}

func TestWhoGetsATask(t *testing.T) {
	t.Parallel()
	server := newServer(t, runtime.Options{}, tools(
		taskTool("may", runtime.TaskOptional, add), taskTool("must", runtime.TaskRequired, add),
		taskTool("may_refuse", runtime.TaskOptional, failing(&runtime.ProtocolError{Code: 42, Message: "no"})),
	))
	c := taskClient(t, server)
	c.untilDirect(`"name":"may","arguments":{"a":1}`).want(t, "result.resultType", "complete", "result.structuredContent.sum", "1")
	c.untilDirect(`"name":"may_refuse"`).want(t, "error.code", "42")

	inSession := pipeClient(t, server, legacy)
	inSession.capabilities = withTasks
	for _, c := range []*client{connectPipe(t, server, modern), inSession.initialize()} {
		c.call("may", `{"a":1}`).want(t, "result.structuredContent.sum", "1")
		c.call("must", `{"a":1}`).want(t, "error.code", "-32021",
			"error.data.requiredCapabilities.extensions", `{"io.modelcontextprotocol/tasks":{}}`)
	}
	connectPipe(t, server, modern).request("subscriptions/listen", `"notifications":{"taskIds":["A"]}`).
		want(t, "error.code", "-32021")

	without := taskClient(t, newServer(t, runtime.Options{}))
	without.request("server/discover", "").want(t, "result.capabilities.extensions", "")
	without.request("tasks/get", `"taskId":"A"`).want(t, "error.code", "-32601")
}

func TestTaskWaitsForAnswersWithoutRunningAgain(t *testing.T) {
	t.Parallel()
	var runs atomic.Int32
	c := taskClient(t, newServer(t, runtime.Options{}, tools(taskTool("job", runtime.TaskRequired,
		after(opened(), func(ctx context.Context, call *runtime.Call) error {
			runs.Add(1)
			return errors.Join(askTwice(ctx, call), askTwice(ctx, call))
		})))))
	task := c.startTask("job", `{}`)
	var seen []string
	for _, name := range []string{"a", "b", "c", "d"} {
		key := questionKeys(c.awaitTask(task, "status", "input_required"))[0]
		if slices.Contains(seen, key) {
			t.Fatalf("the key %s is used twice", key)
		}
		seen = append(seen, key)
		c.request("tasks/update", task+","+nameAnswer("unknown", "x")).want(t, "result.resultType", "complete")
		c.request("tasks/update", task+","+nameAnswer(key, name))
	}
	c.awaitTask(task, "status", "completed").want(t, "result.result.content.0.text", "accept:c accept:d")
	if runs.Load() != 1 {
		t.Errorf("the handler ran %d times", runs.Load())
	}
}

func TestUnansweredQuestionOfATaskTimesOut(t *testing.T) {
	t.Parallel()
	c := taskClient(t, newServer(t, runtime.Options{StateTTL: time.Millisecond},
		tools(taskTool("job", runtime.TaskRequired, after(opened(), askTwice)))))
	c.awaitTask(c.startTask("job", `{}`), "status", "completed").want(t, "result.result.content.0.text", "~did not answer")
}

func TestQuestionsAtTheStartAreRoundTrips(t *testing.T) {
	t.Parallel()
	c := taskClient(t, newServer(t, runtime.Options{}, tools(taskTool("job", runtime.TaskRequired, askTwice))))
	retry := func(previous doc, key, name string) string {
		return fmt.Sprintf(`"name":"job",%s,"requestState":%q`, nameAnswer(key, name), previous.at("result.requestState"))
	}
	first := c.untilDirect(`"name":"job"`)
	first.want(t, "result.resultType", "input_required", "result.taskId", "")
	second := c.untilDirect(retry(first, "first", "a"))
	created := c.request("tools/call", retry(second, "second", "b"))
	created.want(t, "result.resultType", "task", "result.requestState", "")
	c.awaitTask(fmt.Sprintf(`"taskId":%q`, created.at("result.taskId")), "status", "completed").
		want(t, "result.result.content.0.text", "accept:a accept:b")
}

// recordingStore runs nothing, so that a test decides when and on which server each task runs.
type recordingStore struct {
	runtime.TaskStore
	run      func(context.Context, string, []byte) error
	requests *sync.Map
	down     atomic.Bool
}

func newRecordingStore(t *testing.T) *recordingStore {
	s := &recordingStore{TaskStore: runtime.NewMemoryTaskStore(0, 0), requests: new(sync.Map)}
	if err := s.TaskStore.Start(func(context.Context, string, []byte) error { return nil }); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *recordingStore) replica() *recordingStore {
	return &recordingStore{TaskStore: s.TaskStore, requests: s.requests}
}

func (s *recordingStore) Start(run func(context.Context, string, []byte) error) error {
	s.run = run
	return nil
}

var errSecretHost = errors.New("dial db.internal: refused")

func (s *recordingStore) Create(ctx context.Context, id string, request []byte, task runtime.StoredTask) error {
	if s.down.Load() {
		return errSecretHost
	}
	s.requests.Store(fmt.Sprintf(`"taskId":%q`, id), [2]string{id, string(request)})
	return s.TaskStore.Create(ctx, id, request, task)
}

func (s *recordingStore) Get(ctx context.Context, id string) (runtime.StoredTask, error) {
	if s.down.Load() {
		return runtime.StoredTask{}, errSecretHost
	}
	return s.TaskStore.Get(ctx, id)
}

func (s *recordingStore) stored(task string) (id, request string) {
	value, _ := s.requests.Load(task)
	pair, _ := value.([2]string)
	return pair[0], pair[1]
}

func (s *recordingStore) runTask(ctx context.Context, task string) error {
	id, request := s.stored(task)
	return s.run(ctx, id, []byte(request))
}

func TestTaskBelongsToItsCaller(t *testing.T) {
	t.Parallel()
	store := newRecordingStore(t)
	verify := func(_ context.Context, token string) (*runtime.Caller, error) {
		words := strings.Split(token, ".")
		return &runtime.Caller{Subject: words[0], Scopes: words[2:], Claims: []byte(`{"private":1}`)}, nil
	}
	job := taskTool("job", runtime.TaskRequired, func(ctx context.Context, call *runtime.Call) error {
		r := runtime.RequestFrom(ctx)
		call.SetText(fmt.Sprint(r.Caller().Subject, r.Caller().Scopes, string(r.Meta("traceparent")), r.TaskID()))
		return nil
	})
	job.Scopes = []string{"jobs"}
	url, _ := listen(t, newServer(t, runtime.Options{Tasks: store, Verifier: verify}, tools(job)))
	as := func(token string) *client {
		c := httpClient(t, url, modern)
		c.capabilities = withTasks
		c.header.Set("Authorization", "Bearer "+token)
		return c
	}
	ann := as("ann.private.jobs")
	ann.header.Set("Traceparent", "00-ab-cd-01")
	task := ann.startTask("job", `{}`)
	id, request := store.stored(task)
	if strings.Contains(request, "private") {
		t.Errorf("the store has the token or its claims: %s", request)
	}
	ask := func(c *client, status int, method, id string) doc {
		return c.post(status, c.message(method, fmt.Sprintf(`"taskId":%q,"inputResponses":{}`, id)), "Mcp-Name", id)
	}
	for _, method := range []string{"tasks/get", "tasks/update", "tasks/cancel"} {
		unknown := strings.Replace(ask(ann, http.StatusOK, method, "NONE").at("error"), "NONE", id, 1)
		ask(as("bob.private.jobs"), http.StatusOK, method, id).want(t, "error", unknown, "error.code", "-32602")
		ask(as("ann.private"), http.StatusForbidden, method, id).want(t, "error.message", "~insufficient_scope")
	}
	if err := store.runTask(t.Context(), task); err != nil {
		t.Fatal(err)
	}
	ask(ann, http.StatusOK, "tasks/get", id).want(t, "result.result.content.0.text", `ann[jobs]"00-ab-cd-01"`+id)
}

func TestStoredTaskOnAnotherServer(t *testing.T) {
	t.Parallel()
	names := []string{"once", "again", "removed", "changed", "forever"}
	var before []runtime.Tool
	for _, name := range names {
		before = append(before, taskTool(name, runtime.TaskRequired, waitForCancel))
	}
	old := newRecordingStore(t)
	c := taskClient(t, newServer(t, runtime.Options{Tasks: old}, tools(before...)))
	repeatable := func(tool runtime.Tool) runtime.Tool {
		tool.Annotations.Idempotent = runtime.HintTrue
		return tool
	}
	next := old.replica()
	newServer(t, runtime.Options{Tasks: next}, tools(
		taskTool("once", runtime.TaskRequired, echo), repeatable(taskTool("again", runtime.TaskRequired, echo)),
		taskTool("changed", runtime.TaskRequired, add), repeatable(before[4]),
	))
	interrupt := func(store *recordingStore, task string) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := store.runTask(ctx, task); err == nil {
			t.Error("an interrupted run did not ask to be repeated")
		}
	}
	for name, want := range map[string][]string{
		"once":    {"result.status", "failed", "result.error.message", "~outcome is unknown"},
		"again":   {"result.status", "completed", "result.result.content.0.text", `{"a":"x"}`},
		"removed": {"result.status", "failed", "result.error.message", `~no longer has the tool "removed"`},
		"changed": {"result.result.isError", "true", "result.result.content.0.text", "~invalid arguments"},
		"forever": {"result.status", "failed", "result.error.message", "~started 5 times"},
	} {
		task := c.startTask(name, `{"a":"x"}`)
		switch name {
		case "once", "again":
			interrupt(old, task)
		case "forever":
			for range 5 {
				interrupt(next, task)
			}
		}
		if err := next.runTask(t.Context(), task); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		c.request("tasks/get", task).want(t, want...)
	}
}

// The texts are what format 1 stores. They must stay readable.
func TestStoredFormat(t *testing.T) {
	t.Parallel()
	store := newRecordingStore(t)
	c := taskClient(t, newServer(t, runtime.Options{Tasks: store}))
	const (
		state = `{"format":1,"owner":"","tool":"add","created":1700000000000,"updated":1700000000000,"runs":0,` +
			`"announced":true,"roundTrip":false,"questions":{},"answers":{}}`
		request = `{"format":1,"message":{"jsonrpc":"2.0","id":0,"method":"tools/call",` +
			`"params":{"name":"add","arguments":{"a":5},"_meta":{}}}}`
	)
	for id, format := range map[string]string{"OLD": `"format":1`, "NEW": `"format":2`} {
		inFormat := strings.NewReplacer(`"format":1`, format).Replace
		stored := runtime.StoredTask{State: []byte(inFormat(state)), Expires: time.Now().Add(time.Hour)}
		if err := store.Create(t.Context(), id, []byte(inFormat(request)), stored); err != nil {
			t.Fatal(err)
		}
		if err := store.runTask(t.Context(), `"taskId":"`+id+`"`); (err != nil) != (id == "NEW") {
			t.Errorf("running %s gave %v", id, err)
		}
	}
	c.request("tasks/get", `"taskId":"OLD"`).
		want(t, "result.createdAt", "2023-11-14T22:13:20.000Z", "result.result.structuredContent.sum", "5")
	c.request("tasks/get", `"taskId":"NEW"`).want(t, "error.message", "~has format 2")
}

func TestStoreThatIsDownFailsOnlyTaskCalls(t *testing.T) {
	t.Parallel()
	store := newRecordingStore(t)
	c := taskClient(t, newServer(t, runtime.Options{Tasks: store}, tools(taskTool("job", runtime.TaskRequired, echo))))
	task := c.startTask("job", `{}`)
	store.down.Store(true)
	const message = "the task store is unavailable; the server's log has the cause"
	c.call("job", `{}`).want(t, "error.message", message)
	c.request("tasks/get", task).want(t, "error.message", message)
	c.call("echo", `{}`).want(t, firstText, "{}")
	store.down.Store(false)
	c.request("tasks/get", task).want(t, "result.status", "working")
}

func TestMemoryStoreLimits(t *testing.T) {
	t.Parallel()
	connect := func(opts runtime.Options) *client {
		large := giving(runtime.NewResult(runtime.Text(strings.Repeat("x", 20_000))))
		return taskClient(t, newServer(t, opts, tools(
			taskTool("job", runtime.TaskRequired, echo), taskTool("large", runtime.TaskRequired, large))))
	}
	c := connect(runtime.Options{Tasks: runtime.NewMemoryTaskStore(2, 10_000)})
	c.call("job", `{"text":"`+strings.Repeat("x", 10_000)+`"}`).
		want(t, "error.code", "-31000", "error.message", "~limit of 10000 bytes of stored tasks")
	c.awaitTask(c.startTask("large", `{}`), "status", "failed").want(t, "result.error.message", "~its result was lost")
	c.startTask("job", `{}`)
	c.call("job", `{}`).want(t, "error.code", "-31000", "error.message", "~limit of 2 stored tasks")

	// Each task makes room for the next by expiring.
	c = connect(runtime.Options{Tasks: runtime.NewMemoryTaskStore(1, 0), TaskTTL: time.Millisecond})
	for range 3 {
		task := c.startTask("job", `{}`)
		c.awaitTask(task, "status", "").want(t, "error.code", "-32602")
	}
}

func TestPoll(t *testing.T) {
	everywhere(t, []string{modern, legacy}, func(t *testing.T, connect connector, revision string) {
		gate := make(chan struct{})
		media := giving(runtime.NewResult(runtime.Text("a"), runtime.Image{Data: []byte("i"), MIMEType: "image/png"}))
		c := connect(t, newServer(t, runtime.Options{}, tools(slices.Concat(
			pollTools("job", "object", after(gate, add)), pollTools("draw", "string", media),
			pollTools("endless", "string", waitForCancel),
		)...)), revision)
		const task = "result.structuredContent"
		start := func(tool, arguments string) string {
			return fmt.Sprintf(`{"task_id":%q`, c.call(tool, arguments).at(task+".task_id"))
		}
		id := start("job", `{"a":2}`)
		c.call("job_status", id+`,"wait_seconds":"0","cancel":null,"sessionId":"a host's own"}`).
			want(t, task+".status", "working", task+".result", "")
		c.call("draw_status", id+`}`).want(t, "result.isError", "true", firstText, "~unknown task")
		c.call("job_status", id+`,"wait_seconds":51}`).want(t, firstText, "~$.wait_seconds: ")
		c.call("job_status", `{"id":"A"}`).want(t, firstText, "~$.task_id: ")
		c.call("job_status", `{"task_id":"a\u0000"}`).want(t, firstText, "~unknown task")
		close(gate)
		c.call("job_status", id+`}`).want(t, task+".status", "completed", task+".result", `{"label":"","sum":2}`)

		c.call("job_status", start("job", `{}`)+`}`).
			want(t, "result.isError", "true", task+".status", "failed", task+".error", "~invalid arguments")
		c.call("draw_status", start("draw", `{}`)+`}`).want(t, task+".result", "a", "result.content.1.type", "image")
		c.call("endless_status", start("endless", `{}`)+`,"cancel":true}`).want(t, task+".status", "cancelled")
	})
}

func TestTaskToolsAreChecked(t *testing.T) {
	t.Parallel()
	for want, tool := range map[string]runtime.Tool{
		`needs a tool "job_status"`: taskTool("job", runtime.TaskPoll, echo),
		`its Task is "sometimes"`:   taskTool("job", "sometimes", echo),
	} {
		_, err := runtime.NewServer(runtime.Options{}, tools(tool))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestStatusToolAsksToOpenAURL(t *testing.T) {
	t.Parallel()
	server := newServer(t, runtime.Options{}, tools(pollTools("job", "string", func(ctx context.Context, call *runtime.Call) error {
		action, err := runtime.ElicitURL(ctx, "pay", "Please pay", "https://example.com/pay", nil)
		call.SetText(string(action))
		return err
	})...))
	c := pipeClient(t, server, legacy)
	c.capabilities = `{"elicitation":{"url":{}}}`
	id := c.initialize().call("job", `{}`).at("result.structuredContent.task_id")
	question := c.call("job_status", fmt.Sprintf(`{"task_id":%q}`, id))
	question.want(t, "params.url", "https://example.com/pay")
	if question.at("params.elicitationId") == "" {
		t.Errorf("this revision needs an elicitationId: %s", question)
	}
	c.roundTrip(fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"result":{"action":"accept"}}`, question.at("id"))).
		want(t, "result.structuredContent.result", "accept")
}

func TestTaskInMemoryKeepsItsCall(t *testing.T) {
	t.Parallel()
	type key string
	runs := make(chan string, 1)
	opts := runtime.Options{
		RateLimit: 0.001, // One call is allowed, and its task must not count as a second.
		Observe: func(ctx context.Context, o *runtime.Observation) (context.Context, func()) {
			if o.Request.TaskID() == "" {
				o.Traceparent = "00-call-01"
				return context.WithValue(ctx, key("observer"), "call"), nil
			}
			return nil, func() { runs <- fmt.Sprintf("%s %s %s", o.Item.Name, o.Outcome, o.Request.Meta("traceparent")) }
		},
		Middleware: []runtime.Middleware{func(next runtime.Handler) runtime.Handler {
			return func(ctx context.Context, call *runtime.Call) error {
				return next(context.WithValue(ctx, key("middleware"), "run"), call)
			}
		}},
	}
	job := taskTool("job", runtime.TaskRequired, func(ctx context.Context, call *runtime.Call) error {
		header := runtime.RequestFrom(ctx).Header()
		call.SetText(fmt.Sprintf("%v %v %q %q",
			ctx.Value(key("observer")), ctx.Value(key("middleware")), header.Get("X-Tenant"), header.Get("Authorization")))
		return nil
	})
	c := connectHTTP(t, newServer(t, opts, tools(job)), modern)
	c.capabilities = withTasks
	c.header.Set("X-Tenant", "a")
	c.header.Set("Authorization", "Bearer private")
	id := c.call("job", `{}`).at("result.taskId")
	if got, want := await(t, runs, "the run"), `job ok "00-call-01"`; got != want {
		t.Errorf("the observer saw %s, want %s", got, want)
	}
	c.call("job", `{}`).want(t, "error.code", "-31001")
	c.awaitTask(fmt.Sprintf(`"taskId":%q`, id), "status", "completed").want(t, "result.result.content.0.text", `call run "a" ""`)
}

func TestTasksThroughAnotherSDK(t *testing.T) {
	t.Parallel()
	server := newServer(t, runtime.Options{}, tools(append(pollTools("job", "object", add),
		taskTool("may", runtime.TaskOptional, add), taskTool("must", runtime.TaskRequired, add))...))
	call := func(name, arguments string) doc {
		result, err := server.CallTool(t.Context(), runtime.Peer{}, name, []byte(arguments))
		if err != nil {
			return doc(fmt.Sprintf(`{"error":%q}`, err))
		}
		return doc(result)
	}
	id := call("job", `{"a":1}`).at("structuredContent.task_id")
	call("job_status", `{"task_id":"`+id+`"}`).want(t, "structuredContent.result.sum", "1")
	call("may", `{"a":1}`).want(t, "structuredContent.sum", "1")
	call("must", `{"a":1}`).want(t, "error", "~runs only as a task")
}
