package runtime

import (
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/httpheader"
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// exchange reads one HTTP request and decides how to answer it.
type exchange struct {
	origin
	req      *http.Request
	response httpTransport
}

// header returns a header of the request, by its canonical name.
func (x *exchange) header(name string) string { return httpheader.Get(x.req.Header, name) }

// serve answers the request, or returns an error that is sent without an id.
func (x *exchange) serve() *ProtocolError {
	w := x.response.w
	if refusal := checkHostAndOrigin(w, x.req, &x.server.opts); refusal != nil {
		return refusal
	}
	switch {
	case x.req.Method == http.MethodOptions:
		servePreflight(w, x.req)
		return nil
	case strings.HasPrefix(x.req.URL.Path, metadataPath):
		x.serveMetadata()
		return nil
	}
	if refusal := x.authenticate(); refusal != nil {
		return refusal
	}
	switch method := x.req.Method; {
	case method == http.MethodPost:
		return x.servePost()
	case x.header(headerSession) == "":
	case method == http.MethodGet:
		return x.serveGet()
	case method == http.MethodDelete:
		return x.serveDelete()
	}
	w.Header().Set("Allow", http.MethodPost)
	return refuse(http.StatusMethodNotAllowed, CodeInvalidRequest,
		"this is an MCP endpoint: send JSON-RPC with POST; GET and DELETE need a session")
}

func (x *exchange) servePost() *ProtocolError {
	if refusal := x.negotiate(); refusal != nil {
		return refusal
	}
	body, refusal := readBody(x.response.w, x.req, x.response.endpoint)
	if refusal != nil {
		return refusal
	}
	if body.IsArray() {
		return x.serveBatch(body)
	}
	op := readOperation(&x.origin, body)
	r := &op.request
	var joined *httpSession
	if op.refusal == nil {
		joined, op.refusal = x.chooseSession(r)
	}
	defer x.server.sessions.Leave(joined)
	if op.refusal != nil && (r.id == nil || r.isResponse) {
		return op.refusal
	}
	if !op.admit() {
		x.response.w.WriteHeader(http.StatusAccepted)
		return nil
	}
	defer op.release()
	if r.method.opensSession {
		op.complete = x.openSession
	}
	if !op.isImmediate() {
		x.response.startKeepAlive()
	}
	op.respond(func(reply []byte, failure *ProtocolError) { x.deliver(op, reply, failure) })
	return nil
}

// deliver sends the reply to a request that is not part of a batch.
func (x *exchange) deliver(op *operation, reply []byte, failure *ProtocolError) {
	x.response.stopKeepAlive()
	if op.exited {
		// When a goroutine exits, net/http drops its connection and any buffered output.
		x.response.w.Header().Set("Connection", "close")
		defer func() { _ = http.NewResponseController(x.response.w).Flush() }()
	}
	x.finish(reply, failure, op.request.revision)
}

func (x *exchange) serveBatch(body rawjson.Value) *ProtocolError {
	if (x.header(headerSession) != "" || x.server.opts.SessionOptional) && !promisesMirroredHeaders(x.req.Header) {
		joined, refusal := x.sessionOfPost()
		if refusal != nil {
			return refusal
		}
		defer x.server.sessions.Leave(joined)
	}
	b, refusal := readBatch(&x.origin, body)
	defer b.release()
	switch {
	case refusal != nil:
		return refusal
	case len(b) == 0:
		x.response.w.WriteHeader(http.StatusAccepted)
	default:
		x.response.startKeepAlive()
		replies := b.respond(x.server.opts.MaxReplyBytes)
		x.response.stopKeepAlive()
		x.response.finish(http.StatusOK, replies)
	}
	return nil
}

// negotiate checks the media types, and reads the profile from the URL.
func (x *exchange) negotiate() *ProtocolError {
	if sent := x.header("Content-Type"); sent != jsonType && httpheader.MediaType(sent) != jsonType {
		return refuse(http.StatusUnsupportedMediaType, CodeInvalidRequest, "the Content-Type must be %s", jsonType)
	}
	x.response.acceptsJSON = httpheader.Accepts(x.req.Header, jsonType)
	if !x.response.acceptsJSON && !httpheader.Accepts(x.req.Header, eventStreamType) {
		return refuse(http.StatusNotAcceptable, CodeInvalidRequest,
			"the Accept header must list %s and %s", jsonType, eventStreamType)
	}
	if x.req.URL.RawQuery == "" {
		return nil
	}
	if profile := Profile(x.req.URL.Query().Get("profile")); profile != "" {
		if err := x.server.catalog.Load().checkProfile(profile); err != nil {
			return invalidRequest("%v", err)
		}
		x.profile = profile
	}
	return nil
}

// finish sends a reply with the status and the headers that suit it. reply is nil for a cancelled request.
func (x *exchange) finish(reply []byte, failure *ProtocolError, rev protocol.Revision) {
	if failure == nil {
		x.response.finish(http.StatusOK, reply)
		return
	}
	status, header := httpStatus(failure, rev), x.response.w.Header()
	switch {
	case status == http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	case status == http.StatusTooManyRequests:
		header.Set("Retry-After", strconv.FormatFloat(max(1, math.Ceil(1/x.server.opts.RateLimit)), 'f', 0, 64))
	case failure.scopes != nil:
		x.challenge("insufficient_scope", failure.scopes)
	}
	x.response.finish(status, reply)
}

// httpStatus returns the status of a response that carries err. Clients of the
// older revisions read a method's error only from a 200.
func httpStatus(err *ProtocolError, rev protocol.Revision) int {
	switch {
	case err.status != 0:
		return err.status
	case !rev.Has(protocol.ErrorStatuses):
		return http.StatusOK
	case err.Code == CodeMethodNotFound:
		return http.StatusNotFound
	case err.Code == codeMissingCapability:
		return http.StatusBadRequest
	}
	return http.StatusOK
}
