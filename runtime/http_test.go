package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	goruntime "runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

const sharedKey = "0123456789abcdef0123456789abcdef"

// openStream opens the session's GET stream. The channel is closed when it ends.
func (c *client) openStream() <-chan struct{} {
	c.t.Helper()
	response, err := web.Do(c.httpRequest(http.MethodGet, ""))
	if err != nil || response.StatusCode != http.StatusOK {
		c.t.Fatalf("GET: %v %v", response, err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer response.Body.Close()
		c.receive(response.Body)
	}()
	return ended
}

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
	if _, header := c.do(http.StatusNoContent, http.MethodOptions, "", "Origin", "https://app.example"); header.Get("Access-Control-Allow-Origin") != "https://app.example" {
		t.Errorf("the preflight got %v", header)
	}

	large := c.toolCall("echo", `{"a":"`+strings.Repeat("x", 1000)+`"}`)
	c.post(http.StatusRequestEntityTooLarge, large)
	chunked := c.httpRequest(http.MethodPost, large)
	chunked.ContentLength = -1
	if response, err := web.Do(chunked); err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("a long body of no stated length got %v, %v", response, err)
	}

	endpoint := c.url
	c.url = endpoint + "?profile=exact"
	c.request("tools/list", "").want(t, "result.tools.0.inputSchema.description", "exact")
	c.url = endpoint + "?profile=gemini"
	c.post(http.StatusBadRequest, c.message("tools/list", "")).want(t, "error.message", "~profiles=gemini")
}

func TestParamHeaders(t *testing.T) {
	t.Parallel()
	c := connectHTTP(t, newServer(t, runtime.Options{}, tools(runtime.Tool{
		Name: "routed", Handler: echo,
		InputSchema: `{"type":"object","properties":{"to":{"properties":{"key":{"x-mcp-header":"key"}}}}}`,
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

func TestSessions(t *testing.T) {
	t.Parallel()
	c := connectHTTP(t, newServer(t, runtime.Options{MaxInFlight: 1}), legacy)
	ping := c.message("ping", "")
	c.post(http.StatusBadRequest, ping, "Mcp-Session-Id", "")
	c.post(http.StatusNotFound, ping, "Mcp-Session-Id", "forged")
	c.post(http.StatusBadRequest, ping, "MCP-Protocol-Version", "1999-01-01")
	c.post(http.StatusOK, ping, "MCP-Protocol-Version", "")

	first := c.openStream()
	second := c.openStream()
	<-first
	c.startWaiting()
	if _, header := c.do(http.StatusServiceUnavailable, http.MethodPost, c.toolCall("echo", "{}")); header.Get("Retry-After") == "" {
		t.Error("a full server does not say when to retry")
	}
	c.do(http.StatusNoContent, http.MethodDelete, "")
	<-second
	c.post(http.StatusNotFound, ping)
}

func TestReplicasShareOnlyAKey(t *testing.T) {
	t.Parallel()
	var urls []string
	for _, key := range []string{sharedKey, sharedKey, strings.ToUpper(sharedKey)} {
		url, _ := listen(t, newServer(t, runtime.Options{SigningKey: []byte(key), Verifier: verifyAny}))
		urls = append(urls, url)
	}
	c := httpClient(t, urls[0], "2025-03-26")
	c.header.Set("Authorization", "Bearer user-1")
	c.capabilities = `{"sampling":{},"experimental":{"long":{"text":"` + strings.Repeat("x", 5000) + `"}}}`
	if id := c.initialize().header.Get("Mcp-Session-Id"); len(id) > 2000 {
		t.Errorf("the session id has %d bytes", len(id))
	}
	ping := c.message("ping", "")
	for _, c.url = range urls[:2] {
		c.post(http.StatusNotFound, ping, "Authorization", "Bearer user-2")
		c.call("add", `{"a":1}`).want(t, firstText, `~"sum":1`, "result.structuredContent", "")
		c.respond(c.call("ask_together", "{}"), `"result":`+sampled).want(t, firstText, "~roots capability")
	}
	c.do(http.StatusNoContent, http.MethodDelete, "")
	c.post(http.StatusNotFound, ping)
	c.url = urls[2]
	c.post(http.StatusNotFound, ping)
}

func TestSessionsExpireAndAreCapped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newServer(t, runtime.Options{MaxSessions: 2, SessionTTL: 3 * time.Hour}).Handler()
		c := httpClient(t, "http://localhost/mcp", legacy)
		send := func(want int, body, session string) string {
			t.Helper()
			recorder := httptest.NewRecorder()
			request := c.httpRequest(http.MethodPost, body, "Mcp-Session-Id", session, "Host", "localhost")
			if handler.ServeHTTP(recorder, request); recorder.Code != want {
				t.Errorf("status %d, want %d: %s", recorder.Code, want, recorder.Body)
			}
			return recorder.Header().Get("Mcp-Session-Id")
		}
		open := func() string { return send(200, c.message("initialize", `"protocolVersion":"2025-11-25"`), "") }
		ping := c.message("ping", "")
		used, evicted := open(), open()
		send(200, ping, used)
		idle := open()
		send(404, ping, evicted)
		for range 3 {
			time.Sleep(50 * time.Minute)
			send(200, ping, used)
		}
		send(404, ping, idle)
		time.Sleep(50 * time.Minute)
		send(404, ping, used)
	})
}

func TestADisconnectCancelsOnlyAStatelessRequest(t *testing.T) {
	for revision, cancels := range map[string]bool{modern: true, legacy: false} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			contexts := make(chan context.Context, 1)
			expose := func(ctx context.Context, call *runtime.Call) error { contexts <- ctx; return waitForCancel(ctx, call) }
			server := newServer(t, runtime.Options{}, tools(tool("expose", expose)))
			lost := make(chan struct{})
			front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Watched") != "" {
					context.AfterFunc(r.Context(), func() { close(lost) })
				}
				server.Handler().ServeHTTP(w, r)
			}))
			defer front.Close()
			c := httpClient(t, front.URL, revision).initialize()
			response, err := web.Do(c.httpRequest(http.MethodPost, c.toolCall("expose", "{}", `"progressToken":1`), "Watched", "yes"))
			if err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
			ctx := <-contexts
			if <-lost; !cancels {
				if ctx.Err() != nil {
					t.Error("the disconnect cancelled the call")
				}
				c.post(http.StatusAccepted, cancellation(c.lastID))
			}
			<-ctx.Done()
		})
	}
}

