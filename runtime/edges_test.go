package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	goruntime "runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

// A gateway believes Mcp-Method and Mcp-Name when the version header says that the server checks them.
func TestAStatelessHeaderAdmitsNoOlderBody(t *testing.T) {
	t.Parallel()
	c := connectHTTP(t, newServer(t, runtime.Options{}), "2025-03-26")
	claim := []string{"MCP-Protocol-Version", modern, "Mcp-Method", "tools/list"}
	c.post(http.StatusBadRequest, "["+c.toolCall("echo", "{}")+"]", claim...).want(t, "error.code", "-32600")
	c.post(http.StatusBadRequest, c.toolCall("echo", "{}"), claim...).want(t, "error.code", "-32602")
	c.post(http.StatusBadRequest, c.toolCall("echo", "{}", `"io.modelcontextprotocol/protocolVersion":"2025-03-26"`), claim...).want(t, "error.code", "-32020")
}

func TestStoppingOneListenerLeavesTheOthers(t *testing.T) {
	t.Parallel()
	server := newServer(t, runtime.Options{GracePeriod: time.Millisecond})
	url, stop := listen(t, server)
	httpClient(t, url, legacy).initialize().startWaiting()
	c := connectHTTP(t, server, legacy)
	question := c.call("ask_twice", "{}")
	stop()
	question = c.respond(question, `"result":`+accepted("one"))
	question.want(t, "method", "elicitation/create")
	c.respond(question, `"result":`+accepted("two")).want(t, firstText, "accept:one accept:two")
}

func TestDrainEndsTheStreamsOfTheHandler(t *testing.T) {
	t.Parallel()
	server := newServer(t, runtime.Options{})
	front := httptest.NewServer(server.Handler())
	defer front.Close()
	c := httpClient(t, front.URL, modern)
	c.request("subscriptions/listen", `"notifications":{}`).want(t, "method", "notifications/subscriptions/acknowledged")
	server.Drain()
	c.next().want(t, "result.resultType", "complete")
}

// record sends a request straight to a handler.
func (c *client) record(ctx context.Context, handler http.Handler, body string) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, c.httpRequest(http.MethodPost, body, "Host", "localhost").WithContext(ctx))
	return recorder
}

func TestACallWhoseClientIsLostEndsWithItsIdleSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newServer(t, runtime.Options{MaxInFlight: 1}).Handler()
		c := httpClient(t, "http://localhost/mcp", legacy)
		opened := c.record(t.Context(), handler, c.message("initialize", `"protocolVersion":"2025-11-25"`))
		c.header.Set("Mcp-Session-Id", opened.Header().Get("Mcp-Session-Id"))
		connection, lose := context.WithTimeout(t.Context(), 2*time.Hour)
		defer lose()
		start := time.Now()
		c.record(connection, handler, c.toolCall("wait", "{}"))
		if got := time.Since(start); got != 3*time.Hour {
			t.Errorf("the call ended after %s on the test's clock", got)
		}
		doc(c.record(t.Context(), handler, c.toolCall("echo", "{}")).Body.String()).want(t, firstText, "{}")
	})
}

type deadlineRecorder struct {
	*httptest.ResponseRecorder
	deadline time.Time
}

func (r *deadlineRecorder) SetWriteDeadline(deadline time.Time) error {
	r.deadline = deadline
	return nil
}

// net/http writes the end of a response after the handler has returned.
func TestEveryResponseEndsUnderADeadline(t *testing.T) {
	t.Parallel()
	handler := newServer(t, runtime.Options{}).Handler()
	c := httpClient(t, "http://localhost/mcp", modern)
	for _, body := range []string{c.toolCall("echo", "{}"), c.toolCall("report", "{}", `"progressToken":1`), cancellation(1)} {
		recorder := &deadlineRecorder{ResponseRecorder: httptest.NewRecorder()}
		if handler.ServeHTTP(recorder, c.httpRequest(http.MethodPost, body, "Host", "localhost")); recorder.deadline.IsZero() {
			t.Errorf("a stalled client could hold the reply to %s for ever", body)
		}
	}
}

