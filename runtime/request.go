package runtime

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// Request is a client's request, as handlers, middleware and filters see it.
// Its methods may be called on nil, which is what [RequestFrom] returns when a
// test or a CLI calls a handler directly.
type Request struct {
	*origin
	message
	revision protocol.Revision
	// minLevel is the log level of a stateless request. Other requests use their session's.
	minLevel Level
	// entry is the tool, prompt or resource that the request calls, once that has been found.
	entry *entry

	// ranHandler is true once the middleware and the handler have been called.
	ranHandler bool
	// cause is the error behind a failed request, before it is reworded for the client.
	cause error
	// observation is nil unless the server has an observer.
	observation *observation

	ctx    handlerContext
	outbox outbox
	// round is nil until a stateless request asks a question or brings an answer.
	round atomic.Pointer[round]
	// additions is nil until SetMeta or AddContent is called.
	additions atomic.Pointer[additions]
}

type requestKey struct{}

// RequestFrom returns the request that a handler is answering, or nil.
func RequestFrom(ctx context.Context) *Request {
	r, _ := ctx.Value(requestKey{}).(*Request)
	return r
}

// Context returns the request's context, which has the values that the program's
// HTTP middleware added. It is for Options.Filter, which is not given one.
func (r *Request) Context() context.Context {
	if r == nil {
		return context.Background()
	}
	return &r.ctx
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
	case r.method.name == "":
		return r.raw.Get("method").Str()
	}
	return r.method.name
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
	return r.transport.header()
}

// Caller returns who made the request. It is nil unless this server's
// [Verifier] accepted the token in the Authorization header, or [WithCaller] named the caller.
func (r *Request) Caller() *Caller {
	if r == nil || r.caller == anonymousCaller {
		return nil
	}
	return r.caller
}

// Server returns the server that received the request.
func (r *Request) Server() *Server {
	if r == nil {
		return nil
	}
	return r.server
}

// Client is how a client describes itself. Nothing verifies it.
type Client struct {
	Name, Version string
	// Elicitation, Sampling and Roots report whether it answers [Elicit], [Sample] and [Roots].
	Elicitation, Sampling, Roots bool
	// URLElicitation reports whether it answers [ElicitURL].
	URLElicitation bool
	// Apps reports whether it shows MCP Apps.
	Apps bool
	// Capabilities is everything that it declared, as a JSON object.
	Capabilities string
}

// Client returns how the client describes itself.
func (r *Request) Client() Client {
	if r == nil {
		return Client{}
	}
	if local, ok := r.transport.(localTransport); ok {
		client := Client{Name: local.client.Name, Version: local.client.Version, Capabilities: local.client.Capabilities}
		client.Apps = local.client.Apps || declaresApps(rawjson.Value(client.Capabilities))
		return client
	}
	info := r.param("_meta", protocol.MetaClientInfo)
	if r.inSession() {
		info = r.session.handshake.Load().clientInfo
	}
	return Client{
		Name:           info.Get("name").Str(),
		Version:        info.Get("version").Str(),
		Elicitation:    askElicitation.supportedBy(r),
		Sampling:       askSampling.supportedBy(r),
		Roots:          askRoots.supportedBy(r),
		URLElicitation: opensURLs(r),
		Apps:           declaresApps(r.capabilities),
		Capabilities:   string(r.capabilities),
	}
}

// inSession reports whether the request follows an initialize. A stdio stream
// always has a session, but a stateless request on it does not use that.
func (r *Request) inSession() bool { return r.session != nil && r.revision.Has(protocol.Sessions) }

// cancel ends the handler's context and suppresses the reply.
func (r *Request) cancel() {
	r.outbox.cancelled.Store(true)
	r.ctx.end()
}

// handlerContext is the context of a handler. Most handlers never wait on their
// context, so the standard context behind it is created on first use.
type handlerContext struct {
	request *Request
	// parent is nil unless an observer has replaced the base of the request's origin.
	parent context.Context
	mu     sync.Mutex
	inner  context.Context
	cancel context.CancelFunc
	ended  bool
}

func (c *handlerContext) Deadline() (time.Time, bool) { return c.base().Deadline() }
func (c *handlerContext) Done() <-chan struct{}       { return c.standard().Done() }
func (c *handlerContext) Err() error                  { return c.standard().Err() }

func (c *handlerContext) Value(key any) any {
	if key == (requestKey{}) {
		return c.request
	}
	return c.standard().Value(key)
}

func (c *handlerContext) base() context.Context {
	if c.parent != nil {
		return c.parent
	}
	return c.request.base
}

func (c *handlerContext) standard() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.inner == nil {
		c.inner, c.cancel = c.request.transport.handlerContext(c.base())
		if c.ended {
			c.cancel()
		}
	}
	return c.inner
}

// setParent must be called before the handler starts.
func (c *handlerContext) setParent(parent context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cancel != nil {
		c.cancel() // The observer has used the context already.
	}
	c.parent, c.inner, c.cancel = parent, nil, nil
}

func (c *handlerContext) end() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ended = true
	if c.cancel != nil {
		c.cancel()
	}
}
