package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/wire"
)

// resultOf returns the JSON result of one call to a tool.
func resultOf(t *testing.T, opts runtime.Options, peer runtime.Peer, only runtime.Tool) string {
	t.Helper()
	server, err := runtime.NewServer(opts, tools(only))
	if err != nil {
		t.Fatal(err)
	}
	result, err := server.CallTool(t.Context(), peer, only.Name, nil)
	if err != nil {
		return "error: " + err.Error()
	}
	return string(result)
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

// state writes {"state":value}, whose only valid values are "open" and "closed".
func state(value string) runtime.Handler {
	return func(_ context.Context, call *runtime.Call) error {
		if e := call.Structured(); e.Object() {
			wire.EncodeEnum(e.Key("state"), &value, "open", "closed")
			e.EndObject()
		}
		return nil
	}
}

func verbatim(result string) runtime.Handler {
	return func(_ context.Context, call *runtime.Call) error { return call.SetResultJSON([]byte(result)) }
}

func afterHandler(change func(context.Context, *runtime.Call, error) error) runtime.Options {
	quiet := slog.New(slog.DiscardHandler)
	return runtime.Options{Logger: quiet, Middleware: []runtime.Middleware{func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, call *runtime.Call) error { return change(ctx, call, next(ctx, call)) }
	}}}
}

func TestEveryKindOfResultTakesAdditionsAndSurvivesMiddleware(t *testing.T) {
	const added = `{"type":"text","text":"more"}`
	shared := &runtime.Result{Structured: `{"a": 1}`, Meta: `{"k":0,"old":1}`}
	for name, c := range map[string]struct {
		handler runtime.Handler
		want    string
	}{
		"none": {failing(nil), `{"content":[{"type":"text","text":"ok"},` + added + `],"_meta":{"k":[2]}}`},
		"text": {echo, `{"content":[{"type":"text","text":"{}"},` + added + `],"_meta":{"k":[2]}}`},
		"typed": {state("open"), `{"content":[{"type":"text","text":"{\"state\":\"open\"}"},` + added +
			`],"structuredContent":{"state":"open"},"_meta":{"k":[2]}}`},
		"nil": {giving(nil), `{"content":[` + added + `],"_meta":{"k":[2]}}`},
		"shared": {giving(shared), `{"content":[{"type":"text","text":"{\"a\":1}"},` + added +
			`],"structuredContent":{"a":1},"_meta":{"old":1,"k":[2]}}`},
		"verbatim": {verbatim(`{"content":[{"type":"new"}],"structuredContent":[1],"_meta":{"old":1}}`),
			`{"content":[{"type":"new"},` + added + `],"structuredContent":[1],"_meta":{"old":1,"k":[2]}}`},
		"error": {failing(errors.New("no")), `{"content":[{"type":"text","text":"no"}],"isError":true}`},
	} {
		t.Run(name, func(t *testing.T) {
			adding := tool("t", func(ctx context.Context, call *runtime.Call) error {
				var group sync.WaitGroup
				group.Go(func() { runtime.AddContent(ctx, runtime.Text("more")) })
				runtime.SetMeta(ctx, "k", "1")
				runtime.SetMeta(ctx, "k", "[ 2 ]")
				group.Wait()
				return c.handler(ctx, call)
			})
			wantText(t, resultOf(t, runtime.Options{}, runtime.Peer{}, adding), c.want)

			putBack := afterHandler(func(_ context.Context, call *runtime.Call, err error) error {
				if result := call.Result(); result != nil {
					call.SetResult(result)
				}
				return err
			})
			wantText(t, resultOf(t, putBack, runtime.Peer{}, adding), c.want)
			plain := tool("t", c.handler)
			wantText(t, resultOf(t, putBack, runtime.Peer{}, plain), resultOf(t, runtime.Options{}, runtime.Peer{}, plain))
		})
	}
	if len(shared.Content) > 0 || shared.Meta != `{"k":0,"old":1}` {
		t.Errorf("the handler's own Result was changed: %+v", shared)
	}
	runtime.SetMeta(t.Context(), "k", "1") // A direct call has no request.
}