func TestAStreamCannotHoldALargeRequest(t *testing.T) {
	t.Parallel()
	c := connectPipe(t, newServer(t, runtime.Options{}), modern)
	c.request("subscriptions/listen", `"notifications":{}`, `"padding":"`+strings.Repeat("x", 1<<20)+`"`).want(t, "error.code", "-32602")
}

func TestAHandlerThatEndsItsGoroutineIsAnswered(t *testing.T) {
	everywhere(t, []string{"2025-03-26", modern}, func(t *testing.T, connect connector, revision string) {
		contexts := make(chan context.Context, 1)
		exit := func(ctx context.Context, _ *runtime.Call) error { contexts <- ctx; goruntime.Goexit(); return nil }
		c := connect(t, newServer(t, runtime.Options{MaxInFlight: 2}, tools(tool("leave", exit))), revision)
		c.call("leave", "{}").want(t, "error.code", "-32603")
		if ctx := <-contexts; ctx.Err() == nil {
			t.Error("the handler's context lives on")
		}
		if revision != modern {
			c.roundTrip("["+c.toolCall("exit", "{}")+"]").want(t, "0.error.code", "-32603")
		}
	})
}

func TestUncheckedScopesAreWarnedOf(t *testing.T) {
	t.Parallel()
	scoped := tools(runtime.Tool{Name: "wipe", Scopes: []string{"write"}, Handler: echo})
	for _, test := range []struct {
		name     string
		verifier runtime.Verifier
		steps    func(*runtime.Server) error
		warnings int
	}{
		{"stdio", nil, func(s *runtime.Server) error { return s.Add(scoped) }, 0},
		{"no scopes", nil, func(s *runtime.Server) error { s.Handler(); return s.Add(tools(tool("echo", echo))) }, 0},
		{"a verifier", verifyAny, func(s *runtime.Server) error { s.Handler(); return s.Add(scoped) }, 0},
		{"added before", nil, func(s *runtime.Server) error { err := s.Add(scoped); s.Handler(); s.Handler(); return err }, 1},
		{"added after", nil, func(s *runtime.Server) error { s.Handler(); return s.Add(scoped) }, 1},
		{"a listener", nil, func(s *runtime.Server) error { _, stop := listen(t, s); stop(); return s.Add(scoped) }, 1},
	} {
		var log strings.Builder
		server, err := runtime.NewServer(runtime.Options{Verifier: test.verifier, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		if err == nil {
			err = test.steps(server)
		}
		if got := strings.Count(log.String(), "tool=wipe"); err != nil || got != test.warnings {
			t.Errorf("%s: %v; the log has %d warnings, want %d:\n%s", test.name, err, got, test.warnings, &log)
		}
	}
}

func TestAPanicLogsNoArguments(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	broken := runtime.Router{Resources: []runtime.Resource{{URI: "vault://{key}", Handler: func(context.Context, *runtime.Call) error { panic("broken") }}}}
	c := connectPipe(t, newServer(t, runtime.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}, broken), modern)
	c.request("resources/read", `"uri":"vault://secret"`).want(t, "error.code", "-32603")
	if _ = c.hangUp(); strings.Contains(log.String(), "secret") || !strings.Contains(log.String(), "vault://{key}") {
		t.Errorf("the log must name the template alone:\n%s", &log)
	}
}

func TestAHiddenResourceShadowsNoOther(t *testing.T) {
	t.Parallel()
	hidden := runtime.Router{Resources: []runtime.Resource{
		{URI: "repo://files/a/fixed", Group: "hidden", Handler: blob("hidden")},
		{URI: "repo://files/a/{name}", Group: "hidden", Handler: blob("hidden")},
	}}
	filter := func(_ *runtime.Request, item runtime.Item) bool { return item.Group != "hidden" }
	c := connectPipe(t, newServer(t, runtime.Options{Filter: filter}, hidden), modern)
	for _, name := range []string{"fixed", "other"} {
		c.request("resources/read", `"uri":"repo://files/a/`+name+`"`).want(t, "result.contents.0.text", `{"owner":"a","path":"`+name+`"}`)
	}
}

func TestASessionUsesOnlyWhatWasDeclared(t *testing.T) {
	t.Parallel()
	server, err := runtime.NewServer(runtime.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c := connectPipe(t, server, legacy)
	c.request("completion/complete", `"ref":{"type":"ref/prompt","name":"late"}`).want(t, "error.code", "-32601")
	for _, router := range []runtime.Router{{Prompts: []runtime.Prompt{{Name: "late", Handler: echo}}}, tools(tool("late", echo))} {
		if err := server.Add(router); err != nil {
			t.Fatal(err)
		}
	}
	c.next().want(t, "method", "notifications/tools/list_changed")
}

func TestALogLevelReachesTheCallsInFlight(t *testing.T) {
	t.Parallel()
	resume := make(chan struct{})
	late := func(ctx context.Context, call *runtime.Call) error { <-resume; return report(ctx, call) }
	c := connectPipe(t, newServer(t, runtime.Options{}, tools(tool("late", late))), legacy)
	c.write(c.toolCall("late", "{}"))
	c.request("logging/setLevel", `"level":"debug"`)
	close(resume)
	c.next().want(t, "params.data", "detail")
}

func TestAnAnswerThatCannotBeReadEndsTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connectPipe(t, newServer(t, runtime.Options{MaxRequestBytes: 2000}), legacy)
		for want, result := range map[string]string{
			"~limit of 2000 bytes": accepted(strings.Repeat("x", 2000)),
			"~nested deeper":       strings.Repeat("[", 300) + strings.Repeat("]", 300),
		} {
			c.respond(c.call("ask_twice", "{}"), `"result":`+result).want(t, firstText, want)
		}
	})
}

