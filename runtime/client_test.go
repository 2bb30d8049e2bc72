package runtime_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/internal/listener"
)

const (
	modern        = "2026-07-28"
	legacy        = "2025-11-25"
	everyAbility  = `{"elicitation":{"form":{},"url":{}},"sampling":{},"roots":{}}`
	replyPatience = 30 * time.Second
)

var revisions = []string{"2024-11-05", "2025-03-26", "2025-06-18", legacy, modern}

// doc is one JSON text from the server.
type doc string

// at returns the value at a path of keys and indexes joined by dots: a string
// as its content, anything else as JSON with sorted keys, and "" if there is none.
func (d doc) at(path string) string {
	var value any
	if err := json.Unmarshal([]byte(d), &value); err != nil {
		return "not JSON: " + string(d)
	}
	for step := range strings.SplitSeq(path, ".") {
		var ok bool
		switch container := value.(type) {
		case map[string]any:
			value, ok = container[step]
		case []any:
			i, _ := strconv.Atoi(step)
			if ok = i < len(container); ok {
				value = container[i]
			}
		}
		if !ok {
			return ""
		}
	}
	if text, ok := value.(string); ok {
		return text
	}
	text, _ := json.Marshal(value)
	return string(text)
}

// want checks pairs of a path and its value. A value that starts with ~ need only be contained.
func (d doc) want(t *testing.T, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		got := d.at(pair[0])
		if part, partial := strings.CutPrefix(pair[1], "~"); got != pair[1] && (!partial || !strings.Contains(got, part)) {
			t.Errorf("%s = %.300q, want %q\nin %.600s", pair[0], got, pair[1], d)
		}
	}
}

func newServer(tb testing.TB, opts runtime.Options, extra ...runtime.Router) *runtime.Server {
	tb.Helper()
	if opts.Logger == nil {
		opts.Logger = slog.New(slog.DiscardHandler)
	}
	server, err := runtime.NewServer(opts, append(extra, fixture())...)
	if err != nil {
		tb.Fatal(err)
	}
	return server
}

// client speaks raw JSON-RPC over either transport, and checks all that it gets against the revision's schema.
type client struct {
	t            *testing.T
	revision     string
	capabilities string
	write        func(line string)
	incoming     chan doc
	lastID       int
	methods      map[string]string
	// hangUp closes the input of a stream, and returns what Serve did. Over HTTP it stops the listener.
	hangUp func() error
	// unvalidated is true once a message could not be checked, because the schemas are missing.
	unvalidated bool
	// url and header are those of an HTTP client.
	url    string
	header http.Header
}

func newClient(t *testing.T, revision string) *client {
	return &client{
		t: t, revision: revision, capabilities: everyAbility,
		incoming: make(chan doc, 4096), methods: map[string]string{}, header: http.Header{},
	}
}

// pipeClient returns a client on a stream, before any initialize.
func pipeClient(t *testing.T, server *runtime.Server, revision string) *client {
	c := newClient(t, revision)
	serverIn, toServer := io.Pipe()
	fromServer, serverOut := io.Pipe()
	served := make(chan error, 1)
	go func() {
		served <- server.Serve(context.Background(), serverIn, serverOut)
		serverOut.Close()
	}()
	go func() {
		c.receive(fromServer)
		close(c.incoming)
	}()
	c.write = func(line string) { _, _ = io.WriteString(toServer, line+"\n") }
	c.hangUp = sync.OnceValue(func() error { toServer.Close(); return <-served })
	t.Cleanup(func() {
		if err := c.hangUp(); err != nil {
			t.Error(err)
		}
	})
	return c
}

func connectPipe(t *testing.T, server *runtime.Server, revision string) *client {
	return pipeClient(t, server, revision).initialize()
}

// await returns the next value of a channel, and fails the test if none comes.
func await[T any](t *testing.T, channel <-chan T, what string) (value T) {
	t.Helper()
	select {
	case value = <-channel:
	case <-time.After(replyPatience):
		t.Fatalf("gave up waiting for %s", what)
	}
	return value
}

// listen serves on loopback until the test ends, and returns the endpoint.
func listen(t *testing.T, server *runtime.Server) (url string, stop func()) {
	l, err := listener.Listen(t.Context(), "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- server.ServeListener(ctx, l) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return "http://" + l.Addr().String() + "/mcp", stop
}

var web = &http.Client{Transport: &http.Transport{DisableKeepAlives: true, ResponseHeaderTimeout: replyPatience}}

func connectHTTP(t *testing.T, server *runtime.Server, revision string) *client {
	url, stop := listen(t, server)
	c := httpClient(t, url, revision)
	c.hangUp = func() error { stop(); return nil }
	return c.initialize()
}

func httpClient(t *testing.T, url, revision string) *client {
	c := newClient(t, revision)
	c.url = url
	var posts sync.WaitGroup
	t.Cleanup(posts.Wait)
	c.write = func(line string) {
		request := c.httpRequest(http.MethodPost, line)
		posts.Go(func() {
			if response, err := web.Do(request); err == nil {
				defer response.Body.Close()
				c.receive(response.Body)
			}
		})
	}
	return c
}

// httpRequest returns a request with the headers that a correct client sends.
// Pairs of a name and a value replace them, and an empty value removes one.
func (c *client) httpRequest(method, body string, headers ...string) *http.Request {
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url, strings.NewReader(body))
	if err != nil {
		c.t.Fatal(err)
	}
	request.Header = c.header.Clone()
	standard := []string{"Content-Type", "application/json", "Accept", "application/json, text/event-stream",
		"MCP-Protocol-Version", c.revision}
	if d := doc(strings.TrimPrefix(body, "\uFEFF")); c.revision == modern && json.Valid([]byte(d)) {
		standard = append(standard, "Mcp-Method", d.at("method"),
			"Mcp-Name", d.at("params.name")+d.at("params.uri")+d.at("params.taskId"))
	}
	for pair := range slices.Chunk(append(standard, headers...), 2) {
		request.Header.Set(pair[0], pair[1])
		if pair[1] == "" {
			request.Header.Del(pair[0])
		}
	}
	request.Host = request.Header.Get("Host")
	return request
}

