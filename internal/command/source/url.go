package source

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/command/process"
	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/text"
)

func (s Spec) readURL(ctx context.Context, address string) (*contract.Contract, error) {
	return s.readServer(ctx, func(ctx context.Context) (*Session, error) { return s.ConnectURL(ctx, address) })
}

// ConnectURL connects to a server over HTTP.
func (s Spec) ConnectURL(ctx context.Context, address string) (*Session, error) {
	if !hasScheme(address) {
		return nil, fmt.Errorf("%q has no scheme; write a server's URL as http://%[1]s", address)
	}
	endpoint, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	conn, err := s.dial(ctx, endpoint, func(client *http.Client) mcp.Transport {
		return &mcp.StreamableClientTransport{Endpoint: address, HTTPClient: client, MaxEventSize: maxBytes}
	})
	if err != nil {
		return nil, err
	}
	session := s.newSession(conn, conn.explain)
	if session.discover(ctx) {
		return session, nil
	}
	err = session.initialize(ctx)
	switch {
	case err == nil:
		if s.Client.Elicit != nil && conn.SessionID() != "" {
			conn.listen(ctx, session)
		}
		return session, nil
	case session.answered || ctx.Err() != nil || !strings.HasSuffix(endpoint.Path, "/sse"):
		return nil, session.Fail(err)
	}
	session.Close()
	return s.connectSSE(ctx, endpoint)
}

// connectSSE uses the HTTP+SSE transport of 2024-11-05, whose servers refuse a POST to their URL.
func (s Spec) connectSSE(ctx context.Context, endpoint *url.URL) (*Session, error) {
	conn, err := s.dial(ctx, endpoint, func(client *http.Client) mcp.Transport {
		return &mcp.SSEClientTransport{Endpoint: endpoint.String(), HTTPClient: client, MaxEventSize: maxBytes}
	})
	if err != nil {
		return nil, err
	}
	session := s.newSession(conn, conn.explain)
	if err := session.initialize(ctx); err != nil {
		return nil, session.Fail(err)
	}
	return session, nil
}

// httpConn is one of the SDK's HTTP connections. It is also that connection's
// http.RoundTripper, so that it can add headers and see why a request failed.
type httpConn struct {
	mcp.Connection
	client   *http.Client
	endpoint *url.URL
	header   http.Header     // the user's, sent only to the endpoint's origin
	ctx      context.Context // ends every request that is still open
	cancel   context.CancelCauseFunc

	revision atomic.Pointer[string] // agreed by initialize
	denied   atomic.Bool
	refusal  atomic.Pointer[string] // why the last POST was refused, which the SDK does not pass on
}

func (s Spec) dial(ctx context.Context, endpoint *url.URL, transport func(*http.Client) mcp.Transport) (*httpConn, error) {
	c := &httpConn{endpoint: endpoint, header: s.Header}
	c.client = &http.Client{Transport: c}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())

	// The connection outlives ctx, which limits only the time that it takes to connect.
	ctx, cancel := withTimeout(ctx, s.timeout())
	defer cancel()
	defer context.AfterFunc(ctx, func() { c.cancel(context.Cause(ctx)) })()
	var err error
	c.Connection, err = transport(c.client).Connect(c.ctx)
	if err != nil {
		c.cancel(err)
		return nil, c.explain(context.Cause(c.ctx))
	}
	return c, nil
}

// Close ends the server's session, but does not wait long for a server that hangs.
func (c *httpConn) Close() error {
	defer c.cancel(nil)
	defer time.AfterFunc(process.ExitGrace, func() { c.cancel(nil) }).Stop()
	return c.Connection.Close()
}

func (c *httpConn) explain(err error) error {
	reason := c.refusal.Load()
	switch {
	case c.denied.Load():
		err = fmt.Errorf("%w; pass credentials with --header 'Authorization: Bearer TOKEN'", err)
	case reason != nil && !strings.Contains(err.Error(), *reason):
		err = fmt.Errorf("%w: %s", err, text.Printable(*reason))
	}
	return fmt.Errorf("%s: %w", c.endpoint.Redacted(), err)
}

func (c *httpConn) RoundTrip(request *http.Request) (*http.Response, error) {
	// The SDK sends some requests, such as the closing DELETE, with no deadline.
	ctx, cancel := context.WithCancel(request.Context())
	context.AfterFunc(c.ctx, cancel)
	request = request.Clone(ctx)
	maps.Copy(request.Header, headersFrom(ctx))
	if request.URL.Scheme == c.endpoint.Scheme && request.URL.Host == c.endpoint.Host {
		maps.Copy(request.Header, c.header)
	}
	// Only the SDK's own client can tell its transport the revision, so the header is set here.
	if revision := c.revision.Load(); revision != nil {
		request.Header.Set("Mcp-Protocol-Version", *revision)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if request.Method == http.MethodPost {
		c.refusal.Store(reasonOf(response))
	}
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden {
		c.denied.Store(true)
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxBytes)
	return response, nil
}

// listen opens the session's GET stream, where a server of an older revision
// may send its questions. The SDK opens that stream only for its own client.
func (c *httpConn) listen(ctx context.Context, session *Session) {
	opened := make(chan struct{})
	go func() {
		request := &http.Request{Method: http.MethodGet, URL: c.endpoint, Header: http.Header{
			"Accept": {"text/event-stream"}, "Mcp-Session-Id": {c.SessionID()},
		}}
		response, err := c.client.Do(request)
		close(opened)
		if err != nil {
			return // The stream is optional.
		}
		defer response.Body.Close()
		var data []byte
		lines := bufio.NewScanner(response.Body)
		lines.Buffer(nil, maxBytes)
		for lines.Scan() {
			if part, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
				data = append(data, part...)
			} else if len(lines.Bytes()) == 0 {
				if message, err := jsonrpc.DecodeMessage(data); err == nil {
					session.deliver(message)
				}
				data = nil
			}
		}
	}()
	select {
	case <-opened:
	case <-ctx.Done():
	case <-time.After(time.Second): // Some servers send no headers before their first event.
	}
}

// reasonOf returns the JSON-RPC error message or the plain text of an error
// response, and nil for any other response. It leaves the body readable.
func reasonOf(response *http.Response) *string {
	if response == nil || response.StatusCode < http.StatusBadRequest {
		return nil
	}
	body := bufio.NewReader(response.Body)
	head, _ := body.Peek(body.Size())
	response.Body = struct {
		io.Reader
		io.Closer
	}{body, response.Body}

	var reply struct{ Error struct{ Message string } }
	if json.Unmarshal(head, &reply) != nil && strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		reply.Error.Message, _, _ = strings.Cut(string(head), "\n")
	}
	reason := strings.TrimSpace(reply.Error.Message)
	return &reason
}