func TestStalledClientsAreDropped(t *testing.T) {
	t.Parallel()
	dropped := make(chan struct{})
	flood := func(ctx context.Context, _ *runtime.Call) error {
		for ctx.Err() == nil {
			runtime.Log(ctx, runtime.LevelError, strings.Repeat("x", 100_000))
		}
		close(dropped)
		return nil
	}
	url, _ := listen(t, newServer(t, runtime.Options{StallTimeout: time.Second}, tools(tool("flood", flood))))
	c := httpClient(t, url, modern)
	request := c.httpRequest(http.MethodPost, c.toolCall("flood", "{}", `"io.modelcontextprotocol/logLevel":"info"`))
	var whole strings.Builder
	if err := request.Write(&whole); err != nil {
		t.Fatal(err)
	}
	var conn net.Conn
	for _, sent := range []string{whole.String(), whole.String()[:whole.Len()-10]} {
		var err error
		if conn, err = net.Dial("tcp", request.URL.Host); err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprint(conn, sent)
	}
	if reply, _ := io.ReadAll(conn); !strings.HasPrefix(string(reply), "HTTP/1.1 408") {
		t.Errorf("an unfinished body got %q", reply)
	}
	<-dropped
}

func TestTheStallTimeoutLimitsTheBodyAndNotTheCall(t *testing.T) {
	t.Parallel()
	const stallTimeout = 500 * time.Millisecond
	server := newServer(t, runtime.Options{StallTimeout: stallTimeout}, tools(tool("slow", func(ctx context.Context, call *runtime.Call) error {
		time.Sleep(2 * stallTimeout)
		call.SetText("finished")
		return ctx.Err()
	})))
	own, _ := listen(t, server)
	mounted := httptest.NewServer(server.Handler())
	t.Cleanup(mounted.Close)
	for name, url := range map[string]string{"own listener": own, "mounted": mounted.URL} {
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
				t.Parallel()
				c := httpClient(t, url, modern)
				request := c.httpRequest(http.MethodPost, c.toolCall("slow", "{}"))
				if request.Close = true; sent.chunked {
					request.ContentLength = -1
				}
				var text strings.Builder
				conn, err := net.Dial("tcp", request.URL.Host)
				if err := errors.Join(err, request.Write(&text)); err != nil {
					t.Fatal(err)
				}
				defer conn.Close()
				fmt.Fprint(conn, text.String()[:text.Len()-sent.withheld])
				if reply, _ := io.ReadAll(conn); !strings.Contains(string(reply), sent.want) {
					t.Errorf("got %q, want it to hold %q", reply, sent.want)
				}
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

func TestStoppingLosesNoCall(t *testing.T) {
	t.Parallel()
	if goruntime.GOOS != "linux" {
		t.Skip("elsewhere, closing a listener may reset a connection in its backlog")
	}
	url, stop := listen(t, newServer(t, runtime.Options{}))
	var answered atomic.Int64
	busy := make(chan struct{})
	var clients sync.WaitGroup
	for range 4 {
		c := httpClient(t, url, modern)
		keptAlive := &http.Client{Transport: new(http.Transport)}
		clients.Go(func() {
			defer keptAlive.CloseIdleConnections()
			for {
				response, err := keptAlive.Do(c.httpRequest(http.MethodPost, c.toolCall("echo", "{}")))
				if err != nil {
					if !errors.Is(err, syscall.ECONNREFUSED) {
						t.Errorf("a call was lost: %v", err)
					}
					return
				}
				_, _ = io.Copy(io.Discard, response.Body)
				response.Body.Close()
				if answered.Add(1) == 100 {
					close(busy)
				}
			}
		})
	}
	<-busy
	stop()
	clients.Wait()
}

func TestStoppingEndsWhatOutlastsTheGracePeriod(t *testing.T) {
	t.Parallel()
	url, stop := listen(t, newServer(t, runtime.Options{GracePeriod: time.Millisecond}))
	clients := []*client{httpClient(t, url, modern), httpClient(t, url, legacy).initialize()}
	stream := clients[1].openStream()
	for _, c := range clients {
		c.startWaiting()
	}
	stop()
	<-stream
	for _, c := range clients {
		c.next().want(t, firstText, "context canceled")
	}
}