type sizeForm struct{ nameForm }

func (*sizeForm) MCPFormSchema() string {
	return `{"type":"object","properties":{"name":{"type":"string"},
		"size":{"type":"string","oneOf":[{"const":"s","title":"Small"},{"const":"l","title":"Large"}],"title":"Size"}},"required":["size"]}`
}

func TestTitledChoicesTakeTheFormOfTheRevision(t *testing.T) {
	t.Parallel()
	ask := func(ctx context.Context, _ *runtime.Call) error {
		_, err := runtime.Elicit(ctx, "size", "Size?", new(sizeForm))
		return err
	}
	for revision, want := range map[string]string{
		"2025-06-18": `{"enum":["s","l"],"enumNames":["Small","Large"],"title":"Size","type":"string"}`,
		legacy:       `{"oneOf":[{"const":"s","title":"Small"},{"const":"l","title":"Large"}],"title":"Size","type":"string"}`,
	} {
		c := connectPipe(t, newServer(t, runtime.Options{}, tools(tool("size", ask))), revision)
		c.call("size", "{}").want(t, "params.requestedSchema",
			`{"properties":{"name":{"type":"string"},"size":`+want+`},"required":["size"],"type":"object"}`)
	}
}

// HTTP clients must drop a tool whose x-mcp-header breaks these rules.
func TestHeadersOfToolsAddedByHand(t *testing.T) {
	for properties, want := range map[string]string{
		`"a":{"type":"string","x-mcp-header":""}`:                                "not a header's name",
		`"a":{"type":"string","x-mcp-header":"My Region"}`:                       "not a header's name",
		`"a":{"type":"number","x-mcp-header":"A"}`:                               "a string, an integer or a boolean",
		`"a":{"x-mcp-header":"A"},"b":{"properties":{"c":{"x-mcp-header":"a"}}}`: "used twice",
	} {
		schema := fmt.Sprintf(`{"type":"object","properties":{%s}}`, properties)
		_, err := runtime.NewServer(runtime.Options{}, tools(runtime.Tool{Name: "x", Handler: echo, InputSchema: schema}))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", properties, err, want)
		}
	}
}

func TestMediaAlwaysHasAType(t *testing.T) {
	t.Parallel()
	png := []byte("\x89PNG\r\n\x1a\n")
	untyped := giving(runtime.NewResult(runtime.Image{Data: png}, runtime.Audio{Data: []byte("ID3")},
		runtime.EmbeddedResource{URI: "test://a", Blob: png}, runtime.EmbeddedResource{URI: "test://b", Text: "b"}))
	server := newServer(t, runtime.Options{}, tools(tool("untyped", untyped)))
	connectPipe(t, server, modern).call("untyped", "{}").want(t, "result.content.0.mimeType", "image/png", "result.content.1.mimeType", "audio/mpeg",
		"result.content.2.resource.mimeType", "image/png", "result.content.3.resource.mimeType", "text/plain")
	connectPipe(t, server, "2024-11-05").call("untyped", "{}").want(t, "result.content.1.text", "~3 bytes of audio/mpeg audio")
}

