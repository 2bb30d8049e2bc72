package runtime_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
)

// observing sets an observer that passes on each finished observation, except those of initialize.
func observing(opts *runtime.Options) chan runtime.Observation {
	seen := make(chan runtime.Observation, 64)
	opts.Observe = func(ctx context.Context, o *runtime.Observation) (context.Context, func()) {
		return ctx, func() {
			if o.Method != "initialize" || o.Err != nil {
				seen <- *o
			}
		}
	}
	return seen
}

func wantObserved(t *testing.T, seen <-chan runtime.Observation, want string) runtime.Observation {
	t.Helper()
	o := await(t, seen, "an observation")
	if got := fmt.Sprintf("%s|%s|%s|%d", o.Method, o.Item.Name, o.Outcome, o.Code); got != want {
		t.Errorf("observed %s, want %s (%v)", got, want, o.Err)
	}
	isSuccess := o.Outcome == runtime.OutcomeOK || o.Outcome == runtime.OutcomeInputRequired
	if isSuccess != (o.Err == nil) {
		t.Errorf("the outcome is %s, and the error %v", o.Outcome, o.Err)
	}
	return o
}

// typedAdd is the tool add, with a schema that declares its properties.
func typedAdd() runtime.Tool {
	typed := tool("typed", add)
	typed.InputSchema = `{"type":"object","properties":{"a":{},"b":{},"lab":{},"label":{}}}`
	return typed
}

func TestEveryOutcomeIsObserved(t *testing.T) {
	everywhere(t, []string{legacy, modern}, func(t *testing.T, connect connector, revision string) {
		opts := runtime.Options{ErrorText: func(context.Context, error) string { return "hidden" }}
		seen := observing(&opts)
		declined := tool("declined", giving(&runtime.Result{IsError: true, Content: []runtime.Content{runtime.Text("no stock")}}))
		c := connect(t, newServer(t, opts, tools(typedAdd(), declined)), revision)

		request := c.toolCall("plus", `{"a":1}`)
		reply := c.roundTrip(request)
		o := wantObserved(t, seen, "tools/call|add|ok|0")
		transport := map[bool]string{true: "stdio", false: "http"}[c.url == ""]
		if o.RequestBytes != len(request) || o.ReplyBytes != len(reply) || o.Duration < 0 ||
			o.ID != fmt.Sprint(c.lastID) || o.Transport != transport {
			t.Errorf("a request of %d bytes with a reply of %d gave %+v", len(request), len(reply), o)
		}

		c.call("fail", "{}").want(t, firstText, "hidden")
		if o := wantObserved(t, seen, "tools/call|fail|tool_error|0"); !errors.Is(o.Err, fs.ErrPermission) {
			t.Errorf("the error is %v, and not the handler's", o.Err)
		}
		c.call("declined", "{}")
		if o := wantObserved(t, seen, "tools/call|declined|tool_error|0"); fmt.Sprint(o.Err) != "no stock" {
			t.Errorf("the error is %v", o.Err)
		}
		c.call("typed", `{"B":1,"label":{},"invented":2}`)
		o = wantObserved(t, seen, "tools/call|typed|invalid_arguments|0")
		if !slices.Equal(o.InvalidFields, []string{"a", "label"}) {
			t.Errorf("the invalid fields are %q, from %v", o.InvalidFields, o.Err)
		}
		for name, want := range map[string]string{
			"refuse": "refuse|failed|42", "panic": "panic|tool_error|0", "exit": "exit|failed|-32603",
			"wait_briefly": "wait_briefly|tool_error|0", "absent": "|refused|-32602",
		} {
			c.call(name, "{}")
			wantObserved(t, seen, "tools/call|"+want)
		}
		c.request("resources/read", `"uri":"repo://files/me/secret"`)
		wantObserved(t, seen, "resources/read|repo://files/{owner}/{+path}|ok|0")
		c.request("made/up", "")
		wantObserved(t, seen, "||refused|-32601")
		c.roundTrip(`{"jsonrpc":"2.0","params":{"_meta":{"a`)
		wantObserved(t, seen, "||refused|-32700")
		if revision == modern {
			c.call("ask_twice", "{}")
			wantObserved(t, seen, "tools/call|ask_twice|input_required|0")
		}
		if revision == legacy || c.url == "" {
			c.write(cancellation(c.startWaiting()))
			wantObserved(t, seen, "tools/call|wait|cancelled|0")
		}
		if len(seen) > 0 {
			t.Errorf("a request was observed twice: %+v", <-seen)
		}
	})
}

func TestRefusalsOverHTTPAreObserved(t *testing.T) {
	t.Parallel()
	opts := runtime.Options{Verifier: runtime.StaticToken("token"), RateLimit: 0.001, MaxRequestBytes: 1000}
	seen := observing(&opts)
	url, _ := listen(t, newServer(t, opts))
	c := httpClient(t, url, modern)
	c.post(http.StatusUnauthorized, c.toolCall("echo", "{}"), "X-Probe", "yes")
	if o := wantObserved(t, seen, "||refused|-31002"); o.Request.Header().Get("X-Probe") != "yes" || o.Request.Meta("a") != nil {
		t.Errorf("the request has the headers %v", o.Request.Header())
	}
	c.header.Set("Authorization", "Bearer token")
	c.post(http.StatusRequestEntityTooLarge, strings.Repeat(" ", 1001))
	wantObserved(t, seen, "||refused|-32600")
	c.post(http.StatusOK, c.toolCall("echo", "{}"))
	wantObserved(t, seen, "tools/call|echo|ok|0")
	c.post(http.StatusTooManyRequests, c.toolCall("echo", "{}"))
	wantObserved(t, seen, "tools/call|echo|refused|-31001")
}

