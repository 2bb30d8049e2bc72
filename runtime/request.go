package runtime

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// Request is a client's request, as handlers, middleware and filters see it.
// Its methods may be called on nil, which is what a handler gets from
// [RequestFrom] when a test or a CLI calls it directly.
type Request struct {
	*origin
	message
	ctx callContext

	revision revision
	// minLevel is the log level of a request that has no session's.
	minLevel Level
	// refusal is the answer to a request that is not to be run.
	refusal *ProtocolError
	// slots is the count that holds a place for this request, if any.
	slots   *atomic.Int64
	tracked bool
	// exited is set if the handler ended its goroutine, as t.Fatal does.
	exited bool
	// abandoned is set once the client wants nothing more for this request.
	abandoned atomic.Bool

	// sending keeps notifications whole, in order, and ahead of the reply.
	sending     sync.Mutex
	replied     bool
	hasProgress bool
	progress    float64

	inputs atomic.Pointer[inputs]
}

// origin is where requests come from: a stream, or one HTTP request.
type origin struct {
	server *Server
	// base is the parent of the handlers' contexts.
	base    context.Context
	link    link
	profile Profile
	// session is nil for a request that is alone.
	session *session
	caller  *Caller
	headers http.Header
	// http is nil unless this server's own handler got the request.
	http *http.Request
	// draining is closed when an HTTP server stops. A stream ends with its own context instead.
	draining <-chan struct{}
}

// link carries messages to a client ahead of a reply.
type link interface {
	// send may wait for a slow client. It does not keep the message.
	send(message []byte) error
	// gone is closed once the client can no longer answer.
	gone() <-chan struct{}
}

type requestKey struct{}

// RequestFrom returns the request that a handler is answering, or nil.
func RequestFrom(ctx context.Context) *Request {
	r, _ := ctx.Value(requestKey{}).(*Request)
	return r
}

// Raw returns the whole JSON-RPC message, which must not be changed.
func (r *Request) Raw() []byte {
	if r == nil {
		return nil
	}
	return r.raw
}

// Method returns the JSON-RPC method, such as "tools/call".
func (r *Request) Method() string {
	switch {
	case r == nil:
		return ""
	case r.method == methodUnknown:
		return r.raw.get("method").str()
	}
	return methodNames[r.method]
}

// Meta returns the JSON under a key of the request's _meta, such as "traceparent", or nil.
func (r *Request) Meta(key string) []byte {
	if r == nil {
		return nil
	}
	return r.param("_meta", key)
}

// Revision returns the revision of the protocol, such as "2026-07-28".
func (r *Request) Revision() string {
	if r == nil {
		return ""
	}
	return r.revision.String()
}

// Header returns the headers of the HTTP request, or nil over stdio.
func (r *Request) Header() http.Header {
	if r == nil {
		return nil
	}
	return r.headers
}

// Caller returns who made the request. It is nil unless this server's
// [Verifier] accepted the token in the Authorization header.
func (r *Request) Caller() *Caller {
	if r == nil {
		return nil
	}
	return r.caller
}

// Server returns the server that got the request.
func (r *Request) Server() *Server {
	if r == nil {
		return nil
	}
	return r.server
}

// Client is what a client says of itself. Nothing verifies it.
type Client struct {
	Name, Version string
	// Elicitation, Sampling and Roots report whether it answers [Elicit], [Sample] and [Roots].
	Elicitation, Sampling, Roots bool
	// Capabilities is all that it declared, as a JSON object.
	Capabilities string
}

// Client returns what the client says of itself.
func (r *Request) Client() Client {
	if r == nil {
		return Client{}
	}
	info := rawJSON(r.Meta(metaClientInfo))
	if r.revision.hasSessions() && r.session != nil {
		info = r.session.terms.Load().clientInfo
	}
	return Client{
		Name:         info.get("name").str(),
		Version:      info.get("version").str(),
		Elicitation:  r.clientCan(askElicitation),
		Sampling:     r.clientCan(askSampling),
		Roots:        r.clientCan(askRoots),
		Capabilities: string(r.capabilities),
	}
}

// send gives the client a message about r, unless r is over.
func (r *Request) send(message []byte) error {
	r.sending.Lock()
	defer r.sending.Unlock()
	return r.sendLocked(message)
}

func (r *Request) sendLocked(message []byte) error {
	if r.replied || r.abandoned.Load() || r.link == nil {
		return errClientGone
	}
	return r.link.send(message)
}

const errClientGone constantError = "the client is no longer listening"

// abandon ends the handler's context, and holds back the reply.
func (r *Request) abandon() {
	r.abandoned.Store(true)
	r.ctx.end()
}

// callContext is the context of a handler. Most handlers never wait on theirs,
// so the standard context behind it is made only for those that do.
type callContext struct {
	request *Request
	mu      sync.Mutex
	inner   context.Context
	cancel  context.CancelFunc
	ended   bool
}

func (c *callContext) Deadline() (time.Time, bool) { return c.request.base.Deadline() }
func (c *callContext) Done() <-chan struct{}       { return c.standard().Done() }
func (c *callContext) Err() error                  { return c.standard().Err() }

func (c *callContext) Value(key any) any {
	if key == (requestKey{}) {
		return c.request
	}
	return c.standard().Value(key)
}

func (c *callContext) standard() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.inner == nil {
		c.inner, c.cancel = c.request.newContext()
		if c.ended {
			c.cancel()
		}
	}
	return c.inner
}

func (c *callContext) end() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ended = true
	if c.cancel != nil {
		c.cancel()
	}
}
