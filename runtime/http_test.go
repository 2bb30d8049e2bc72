package runtime_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

func TestHTTPRefusals(t *testing.T) {
	t.Parallel()
	c := connectHTTP(t, newServer(t, runtime.Options{
		MaxRequestBytes: 1000, AllowedHosts: []string{"mcp.example"}, AllowedOrigins: []string{"https://app.example"},
	}), modern)
	for _, test := range []struct {
		header, value string
		status        int
		code          string
	}{
		{"Host", "rebound.example", 403, "-31002"},
		{"Host", "localhost.rebound.example", 403, "-31002"},
		{"Host", "MCP.example:443", 200, ""},
		{"Host", "[::1]:80", 200, ""},
		{"Origin", "https://other.example", 403, "-31002"},
		{"Origin", "null", 403, "-31002"},
		{"Origin", "https://app.example", 200, ""},
		{"Origin", "http://localhost:6274", 200, ""},
		{"Content-Type", "text/plain", 415, "-32600"},
		{"Content-Type", "Application/JSON; charset=utf-8", 200, ""},
		{"Accept", "text/html", 406, "-32600"},
		{"Accept", "*/*", 200, ""},
		{"MCP-Protocol-Version", "", 400, "-32020"},
		{"MCP-Protocol-Version", legacy, 400, "-32020"},
		{"Mcp-Method", "tools/list", 400, "-32020"},
		{"Mcp-Name", "admin", 400, "-32020"},
		{"Mcp-Name", "=?base64?ZWNobw==?=", 200, ""},
		{"Mcp-Name", "=?base64?ZWNobw?=", 400, "-32020"},
		{"Mcp-Session-Id", "ignored", 200, ""},
	} {
		c.post(test.status, c.toolCall("echo", "{}"), test.header, test.value).want(t, "error.code", test.code)
	}
	c.post(http.StatusNotFound, c.message("ping", "")).want(t, "error.code", "-32601")
	c.post(http.StatusBadRequest, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).want(t, "error.code", "-32602")
	c.post(http.StatusAccepted, cancellation(1))
	c.do(http.StatusMethodNotAllowed, http.MethodGet, "")
	_, header := c.do(http.StatusNoContent, http.MethodOptions, "", "Origin", "https://app.example")
	if header.Get("Access-Control-Allow-Origin") != "https://app.example" {
		t.Errorf("the preflight got %v", header)
	}

	large := c.toolCall("echo", `{"a":"`+strings.Repeat("x", 1000)+`"}`)
	c.post(http.StatusRequestEntityTooLarge, large)
	chunked := c.httpRequest(http.MethodPost, large)
	chunked.ContentLength = -1
	response, err := web.Do(chunked)
	if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("a long body of no stated length got %v, %v", response, err)
	}

	endpoint := c.url
	c.url = endpoint + "?profile=exact"
	c.request("tools/list", "").want(t, "result.tools.0.inputSchema.description", "exact")
	c.url = endpoint + "?profile=draft07"
	c.post(http.StatusBadRequest, c.message("tools/list", "")).want(t, "error.message", "~profiles=draft07")
}

func TestParamHeaders(t *testing.T) {
	t.Parallel()
	c := connectHTTP(t, newServer(t, runtime.Options{}, tools(runtime.Tool{
		Name: "routed", Handler: echo,
		InputSchema: `{"type":"object","properties":{"to":{"properties":{"key":{"type":"string","x-mcp-header":"key"}}}}}`,
	})), modern)
	for _, test := range []struct {
		to, header string
		status     int
	}{
		{`{"key":"west"}`, "west", 200},
		{`{"key":"west"}`, "east", 400},
		{`{"key":"west"}`, "", 400},
		{`{"key":"é"}`, "=?base64?w6k=?=", 200},
		{`{"key":"é"}`, "é", 400},
		{`{"key":42.0}`, "42", 200},
		{`{"key":9007199254740993}`, "9007199254740992", 400},
		{`{"key":true}`, "true", 200},
		{`{"key":null}`, "", 200},
		{`{}`, "west", 400},
		{`{"key":"west","key":"east"}`, "west", 400},
		{`"{\"key\":\"east\"}"`, "", 400},
	} {
		c.post(test.status, c.toolCall("routed", `{"to":`+test.to+`}`), "Mcp-Param-Key", test.header)
	}
}