func TestMiddlewareChangesAResult(t *testing.T) {
	redact := afterHandler(func(ctx context.Context, call *runtime.Call, err error) error {
		result := call.Result()
		result.Content, result.Structured = nil, strings.ReplaceAll(result.Structured, "open", "x")
		call.SetResult(result)
		runtime.SetMeta(ctx, "redacted", "true")
		return err
	})
	wantText(t, resultOf(t, redact, runtime.Peer{}, tool("t", state("open"))),
		`{"content":[{"type":"text","text":"{\"state\":\"x\"}"}],"structuredContent":{"state":"x"},"_meta":{"redacted":true}}`)
	wantText(t, resultOf(t, redact, runtime.Peer{}, tool("t", verbatim(`{"structuredContent":["open"]}`))),
		`{"content":[],"structuredContent":["x"],"_meta":{"redacted":true}}`)

	unquoted := afterHandler(func(ctx context.Context, _ *runtime.Call, _ error) error {
		runtime.SetMeta(ctx, "k", "text")
		return nil
	})
	if got := resultOf(t, unquoted, runtime.Peer{}, tool("t", echo)); !strings.Contains(got, "a string needs quotes") {
		t.Errorf("invalid JSON in SetMeta gave %s", got)
	}
}

func TestAnnotated(t *testing.T) {
	reply := func(revision string, block runtime.Content) string {
		return resultOf(t, runtime.Options{MaxTextBytes: 80},
			runtime.Peer{Revision: revision}, tool("t", giving(runtime.NewResult(block))))
	}
	full := runtime.Annotated{
		Content: runtime.Text("a"), Audience: []runtime.Role{runtime.RoleUser}, Priority: new(0.0),
		LastModified: time.Unix(0, 0), Meta: `{"k": 1}`,
	}
	wantText(t, reply("", full), `{"content":[{"type":"text","text":"a",`+
		`"annotations":{"audience":["user"],"priority":0,"lastModified":"1970-01-01T00:00:00Z"},"_meta":{"k":1}}]}`)
	wantText(t, reply("2025-03-26", &full),
		`{"content":[{"type":"text","text":"a","annotations":{"audience":["user"],"priority":0}}]}`)
	wantText(t, reply("", runtime.Annotated{Content: full, Priority: new(1.0)}),
		`{"content":[{"type":"text","text":"a","_meta":{"k":1},"annotations":{"priority":1}}]}`)
	for want, block := range map[string]runtime.Annotated{
		`original_bytes\":81`: {Content: runtime.Text(strings.Repeat("x", 81))},
		"has no Content":      {},
		"no URI":              {Content: runtime.ResourceLink{}},
		"not a JSON object":   {Content: runtime.Text("a"), Meta: "1"},
		"between 0 and 1":     {Content: runtime.Text("a"), Priority: new(2.0)},
		"Audience":            {Content: runtime.Text("a"), Audience: []runtime.Role{"system"}},
	} {
		if got := reply("", block); !strings.Contains(got, want) {
			t.Errorf("got %s, want %q in it", got, want)
		}
	}
}

func TestAResultThatBreaksAnEnumSaysThatTheToolRan(t *testing.T) {
	var log strings.Builder
	var seen error
	opts := afterHandler(func(_ context.Context, _ *runtime.Call, err error) error { seen = err; return err })
	opts.Logger = slog.New(slog.NewTextHandler(&log, nil))
	write := tool("write", state("s3cret"))
	if got := resultOf(t, opts, runtime.Peer{}, write); !strings.Contains(got, "$.state") ||
		!strings.Contains(got, "The tool did run") {
		t.Errorf("the client got %s", got)
	}
	if !errors.Is(seen, runtime.ErrInvalidResult) || errors.Is(seen, runtime.ErrInvalidArguments) {
		t.Errorf("middleware saw %v", seen)
	}
	for _, want := range []string{"level=ERROR", "name=write", "$.state", "//mcp:enum open", "enums=marked"} {
		if strings.Count(log.String(), want) != 1 || strings.Contains(log.String(), "s3cret") {
			t.Errorf("the log is %s; want %q once, and not the value", &log, want)
		}
	}
	write.Annotations.ReadOnly = runtime.HintTrue
	if got := resultOf(t, opts, runtime.Peer{}, write); strings.Contains(got, "did run") {
		t.Errorf("a read-only tool is safe to repeat, but the client got %s", got)
	}
}