func TestSVGIsToldFromText(t *testing.T) {
	t.Parallel()
	for data, want := range map[string]string{
		`<svg/>`: "image/svg+xml",
		"\ufeff<?xml version=\"1.0\"?>\n<!-- a > b -->\n<!DOCTYPE svg [<!ENTITY a \"b\">]>\n<svg\nwidth=\"1\"/>": "image/svg+xml",
		`<!DOCTYPE html><html><svg/></html>`: "text/html; charset=utf-8",
		`<?xml version="1.0"?><svgs/>`:       "text/xml; charset=utf-8",
		`<?xml`:                              "text/xml; charset=utf-8",
	} {
		untyped := giving(runtime.NewResult(runtime.Image{Data: []byte(data)}, runtime.EmbeddedResource{URI: "test://a", Blob: []byte(data)}))
		connectPipe(t, newServer(t, runtime.Options{}, tools(tool("untyped", untyped))), modern).call("untyped", "{}").
			want(t, "result.content.0.mimeType", want, "result.content.1.resource.mimeType", want)
	}
}

func TestABlockNeedsItsURI(t *testing.T) {
	t.Parallel()
	for _, block := range []runtime.Content{runtime.ResourceLink{Name: "a"}, &runtime.ResourceLink{}, runtime.EmbeddedResource{Text: "a"}, &runtime.EmbeddedResource{}} {
		router := tools(tool("bare", giving(runtime.NewResult(runtime.Text("a"), block))))
		router.Prompts = []runtime.Prompt{{Name: "bare", Handler: func(_ context.Context, call *runtime.Call) error {
			call.SetMessages([]runtime.Message{{Content: block}})
			return nil
		}}}
		c := connectPipe(t, newServer(t, runtime.Options{}, router), modern)
		c.call("bare", "{}").want(t, "result.isError", "true", "result.content.0.text", "block 1 of the result is a resource or a link with no URI")
		c.request("prompts/get", `"name":"bare"`).want(t, "error.code", "-32603", "error.message", "~message 0 is a resource or a link with no URI")
	}
}

func TestNoErrorIsNoInvalidArguments(t *testing.T) {
	if err := runtime.InvalidArguments(nil); err != nil {
		t.Errorf("got %#v", err)
	}
}

func TestRetryAfterFollowsTheRateLimit(t *testing.T) {
	t.Parallel()
	c := connectHTTP(t, newServer(t, runtime.Options{RateLimit: 1.0 / 4096}), modern)
	c.post(http.StatusOK, c.toolCall("echo", "{}"))
	if _, header := c.do(http.StatusTooManyRequests, http.MethodPost, c.toolCall("echo", "{}")); header.Get("Retry-After") != "4096" {
		t.Errorf("Retry-After is %q", header.Get("Retry-After"))
	}
}

// Clients and proxies open connections ahead of need. net/http would wait five seconds for each.
func TestAnUnusedConnectionDoesNotHoldUpStopping(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, accepted := net.Pipe()
		defer client.Close()
		listener := &pipeListener{conns: make(chan net.Conn, 1)}
		listener.conns <- accepted
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		if err := newServer(t, runtime.Options{}).ServeListener(ctx, listener); err != nil || time.Since(start) > 2*time.Second {
			t.Errorf("got %v after %s on the test's clock", err, time.Since(start))
		}
	})
}

type pipeListener struct {
	conns chan net.Conn
	once  sync.Once
}

func (l *pipeListener) Addr() net.Addr { return &net.UnixAddr{} }
func (l *pipeListener) Close() error   { l.once.Do(func() { close(l.conns) }); return nil }

