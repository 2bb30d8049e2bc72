package source

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/internal/command/jsonrpc"
	"github.com/mcpgen/mcpgen/internal/command/process"
	"github.com/mcpgen/mcpgen/internal/text"
)

const (
	jsonType        = "application/json"
	eventStreamType = "text/event-stream"
	headerSession   = "Mcp-Session-Id"
	headerRevision  = "Mcp-Protocol-Version"
)

var (
	errNoReply = errors.New("the server ended its response without a reply")
	// errNotFound is a 404 with no JSON-RPC error in it.
	errNotFound = errors.New(http.StatusText(http.StatusNotFound))
)

// httpConn is a connection over Streamable HTTP, or over the older HTTP+SSE.
type httpConn struct {
	endpoint *url.URL
	header   http.Header // the user's, sent only to the endpoint's origin
	// postURL is set for HTTP+SSE, where the server names it, and all replies come on one stream.
	postURL *url.URL

	ctx      context.Context // ends every request that is still open
	cancel   context.CancelCauseFunc
	incoming chan jsonrpc.Message
	closing  sync.Once

	sessionID, revision atomic.Pointer[string] // agreed by initialize
	denied              atomic.Bool
}

func (s Spec) newHTTPConn(endpoint *url.URL) *httpConn {
	c := &httpConn{endpoint: endpoint, header: s.Header, incoming: make(chan jsonrpc.Message)}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	return c
}

func (c *httpConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.incoming:
		return message, nil
	case <-c.ctx.Done():
		return nil, context.Cause(c.ctx)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Write posts a message. If the response carries the reply, it returns once Read has had that.
func (c *httpConn) Write(ctx context.Context, message jsonrpc.Message) error {
	body, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.ctx, cancel)()
	request, _ := message.(*jsonrpc.Request)
	header := http.Header{"Content-Type": {jsonType}, "Accept": {jsonType + ", " + eventStreamType}}
	maps.Copy(header, headersFrom(ctx))
	response, err := c.send(ctx, http.MethodPost, cmp.Or(c.postURL, c.endpoint), header, body)
	if err == nil {
		defer response.Body.Close()
		if request != nil && request.IsCall() && c.postURL == nil {
			err = c.readReply(ctx, response, request.ID)
		}
	}
	if err != nil && request != nil {
		err = fmt.Errorf("%s: %w", request.Method, err)
	}
	return err
}

func (c *httpConn) readReply(ctx context.Context, response *http.Response, id jsonrpc.ID) error {
	switch kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")); kind {
	case eventStreamType:
		return c.followStream(ctx, response.Body, id)
	case jsonType:
		body, err := io.ReadAll(response.Body)
		if err != nil {
			return err
		}
		replied, err := c.receive(body, id)
		if err == nil && !replied {
			return errNoReply
		}
		return err
	default:
		return fmt.Errorf("the response has the content type %q; is this an MCP endpoint?", kind)
	}
}

// followStream receives events until the reply to id. A server may end the
// stream before that, and have the client ask for the rest with a GET.
func (c *httpConn) followStream(ctx context.Context, body io.ReadCloser, id jsonrpc.ID) error {
	events := eventReader{retry: time.Second}
	for {
		events.open(body)
		replied, err := c.receiveEvents(&events, id)
		body.Close()
		_, isTooLarge := errors.AsType[*http.MaxBytesError](events.lines.Err())
		switch {
		case replied || err != nil:
			return err
		case isTooLarge:
			return errTooLarge
		case events.lastID == "":
			return cmp.Or(events.lines.Err(), errNoReply)
		}
		select {
		case <-time.After(events.retry):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		body, err = c.openStream(ctx, events.lastID)
		if err != nil {
			return err
		}
	}
}

// receiveEvents receives messages until the stream ends, or until the reply to id.
func (c *httpConn) receiveEvents(events *eventReader, id jsonrpc.ID) (replied bool, err error) {
	for !replied && err == nil && events.next() {
		if events.name == "message" {
			replied, err = c.receive(events.data, id)
		}
	}
	return replied, err
}

// receive passes a message to Read, and reports whether it is the reply to id.
func (c *httpConn) receive(data []byte, id jsonrpc.ID) (replied bool, err error) {
	message, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		return false, fmt.Errorf("the server sent %.200q, which is not JSON-RPC: %w", bytes.TrimSpace(data), err)
	}
	select {
	case c.incoming <- message:
	case <-c.ctx.Done():
		return false, context.Cause(c.ctx)
	}
	response, ok := message.(*jsonrpc.Response)
	return ok && response.ID == id, nil
}

