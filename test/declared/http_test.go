package declared

import (
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/declared"
)

// mock is a backend on loopback that keeps what it was sent.
type mock struct {
	*httptest.Server
	mu   sync.Mutex
	seen []request
}

type request struct {
	line   string // the method, the target, and the body if there is one
	header http.Header
	at     time.Time
}

// newMock answers with handler, which is told how many requests came before.
func newMock(t *testing.T, handler func(w http.ResponseWriter, r *http.Request, n int)) *mock {
	m := &mock{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m.mu.Lock()
		n := len(m.seen)
		m.seen = append(m.seen, request{strings.TrimSpace(r.Method + " " + r.RequestURI + " " + string(body)), r.Header,
			time.Now()})
		m.mu.Unlock()
		if handler != nil {
			handler(w, r, n)
		}
	}))
	t.Cleanup(m.Close)
	return m
}

// take returns the requests so far, and forgets them.
func (m *mock) take() []request {
	m.mu.Lock()
	defer m.mu.Unlock()
	seen := m.seen
	m.seen = nil
	return seen
}

func (m *mock) want(t *testing.T, lines ...string) {
	t.Helper()
	var got []string
	for _, r := range m.take() {
		got = append(got, r.line)
	}
	if got, want := strings.Join(got, "\n"), strings.Join(lines, "\n"); got != want {
		t.Errorf("the backend got\n%.300s\nwant\n%.300s", got, want)
	}
}

func (m *mock) backend(settings string) string {
	return fmt.Sprintf("[backend]\nbase_url = \"%s/v1/\"\nhttp.retry_backoff_ms = 1\n%s\n", m.URL, settings)
}

func httpTool(method, path string, params ...string) string {
	return tool("t", fmt.Sprintf("method = %q\npath = %q", method, path), params...)
}

func TestPathValues(t *testing.T) {
	m := newMock(t, nil)
	s := serve(t, m.backend("")+httpTool("get", "/lines/{id}/status", `name = "id"`), declared.Options{})
	s.want(t, "t", `{"id":"a b"}`, `null`)
	m.want(t, "GET /v1/lines/a%20b/status")
	for _, id := range []string{"..", "a/b", "a?x=1", "", "%2e%2e"} {
		s.fails(t, "t", fmt.Sprintf(`{"id":%q}`, id), "$.id: is part of a URL's path")
	}
	s.fails(t, "t", `{}`, "$.id: is required")
	m.want(t)

	s = serve(t, m.backend("")+httpTool("GET", "files/{name}?raw=1", `name = "name", allow_slash = true`,
		`name = "page", type = "integer", default = 2`,
		`name = "tags", type = "array", items = {}`, `name = "absent"`), declared.Options{})
	s.want(t, "t", `{"name":"a/b.txt","tags":["x&y","z"]}`, `null`)
	m.want(t, "GET /v1/files/a/b.txt?raw=1&page=2&tags=x%26y%2Cz")
	s.fails(t, "t", `{"name":"a","tags":["x,y"]}`, "$.tags: is joined by commas")
}

func TestWhereAValueIsSentAgreesWithItsCap(t *testing.T) {
	m := newMock(t, nil)
	long := strings.Repeat("x", 257)
	for _, method := range []string{"GET", "HEAD", "DELETE", "OPTIONS", "POST", "PUT", "PATCH"} {
		s := serve(t, m.backend("")+httpTool(method, "/{p}", `name = "p"`, `name = "v"`,
			`name = "wide", max_length = 1000`), declared.Options{})
		s.want(t, "t", `{"p":"a","v":"marker"}`, `null`)
		line := m.take()[0].line
		inURL, inBody := line == method+" /v1/a?v=marker", line == method+` /v1/a {"v":"marker"}`
		if inURL == inBody || inBody != (method[0] == 'P') {
			t.Errorf("the backend got %s", line)
		}
		if capped := s.call(t, "t", `{"p":"a","v":"`+long+`"}`).failed; capped != inURL {
			t.Errorf("%s: in the URL is %v, but capped is %v", method, inURL, capped)
		}
		s.fails(t, "t", `{"p":"`+long+`"}`, "at most 256 characters")
		s.want(t, "t", `{"p":"a","v":"`+long[1:]+`","wide":"`+long+`"}`, `null`)
		m.take()
	}
	serve(t, m.backend("")+tool("t", `script = "return args.v.length"`, `name = "v"`), declared.Options{}).want(t, "t",
		`{"v":"`+long+`"}`, "257")
}

func TestBodies(t *testing.T) {
	m := newMock(t, nil)
	text := strings.Repeat("é", 10_000)
	s := serve(t, m.backend("")+httpTool("POST", "/issues/{id}/comments", `name = "id", type = "integer"`, `name = "text"`),
		declared.Options{})
	s.want(t, "t", `{"id":7,"text":"`+text+`"}`, `null`)
	s.want(t, "t", `{"id":7}`, `null`)
	m.want(t, `POST /v1/issues/7/comments {"text":"`+text+`"}`, "POST /v1/issues/7/comments")

	serve(t, m.backend("")+httpTool("PUT", "/a", `name = "body", type = "object"`), declared.Options{}).
		want(t, "t", `{"body":{"z":[1.50, null],"a":9007199254740995}}`, `null`)
	serve(t, m.backend("")+httpTool("PUT", "/a", `name = "body"`, `name = "draft", type = "boolean", default = true`),
		declared.Options{}).
		want(t, "t", `{"body":"text"}`, `null`)
	m.want(t, `PUT /v1/a {"z":[1.50,null],"a":9007199254740995}`, `PUT /v1/a {"body":"text","draft":true}`)
}