func TestASessionThatHasNoRoomIsObservedAsRefused(t *testing.T) {
	t.Parallel()
	opts := runtime.Options{MaxSessions: 1}
	seen := observing(&opts)
	c := connectHTTP(t, newServer(t, opts), legacy)
	id := c.startWaiting()
	c.post(http.StatusServiceUnavailable, c.message("initialize", `"protocolVersion":"2025-11-25"`), "Mcp-Session-Id", "")
	wantObserved(t, seen, "initialize||refused|-31000")
	c.post(http.StatusAccepted, cancellation(id))
}

func TestAnObserverGivesTheHandlerItsContext(t *testing.T) {
	t.Parallel()
	type key struct{}
	read := tool("read", func(ctx context.Context, call *runtime.Call) error {
		call.SetText(fmt.Sprint(ctx.Value(key{}), " ", ctx.Err()))
		return nil
	})
	for want, observe := range map[string]runtime.Observer{
		"given <nil>": func(ctx context.Context, o *runtime.Observation) (context.Context, func()) {
			_ = o.Request.Context().Err()
			return context.WithValue(ctx, key{}, "given"), func() { panic("at the end") }
		},
		"<nil> <nil>": func(context.Context, *runtime.Observation) (context.Context, func()) { panic("at the start") },
		"~<nil>": func(_ context.Context, o *runtime.Observation) (context.Context, func()) {
			return context.WithValue(o.Request.Context(), key{}, "circular"), nil
		},
	} {
		c := connectPipe(t, newServer(t, runtime.Options{Observe: observe}, tools(read)), modern)
		c.call("read", "{}").want(t, firstText, want)
	}
}

// logLines collects a log, without its times.
type logLines struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logLines) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, rest, _ := strings.Cut(string(p), " ")
	l.text.WriteString(rest)
	return len(p), nil
}

func (l *logLines) logger() *slog.Logger { return slog.New(slog.NewTextHandler(l, nil)) }

// take returns what has been logged since the last call.
func (l *logLines) take() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.text.Reset()
	return strings.TrimSpace(l.text.String())
}

func TestAFailedCallIsLoggedOnceWithItsCause(t *testing.T) {
	t.Parallel()
	var log logLines
	opts := runtime.Options{
		Logger: log.logger(), Verifier: runtime.StaticToken("s3cret"), MaxReplyBytes: 4000,
		ErrorText: func(context.Context, error) string { return "hidden" },
	}
	c := connectHTTP(t, newServer(t, opts, tools(
		typedAdd(), tool("leak", failing(errors.New("upstream refused s3cret"))),
		tool("declined", giving(&runtime.Result{IsError: true, Content: []runtime.Content{runtime.Text("no\nstock")}})),
		tool("huge", giving(runtime.NewResult(runtime.Text(strings.Repeat("x", 5000))))),
	)), modern)
	c.header.Set("Authorization", "Bearer s3cret")
	const failed = `level=WARN msg="call failed" method=tools/call name=`
	for name, want := range map[string]string{
		"echo": "", "absent": "", "ask_twice": "",
		"fail":     failed + `fail error="saving: sync failed: disk: permission denied"`,
		"refuse":   failed + `refuse error="wrapped: no"`,
		"leak":     failed + `leak error="upstream refused [token]"`,
		"declined": failed + `declined error="no\nstock"`,
		"huge":     failed + `huge error="the result is larger than the reply limit of 4000 bytes; ask for less"`,
		"typed":    `level=INFO msg="call failed" method=tools/call name=typed error="invalid arguments" fields=[a]`,
	} {
		c.call(name, `{"a":"private"}`)
		if got := log.take(); got != want {
			t.Errorf("%s logged\n%s\nwant\n%s", name, got, want)
		}
	}
	c.call("panic", "{}")
	if got := log.take(); strings.Count(got, "level=") != 1 || !strings.Contains(got, "msg=panic") {
		t.Errorf("a panic logged\n%s", got)
	}
	c.call("add", fmt.Sprintf(`{"a":1,"label":%q}`, strings.Repeat("x", 5000)))
	if got := log.take(); strings.Count(got, "level=") != 1 || !strings.Contains(got, `msg="invalid result"`) {
		t.Errorf("an invalid result logged\n%s", got)
	}
}

func TestLogLevelFlag(t *testing.T) {
	t.Parallel()
	for level, lines := range map[string]int{"debug": 3, "INFO": 1, "warning": 1, "error": 0, "loud": -1} {
		var log logLines
		opts := runtime.Options{Logger: log.logger()}
		flags := flag.NewFlagSet("server", flag.ContinueOnError)
		flags.SetOutput(&log)
		opts.RegisterAllFlags(flags)
		if err := flags.Parse([]string{"--log-level", level}); err != nil {
			if lines >= 0 || !strings.Contains(err.Error(), "debug, info, warn or error") {
				t.Errorf("%s: %v", level, err)
			}
			continue
		}
		c := connectPipe(t, newServer(t, opts), modern)
		c.call("fail", "{}")
		c.call("absent", "{}")
		if got := log.take(); strings.Count(got, "level=") != lines {
			t.Errorf("at %s, want %d lines:\n%s", level, lines, got)
		}
	}
}