func TestIntegerHeaders(t *testing.T) {
	t.Parallel()
	routed := tool("routed", echo)
	routed.InputSchema = `{"type":"object","properties":{"n":{"type":"integer","x-mcp-header":"N"}}}`
	c := connectHTTP(t, newServer(t, runtime.Options{}, tools(routed)), modern)
	const mismatch, tooLarge = "~does not match", "~between -9007199254740991 and 9007199254740991"
	for _, test := range []struct{ value, header, refusal string }{
		{"16", "16.0", ""},
		{"1.6e1", "16", ""},
		{"-9007199254740991", "-9007199254740991", ""},
		{"16", "0x1p4", mismatch},
		{"16", "1.6e1", mismatch},
		{"16", "016", mismatch},
		{"16", "+16", mismatch},
		{"16", "16.5", mismatch},
		{"9007199254740992", "9007199254740992", tooLarge},
		{"-9007199254740993", "-9007199254740993", tooLarge},
	} {
		status := http.StatusBadRequest
		if test.refusal == "" {
			status = http.StatusOK
		}
		c.post(status, c.toolCall("routed", `{"n":`+test.value+`}`), "Mcp-Param-N", test.header).
			want(t, "error.message", test.refusal)
	}
}

func TestHeaderIsRequiredOnlyWhereItIsListed(t *testing.T) {
	t.Parallel()
	url, _ := listen(t, newServer(t, runtime.Options{}, tools(runtime.Tool{
		Name: "routed", Handler: echo,
		InputSchema: `{"type":"object","properties":{"key":{"type":"string","x-mcp-header":"Key"}}}`,
		Projections: []runtime.Projection{
			{Profile: runtime.ProfileGemini, InputSchema: `{"type":"object","properties":{"key":{"type":"string"}}}`},
			{Profile: runtime.ProfileBasic, InputSchema: `{"type":"object","properties":{"key":{"x-mcp-header":"Key"}}}`},
		},
	})))
	for profile, withoutHeader := range map[string]int{"gemini": 200, "basic": 400, "portable": 400} {
		c := httpClient(t, url+"?profile="+profile, modern)
		for header, status := range map[string]int{"": withoutHeader, "west": 200, "east": 400} {
			c.post(status, c.toolCall("routed", `{"key":"west"}`), "Mcp-Param-Key", header)
		}
	}
}

func TestAQuietCallIsKeptAlive(t *testing.T) {
	const both, anything = "application/json, text/event-stream", "*/*"
	nap := tool("nap", func(_ context.Context, call *runtime.Call) error {
		seconds, _ := strconv.Atoi(doc(call.Arguments()).at("seconds"))
		time.Sleep(time.Duration(seconds) * time.Second)
		return nil
	})
	for _, revision := range []string{"2025-03-26", legacy, modern} {
		synctest.Test(t, func(t *testing.T) {
			handlers := map[time.Duration]http.Handler{}
			for _, interval := range []time.Duration{0, time.Minute, -1} {
				opts := runtime.Options{KeepAlive: interval, SessionOptional: true}
				handlers[interval] = newServer(t, opts, tools(nap)).Handler()
			}
			c := httpClient(t, "http://localhost/mcp", revision)
			for _, test := range []struct {
				interval          time.Duration
				accept            string
				seconds, comments int
			}{
				{0, both, 14, 0},
				{0, both, 65, 4},
				{0, both, 14, 0},
				{0, "Text/Event-Stream", 16, 1},
				{0, anything, 65, 0},
				{0, "application/json", 65, 0},
				{time.Minute, both, 65, 1},
				{-1, both, 65, 0},
			} {
				// A call that follows another at once must count its time from its own start.
				recorders := []*httptest.ResponseRecorder{httptest.NewRecorder(), httptest.NewRecorder()}
				for _, recorder := range recorders {
					call := c.toolCall("nap", fmt.Sprintf(`{"seconds":%d}`, test.seconds))
					if revision == "2025-03-26" {
						call = "[" + call + "]"
					}
					handlers[test.interval].ServeHTTP(recorder,
						c.httpRequest(http.MethodPost, call, "Host", "localhost", "Accept", test.accept))
				}
				time.Sleep(time.Hour) // Nothing may follow a reply.
				for _, recorder := range recorders {
					body, isJSON := recorder.Body.String(), recorder.Header().Get("Content-Type") == "application/json"
					if strings.Count(body, ":\n\n") != test.comments || isJSON != (test.comments == 0) || !strings.Contains(body, `"ok"`) {
						t.Errorf("%s, %+v: got %s", revision, test, body)
					}
				}
			}
		})
	}
}