// openStream asks for an event stream, from after lastID if that is not empty.
func (c *httpConn) openStream(ctx context.Context, lastID string) (io.ReadCloser, error) {
	header := http.Header{"Accept": {eventStreamType}}
	if lastID != "" {
		header.Set("Last-Event-Id", lastID)
	}
	response, err := c.send(ctx, http.MethodGet, c.endpoint, header, nil)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

// send makes a request in the session. A status other than 2xx is an error.
func (c *httpConn) send(
	ctx context.Context, method string, target *url.URL, header http.Header, body []byte,
) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, target.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	if id := c.sessionID.Load(); id != nil {
		header.Set(headerSession, *id)
	}
	if revision := c.revision.Load(); revision != nil {
		header.Set(headerRevision, *revision)
	}
	response, err := (&http.Client{Transport: c}).Do(request)
	if err != nil {
		return nil, err
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxBytes)
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		isDenied := response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden
		if isDenied && method != http.MethodDelete {
			c.denied.Store(true)
		}
		return nil, refusalOf(response)
	}
	if id := response.Header.Get(headerSession); id != "" {
		c.sessionID.CompareAndSwap(nil, &id)
	}
	return response, nil
}

// RoundTrip adds the user's headers to each request, so that a redirect cannot take them to another origin.
func (c *httpConn) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme == c.endpoint.Scheme && request.URL.Host == c.endpoint.Host {
		request = request.Clone(request.Context())
		maps.Copy(request.Header, c.header)
	}
	return http.DefaultTransport.RoundTrip(request)
}

// refusalOf returns a response's status, with its JSON-RPC error or the first line of its plain text.
func refusalOf(response *http.Response) error {
	const mostBytes = 128 << 10
	status := cmp.Or(http.StatusText(response.StatusCode), response.Status)
	body, _ := io.ReadAll(io.LimitReader(response.Body, mostBytes)) // The status alone will do.
	var reply struct{ Error *jsonrpc.Error }
	if json.Unmarshal(body, &reply) == nil && reply.Error != nil {
		reply.Error.Message = text.Printable(reply.Error.Message)
		return fmt.Errorf("%s: %w", status, reply.Error)
	}
	refusal := errors.New(status)
	if response.StatusCode == http.StatusNotFound {
		refusal = errNotFound
	}
	line, _, _ := strings.Cut(strings.TrimSpace(string(body)), "\n")
	if line == "" || line == status || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		return refusal
	}
	return fmt.Errorf("%w: %.1000s", refusal, text.Printable(strings.TrimSpace(line)))
}

// Close ends the server's session, but does not wait long for a server that hangs.
func (c *httpConn) Close() error {
	c.closing.Do(func() {
		defer c.cancel(nil)
		if c.sessionID.Load() == nil || c.postURL != nil {
			return
		}
		ctx, cancel := context.WithTimeout(c.ctx, process.ExitGrace)
		defer cancel()
		// A server need not allow this.
		if response, err := c.send(ctx, http.MethodDelete, c.endpoint, http.Header{}, nil); err == nil {
			response.Body.Close()
		}
	})
	return nil
}

func (c *httpConn) explain(err error) error {
	if c.denied.Load() {
		err = fmt.Errorf("%w; pass credentials with --header 'Authorization: Bearer TOKEN'", err)
	}
	return fmt.Errorf("%s: %w", c.endpoint.Redacted(), err)
}
