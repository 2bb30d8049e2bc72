package runtime

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// origin is where requests come from: one stdio stream, one HTTP request, or one call of the adapter API.
type origin struct {
	server    *Server
	transport transport
	// base is the parent of the handlers' contexts.
	base    context.Context
	profile Profile
	// session is nil for stateless HTTP requests, and for the adapter API.
	session *session
	caller  *Caller
}

// transport is what the later stages need from the way that a request arrived.
type transport interface {
	// send delivers a message ahead of the reply. It may wait for a slow client,
	// and it does not keep the slice.
	send(message []byte) error
	// gone is closed once the client can no longer answer.
	gone() <-chan struct{}
	// draining is closed when an HTTP server starts to stop.
	draining() <-chan struct{}
	// handlerContext returns the context of one handler.
	handlerContext(base context.Context) (context.Context, context.CancelFunc)

	// header returns the headers of the HTTP request, or nil.
	header() http.Header
	// remoteHost returns the client's IP address, or "".
	remoteHost() string
	// checkParamHeaders refuses a call whose Mcp-Param headers do not match its arguments.
	checkParamHeaders(headers []Header, arguments rawjson.Value) error
}

// withoutHTTP implements the methods of transport that matter only over HTTP.
type withoutHTTP struct{}

func (withoutHTTP) draining() <-chan struct{}                       { return nil }
func (withoutHTTP) header() http.Header                             { return nil }
func (withoutHTTP) remoteHost() string                              { return "" }
func (withoutHTTP) checkParamHeaders([]Header, rawjson.Value) error { return nil }

func (withoutHTTP) handlerContext(base context.Context) (context.Context, context.CancelFunc) {
	return context.WithCancel(base)
}

// cancelTimeout is how long handlers get to return once the grace period is over.
const cancelTimeout = time.Second

// waitFor reports whether done is closed within the limit.
func waitFor(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

// trimMessage removes a byte order mark and the spacing around a message.
func trimMessage(raw []byte) rawjson.Value {
	return bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\uFEFF")))
}