// wireText returns a request as it is sent on a connection.
func wireText(t *testing.T, request *http.Request) string {
	t.Helper()
	var text strings.Builder
	if err := request.Write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// servePipes serves on in-memory connections until the test ends: with
// ServeListener, or else with Handler under a plain http.Server.
func servePipes(t *testing.T, server *runtime.Server, mounted bool) *pipeListener {
	l, served := newPipeListener(), make(chan error, 1)
	if mounted {
		front := &http.Server{Handler: server.Handler()}
		go func() { served <- front.Serve(l) }()
		t.Cleanup(func() { front.Close(); <-served })
		return l
	}
	go func() { served <- server.ServeListener(t.Context(), l) }()
	t.Cleanup(func() { <-served })
	return l
}

func TestAClientThatStopsReadingIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dropped := make(chan struct{})
		flood := func(ctx context.Context, _ *runtime.Call) error {
			for ctx.Err() == nil {
				runtime.Log(ctx, runtime.LevelError, strings.Repeat("x", 100_000))
			}
			close(dropped)
			return nil
		}
		l := servePipes(t, newServer(t, runtime.Options{StallTimeout: time.Second}, tools(tool("flood", flood))), false)
		c := httpClient(t, "http://localhost/mcp", modern)
		call := c.toolCall("flood", "{}", `"io.modelcontextprotocol/logLevel":"info"`)
		l.dial(t, wireText(t, c.httpRequest(http.MethodPost, call)))
		await(t, dropped, "the handler's context to end")
	})
}

func TestTheStallTimeoutLimitsTheBodyAndNotTheCall(t *testing.T) {
	slow := tool("slow", func(ctx context.Context, call *runtime.Call) error {
		time.Sleep(2 * time.Minute)
		call.SetText("finished")
		return ctx.Err()
	})
	for name, mounted := range map[string]bool{"own listener": false, "mounted": true} {
		for _, sent := range []struct {
			name, want string
			chunked    bool
			withheld   int
		}{
			{name: "whole", want: `"text":"finished"`},
			{name: "chunked", want: `"text":"finished"`, chunked: true},
			{name: "unfinished", want: "HTTP/1.1 408", withheld: 10},
		} {
			t.Run(name+", "+sent.name, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					l := servePipes(t, newServer(t, runtime.Options{}, tools(slow)), mounted)
					c := httpClient(t, "http://localhost/mcp", modern)
					request := c.httpRequest(http.MethodPost, c.toolCall("slow", "{}"))
					request.Close = true
					if sent.chunked {
						request.ContentLength = -1
					}
					text := wireText(t, request)
					reply, _ := io.ReadAll(l.dial(t, text[:len(text)-sent.withheld]))
					if !strings.Contains(string(reply), sent.want) {
						t.Errorf("got %q, want it to contain %q", reply, sent.want)
					}
				})
			})
		}
	}
}

func TestTheDateHeaderFollowsTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newServer(t, runtime.Options{}).Handler()
		c := httpClient(t, "http://localhost/mcp", modern)
		for range 4 {
			got := c.record(t.Context(), handler, c.toolCall("echo", "{}")).Header().Get("Date")
			if want := time.Now().UTC().Format(http.TimeFormat); got != want {
				t.Errorf("Date is %q, want %q", got, want)
			}
			time.Sleep(600 * time.Millisecond)
		}
	})
}

// A gateway trusts Mcp-Method and Mcp-Name when the version header says that the server checks them.
func TestAStatelessHeaderAdmitsNoOlderBody(t *testing.T) {
	t.Parallel()
	c := connectHTTP(t, newServer(t, runtime.Options{}), "2025-03-26")
	claim := []string{"MCP-Protocol-Version", modern, "Mcp-Method", "tools/list"}
	c.post(http.StatusBadRequest, "["+c.toolCall("echo", "{}")+"]", claim...).want(t, "error.code", "-32600")
	c.post(http.StatusBadRequest, c.toolCall("echo", "{}"), claim...).want(t, "error.code", "-32602")
	c.post(http.StatusBadRequest, c.toolCall("echo", "{}", `"io.modelcontextprotocol/protocolVersion":"2025-03-26"`), claim...).
		want(t, "error.code", "-32020")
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
		handler.ServeHTTP(recorder, c.httpRequest(http.MethodPost, body, "Host", "localhost"))
		if recorder.deadline.IsZero() {
			t.Errorf("a stalled client could hold the reply to %s for ever", body)
		}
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