// do makes one HTTP request, checks its status, and returns its body and headers.
func (c *client) do(status int, method, body string, headers ...string) (doc, http.Header) {
	c.t.Helper()
	response, err := web.Do(c.httpRequest(method, body, headers...))
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status {
		c.t.Errorf("status %d, want %d: %.300s (%v)", response.StatusCode, status, text, err)
	}
	if bytes.HasPrefix(text, []byte(`{"jsonrpc"`)) {
		c.validate(doc(text))
	}
	return doc(text), response.Header
}

func (c *client) post(status int, body string, headers ...string) doc {
	c.t.Helper()
	reply, _ := c.do(status, http.MethodPost, body, headers...)
	return reply
}

func (c *client) receive(r io.Reader) {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, 16<<20)
	for lines.Scan() {
		if line := strings.TrimPrefix(lines.Text(), "data: "); line != "" && line != ":" && line != "event: message" {
			c.incoming <- doc(line)
		}
	}
}

func (c *client) initialize() *client {
	c.t.Helper()
	if c.revision == modern {
		return c
	}
	params := fmt.Sprintf(`"protocolVersion":%q,"capabilities":%s,"clientInfo":{"name":"test","version":"1"}`,
		c.revision, c.capabilities)
	const initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	if c.url == "" {
		c.request("initialize", params).want(c.t, "result.protocolVersion", c.revision)
		c.write(initialized)
		return c
	}
	reply, header := c.do(http.StatusOK, http.MethodPost, c.message("initialize", params), "Mcp-Session-Id", "")
	reply.want(c.t, "result.protocolVersion", c.revision)
	c.header.Set("Mcp-Session-Id", header.Get("Mcp-Session-Id"))
	c.post(http.StatusAccepted, initialized)
	return c
}

// message returns a request with the next id. params and meta are members, without their braces.
func (c *client) message(method, params string, meta ...string) string {
	c.lastID++
	c.methods[strconv.Itoa(c.lastID)] = method
	if c.revision == modern {
		meta = append(meta, `"io.modelcontextprotocol/protocolVersion":"2026-07-28"`,
			`"io.modelcontextprotocol/clientCapabilities":`+c.capabilities)
	}
	if params != "" {
		params += ","
	}
	return fmt.Sprintf(`{"method":%q,"params":{%s"_meta":{%s}},"jsonrpc":"2.0","id":%d}`,
		method, params, strings.Join(meta, ","), c.lastID)
}

func (c *client) toolCall(name, arguments string, meta ...string) string {
	return c.message("tools/call", fmt.Sprintf(`"name":%q,"arguments":%s`, name, arguments), meta...)
}

func (c *client) next() doc {
	c.t.Helper()
	select {
	case d, ok := <-c.incoming:
		if !ok {
			c.t.Fatal("the server closed its output")
		}
		c.validate(d)
		return d
	case <-time.After(replyPatience):
		c.t.Fatal("the server sent nothing")
		return ""
	}
}

func (c *client) roundTrip(line string) doc {
	c.t.Helper()
	c.write(line)
	return c.next()
}

func (c *client) request(method, params string, meta ...string) doc {
	c.t.Helper()
	return c.roundTrip(c.message(method, params, meta...))
}

func (c *client) call(name, arguments string, meta ...string) doc {
	c.t.Helper()
	return c.roundTrip(c.toolCall(name, arguments, meta...))
}

// startWaiting calls the tool wait, and returns the call's id once its handler runs.
func (c *client) startWaiting() int {
	c.t.Helper()
	c.call("wait", "{}", `"progressToken":1`).want(c.t, "method", "notifications/progress")
	return c.lastID
}

func cancellation(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

type connector func(*testing.T, *runtime.Server, string) *client

// everywhere runs a test on each transport, in each of the revisions.
func everywhere(t *testing.T, revisions []string, test func(t *testing.T, connect connector, revision string)) {
	t.Parallel()
	for transport, connect := range map[string]connector{"stdio": connectPipe, "http": connectHTTP} {
		for _, revision := range revisions {
			t.Run(transport+"/"+revision, func(t *testing.T) { test(t, connect, revision) })
		}
	}
}

// since returns value in the revisions from first on, and otherwise before.
func (c *client) since(first, value, before string) string {
	if c.revision >= first {
		return value
	}
	return before
}

// record sends a request straight to a handler.
func (c *client) record(ctx context.Context, handler http.Handler, body string) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, c.httpRequest(http.MethodPost, body, "Host", "localhost").WithContext(ctx))
	return recorder
}

// pipeListener accepts in-memory connections, which work with the fake clock of synctest.
type pipeListener struct {
	conns chan net.Conn
	once  sync.Once
}

func newPipeListener() *pipeListener { return &pipeListener{conns: make(chan net.Conn, 1)} }

// dial returns a connection on which text is being sent.
func (l *pipeListener) dial(t *testing.T, text string) net.Conn {
	conn, accepted := net.Pipe()
	l.conns <- accepted
	t.Cleanup(func() { conn.Close() })
	go fmt.Fprint(conn, text)
	return conn
}

func (l *pipeListener) Addr() net.Addr { return &net.UnixAddr{} }
func (l *pipeListener) Close() error   { l.once.Do(func() { close(l.conns) }); return nil }

func (l *pipeListener) Accept() (net.Conn, error) {
	if conn, ok := <-l.conns; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}