func TestErrorText(t *testing.T) {
	opts := runtime.Options{Logger: slog.New(slog.DiscardHandler), ErrorText: func(ctx context.Context, _ error) string {
		return "hidden from " + runtime.RequestFrom(ctx).Client().Name
	}}
	peer := runtime.Peer{Client: runtime.Client{Name: "you"}}
	secret := fmt.Errorf("query: %w", errors.New("password"))
	failure := func(text string) string { return `{"content":[{"type":"text","text":"` + text + `"}],"isError":true}` }
	for want, handler := range map[string]runtime.Handler{
		failure("hidden from you"):       failing(secret),
		failure("invalid arguments: n"):  failing(runtime.InvalidArguments(errors.New("n"))),
		failure("id: invalid arguments"): failing(fmt.Errorf("id: %w", runtime.ErrInvalidArguments)),
		"error: mine":                    failing(&runtime.ProtocolError{Code: 1, Message: "mine"}),
		failure(`hidden from you\nThe tool did run, so calling it again would repeat what it did.`): state(""),
	} {
		wantText(t, resultOf(t, opts, peer, tool("t", handler)), want)
	}
	server := newServer(t, opts, runtime.Router{
		Prompts:   []runtime.Prompt{{Name: "p", Handler: failing(secret)}},
		Resources: []runtime.Resource{{URI: "a:b", Handler: failing(secret)}, {URI: "a:gone", Handler: failing(runtime.ErrNotFound)}},
	})
	_, promptErr := server.GetPrompt(t.Context(), peer, "p", nil)
	_, readErr := server.ReadResource(t.Context(), peer, "a:b")
	_, goneErr := server.ReadResource(t.Context(), peer, "a:gone")
	wantText(t, fmt.Sprint(promptErr, "; ", readErr, "; ", goneErr), `hidden from you; hidden from you; resource not found: "a:gone"`)
}

func TestTheProgramsOwnMiddlewareNamesTheCaller(t *testing.T) {
	type tenantKey struct{}
	admin := tool("wipe", func(ctx context.Context, call *runtime.Call) error {
		call.SetText("by " + runtime.RequestFrom(ctx).Caller().Subject)
		return nil
	})
	admin.Scopes = []string{"admin"}
	server := newServer(t, runtime.Options{Filter: func(r *runtime.Request, _ runtime.Item) bool {
		return r.Context().Value(tenantKey{}) == "acme"
	}}, tools(admin))
	callers := map[string]*runtime.Caller{"root": {Subject: "root", Scopes: []string{"admin"}}, "guest": {Subject: "guest"}}
	handler := server.Handler()
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := context.WithValue(r.Context(), tenantKey{}, r.Header.Get("Tenant"))
		handler.ServeHTTP(w, r.WithContext(runtime.WithCaller(ctx, callers[r.Header.Get("User")])))
	}))
	defer web.Close()
	c := httpClient(t, web.URL, "2026-07-28")
	c.post(http.StatusOK, c.toolCall("wipe", `{}`), "Tenant", "acme", "User", "root").want(t, "result.content.0.text", "by root")
	c.post(http.StatusOK, c.toolCall("wipe", `{}`), "Tenant", "other", "User", "root").want(t, "error.code", "-32602")
	c.post(http.StatusForbidden, c.toolCall("wipe", `{}`), "Tenant", "acme", "User", "guest")
	c.post(http.StatusForbidden, c.toolCall("wipe", `{}`), "Tenant", "acme", "User", "nobody")
}

// lines is a log whose lines a test can wait for.
type lines chan string

func (l lines) Write(line []byte) (int, error) { l <- string(line); return len(line), nil }

func TestServerRunTakesItsTokenFromTheEnvironment(t *testing.T) {
	t.Setenv("MCP_BEARER_TOKEN", "sesame")
	log := make(lines, 16)
	server, err := runtime.NewServer(runtime.Options{HTTP: ":0", Logger: slog.New(slog.NewTextHandler(log, nil))})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- server.Run(ctx) }()
	_, url, _ := strings.Cut(strings.TrimSpace(await(t, log, "the address")), "url=")
	if err := server.Add(tools(tool("late", echo))); err != nil {
		t.Fatal(err)
	}
	c := httpClient(t, url, "2026-07-28")
	c.post(http.StatusUnauthorized, c.toolCall("late", `{}`))
	c.post(http.StatusOK, c.toolCall("late", `{}`), "Authorization", "Bearer sesame").want(t, "result.content.0.text", "{}")
	stop()
	if err := await(t, done, "Run to return"); err != nil {
		t.Error(err)
	}
}
