package runtime_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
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
	await(t, first, "the first stream to end")
	c.startWaiting()
	if _, header := c.do(http.StatusServiceUnavailable, http.MethodPost, c.toolCall("echo", "{}")); header.Get("Retry-After") == "" {
		t.Error("a full server does not say when to retry")
	}
	c.do(http.StatusNoContent, http.MethodDelete, "")
	await(t, second, "the second stream to end")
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
			handler.ServeHTTP(recorder, request)
			if recorder.Code != want {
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
			ctx := await(t, contexts, "the handler to start")
			await(t, lost, "the server to see the disconnect")
			if !cancels {
				if ctx.Err() != nil {
					t.Error("the disconnect cancelled the call")
				}
				c.post(http.StatusAccepted, cancellation(c.lastID))
			}
			await(t, ctx.Done(), "the handler's context to end")
		})
	}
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

func TestInitializeChecksTheVersionHeader(t *testing.T) {
	t.Parallel()
	c := connectHTTP(t, newServer(t, runtime.Options{}), legacy)
	initialize := func(revision string) string {
		return c.message("initialize", `"protocolVersion":"`+revision+`","capabilities":{}`)
	}
	c.post(http.StatusBadRequest, initialize("2025-06-18"), "MCP-Protocol-Version", "1.0").
		want(t, "error.message", `unsupported protocol version "1.0"`)
	c.post(http.StatusOK, initialize("2024-10-07"), "MCP-Protocol-Version", "2024-10-07").want(t, "result.protocolVersion", legacy)
}