func TestReplies(t *testing.T) {
	for _, c := range []struct {
		method     string
		status     int
		body, want string
		attempts   int
	}{
		{"POST", 201, "\ufeff{ \"id\": 9007199254740995 }", `{"id":9007199254740995}`, 1},
		{"POST", 204, "", `null`, 1},
		{"GET", 200, "plain text", "plain text", 1},
		{"GET", 200, "\xff\x00", `{"content_type":"x/y","base64":"/wA="}`, 1},
		{"POST", 503, "busy", "the backend answered 503 Service Unavailable: busy", 1},
		{"PATCH", 429, "", "the backend answered 429 Too Many Requests", 1},
		{"PUT", 503, "", "the backend answered 503 Service Unavailable", 4},
		{"GET", 429, "", "the backend answered 429 Too Many Requests", 4},
		{"GET", 404, strings.Repeat("x", 501), "the backend answered 404 Not Found: " + strings.Repeat("x", 500) + "…", 1},
	} {
		m := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
			w.Header().Set("Content-Type", "x/y")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		r := serve(t, m.backend("")+httpTool(c.method, "/a"), declared.Options{}).call(t, "t", `{}`)
		if attempts := len(m.take()); r.text != c.want || r.failed != (c.status >= 300) || attempts != c.attempts {
			t.Errorf("%s answered %d: got %+v after %d attempts", c.method, c.status, r, attempts)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	t.Parallel()
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, n int) {
		if n == 0 {
			w.Header().Set("Retry-After", r.FormValue("wait"))
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	s := serve(t, m.backend("")+httpTool("GET", "/a", `name = "wait"`), declared.Options{})
	s.want(t, "t", `{"wait":"1"}`, `null`)
	if seen := m.take(); len(seen) != 2 || seen[1].at.Sub(seen[0].at) < time.Second {
		t.Errorf("the retry did not wait: %v", seen)
	}
	s.fails(t, "t", `{"wait":"3600"}`, "retry after 1h")
}

func TestStalledAndEndlessBackends(t *testing.T) {
	t.Parallel()
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		switch r.FormValue("mode") {
		case "endless":
			for r.Context().Err() == nil {
				w.Write(make([]byte, 1<<16))
			}
		case "half":
			fmt.Fprint(w, "[1,")
			w.(http.Flusher).Flush()
			fallthrough
		case "silent":
			<-r.Context().Done()
		}
	})
	config := httpTool("GET", "/a", `name = "mode"`)
	serve(t, m.backend("")+config, declared.Options{}).fails(t, "t", `{"mode":"endless"}`, "over the limit of 4194304 bytes")
	s := serve(t, m.backend("http.timeout_seconds = 1\nhttp.retries = 0")+config, declared.Options{})
	s.fails(t, "t", `{"mode":"silent"}`, "within 1s")
	s.fails(t, "t", `{"mode":"half"}`, "within 1s")
	if !eventually(func() bool { return !s.call(t, "t", `{}`).failed }) {
		t.Error("the next call does not work")
	}
}

func TestBaseURLs(t *testing.T) {
	shared, own, override := newMock(t, nil), newMock(t, nil), newMock(t, nil)
	config := shared.backend("") + httpTool("GET", "/a") + tool("own",
		fmt.Sprintf("method = 'GET'\npath = '/b'\nbase_url = '%s/v2'", own.URL))
	s := serve(t, config, declared.Options{})
	s.want(t, "t", `{}`, `null`)
	s.want(t, "own", `{}`, `null`)
	shared.want(t, "GET /v1/a")
	own.want(t, "GET /v2/b")

	s = serve(t, config, declared.Options{BaseURL: override.URL + "/mock"})
	s.want(t, "t", `{}`, `null`)
	s.want(t, "own", `{}`, `null`)
	override.want(t, "GET /mock/a", "GET /v2/b")
	shared.want(t)
	own.want(t)
}

func TestTheLargestLimitsAreNoLimits(t *testing.T) {
	const most = math.MaxInt
	s := serve(t, "database = { type = 'sqlite', file_path = ':memory:' }\n"+newItems(t).backend("")+httpTool("GET", "/a")+
		tool("script", `script = "return await api.get('/a')"`)+tool("sql", "sql = 'SELECT 1 AS n'"),
		declared.Options{MaxRows: most, MaxResponseBytes: most, MaxScriptCalls: most, MaxScriptBytes: most,
			ScriptTimeout: math.MaxInt64})
	s.want(t, "t", `{}`, `{"items":[1,2]}`)
	s.want(t, "script", `{}`, `{"items":[1,2]}`)
	s.want(t, "sql", `{}`, `[{"n":1}]`)
}

func TestHeadersThatTheTransportOwns(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		w.Header().Set("Content-Encoding", "gzip")
		compressed := gzip.NewWriter(w)
		fmt.Fprintf(compressed, "[%q]", r.Host)
		compressed.Close()
	})
	serve(t, m.backend(`http.default_headers = { host = "api.example", accept-encoding = "gzip, br" }`)+httpTool("GET",
		"/a"), declared.Options{}).
		want(t, "t", `{}`, `["api.example"]`)
}