func (l *pipeListener) Accept() (net.Conn, error) {
	if conn, ok := <-l.conns; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func TestACursorOfAnyKindIsUnknown(t *testing.T) {
	t.Parallel()
	c := connectPipe(t, newServer(t, runtime.Options{}), modern)
	for cursor, code := range map[string]string{`5`: "-32602", `"a"`: "-32602", `""`: "", `null`: ""} {
		c.request("tools/list", `"cursor":`+cursor).want(t, "error.code", code)
	}
}

func TestAnOutputSchemaNeedsAStructuredResult(t *testing.T) {
	everywhere(t, revisions, func(t *testing.T, connect connector, revision string) {
		const missing = "~neither a structured result nor an error"
		for _, test := range []struct {
			handler       runtime.Handler
			isError, text string
		}{
			{failing(nil), "true", missing},
			{echo, "true", missing},
			{giving(nil), "true", missing},
			{giving(runtime.NewResult(runtime.Text("cached"))), "true", missing},
			{giving(&runtime.Result{IsError: true, Content: []runtime.Content{runtime.Text("denied")}}), "true", "denied"},
			{giving(&runtime.Result{Structured: `{"sum":3}`}), "", `{"sum":3}`},
		} {
			replace := func(runtime.Handler) runtime.Handler { return test.handler }
			c := connect(t, newServer(t, runtime.Options{Middleware: []runtime.Middleware{replace}}), revision)
			c.call("add", `{"a":3}`).want(t, "result.isError", test.isError, firstText, test.text)
		}
	})
}

func TestInitializeChecksTheVersionHeader(t *testing.T) {
	t.Parallel()
	c := connectHTTP(t, newServer(t, runtime.Options{}), legacy)
	initialize := func(revision string) string {
		return c.message("initialize", `"protocolVersion":"`+revision+`","capabilities":{}`)
	}
	c.post(http.StatusBadRequest, initialize("2025-06-18"), "MCP-Protocol-Version", "1.0").want(t, "error.message", `unsupported protocol version "1.0"`)
	c.post(http.StatusOK, initialize("2024-10-07"), "MCP-Protocol-Version", "2024-10-07").want(t, "result.protocolVersion", legacy)
}

func TestTheLargestLimitsAreNoLimits(t *testing.T) {
	everywhere(t, []string{legacy, modern}, func(t *testing.T, connect connector, revision string) {
		const most, longest = math.MaxInt, math.MaxInt64
		for _, rate := range []float64{1e30, math.Inf(1)} {
			c := connect(t, newServer(t, runtime.Options{
				MaxRequestBytes: most, MaxReplyBytes: most, MaxTextBytes: most, MaxDepth: most, MaxInFlight: most, MaxSessions: most, RateLimit: rate,
				GracePeriod: longest, StallTimeout: longest, SessionIdleTimeout: longest, SessionTTL: longest, StateTTL: longest, CacheTTL: longest,
			}), revision)
			c.call("add", `{"a":1,"label":"`+strings.Repeat("x", 200_000)+`"}`).want(t, "result.structuredContent.sum", "1", "result.content.1", "")
		}
	})
}

func TestAFixedURIIsFoundWhenItComesBackEscaped(t *testing.T) {
	t.Parallel()
	const listed, escaped = "test://docs/résumé%20cv", "test://docs/r%C3%A9sum%C3%A9%20cv"
	server := newServer(t, runtime.Options{}, runtime.Router{Resources: []runtime.Resource{{URI: listed, MIMEType: "text/plain", Handler: blob("cv")}}})
	c := connectPipe(t, server, legacy)
	for _, uri := range []string{listed, escaped} {
		c.request("resources/read", `"uri":"`+uri+`"`).want(t, "result.contents.0.uri", uri, "result.contents.0.text", "cv")
	}
	c.request("resources/subscribe", `"uri":"`+escaped+`"`).want(t, "result", "{}")
	server.ResourceUpdated(listed)
	c.next().want(t, "params.uri", escaped)
	server.Remove(runtime.KindResource, listed)
	c.next().want(t, "method", "notifications/resources/list_changed")
	c.request("resources/read", `"uri":"`+escaped+`"`).want(t, "error.code", "-32002")
}

func TestAnErrorAlwaysHasText(t *testing.T) {
	t.Parallel()
	c := connectPipe(t, newServer(t, runtime.Options{}, tools(tool("mute", failing(errors.New("\n"))))), modern)
	c.call("mute", "{}").want(t, "result.isError", "true", firstText, "the handler failed, and its error has no text")
}
