package runtime

import (
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// smallBodyBytes is the most that is set aside for a body before it arrives.
	smallBodyBytes = 64 << 10
	// maxUploadFactor limits the bodies that are being received, together, to so many of the largest.
	maxUploadFactor = 16
)

// Handler returns the Streamable HTTP endpoint, which serves every revision at
// whatever path it is mounted. With a [Verifier], mount it at
// /.well-known/oauth-protected-resource/ too, where it serves that metadata.
func (s *Server) Handler() http.Handler {
	s.noteHTTP()
	return &endpoint{server: s, draining: s.draining}
}

// endpoint is a server on one listener, or under [Server.Handler]. Each stops by itself.
type endpoint struct {
	server   *Server
	draining chan struct{}
	// calls, if not nil, is the context of the calls that outlive their connection.
	calls context.Context
	// hasReadTimeout is set if the http.Server itself drops a client that stalls in mid-request.
	hasReadTimeout bool
}

// exchange is one HTTP request and its response.
type exchange struct {
	origin
	w        http.ResponseWriter
	endpoint *endpoint
	// mu guards the response, which the requests of a batch share.
	mu        sync.Mutex
	streaming bool
	wroteJSON bool
	err       error
	// values holds the values of the response's headers, to save allocating each.
	values [3]string
}

func (e *endpoint) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	s := e.server
	x := &exchange{w: w, endpoint: e}
	x.origin = origin{server: s, base: req.Context(), link: x, profile: s.opts.Profile, headers: req.Header, http: req, draining: e.draining}
	if refusal := x.serve(); refusal != nil {
		x.finish(appendError(nil, nil, refusal), refusal, revisionUnknown)
	}
	if !x.wroteJSON {
		x.limitWrite() // net/http has yet to write the end of the response.
	}
}

// limitRead gives the client a time in which to send the body. A writer that has
// no deadlines, such as a test's, is served without.
func (x *exchange) limitRead() {
	if !x.endpoint.hasReadTimeout {
		_ = http.NewResponseController(x.w).SetReadDeadline(time.Now().Add(x.server.opts.StallTimeout))
	}
}

func (x *exchange) liftReadLimit() {
	if !x.endpoint.hasReadTimeout {
		_ = http.NewResponseController(x.w).SetReadDeadline(time.Time{})
	}
}

// limitWrite gives the client a time in which to accept what is written next.
func (x *exchange) limitWrite() {
	_ = http.NewResponseController(x.w).SetWriteDeadline(time.Now().Add(x.server.opts.StallTimeout))
}

// serve answers the request, or returns the refusal of one whose id is not known.
func (x *exchange) serve() *ProtocolError {
	if refusal := x.checkHostAndOrigin(); refusal != nil {
		return refusal
	}
	switch {
	case x.http.Method == http.MethodOptions:
		x.servePreflight()
		return nil
	case strings.HasPrefix(x.http.URL.Path, metadataPath):
		x.serveMetadata()
		return nil
	}
	if refusal := x.authenticate(); refusal != nil {
		return refusal
	}
	switch method := x.http.Method; {
	case method == http.MethodPost:
		return x.servePost()
	case x.header(headerSession) == "":
	case method == http.MethodGet:
		return x.serveGet()
	case method == http.MethodDelete:
		return x.serveDelete()
	}
	x.w.Header().Set("Allow", http.MethodPost)
	return refuse(http.StatusMethodNotAllowed, CodeInvalidRequest, "this is an MCP endpoint: send JSON-RPC with POST; GET and DELETE need a session")
}

func (x *exchange) servePost() *ProtocolError {
	if refusal := x.negotiate(); refusal != nil {
		return refusal
	}
	body, refusal := x.readBody()
	if refusal != nil {
		return refusal
	}
	if body.isArray() {
		return x.serveBatch(body)
	}
	r := x.read(body)
	var held *httpSession
	if r.refusal == nil {
		held, r.refusal = x.chooseEra(r)
	}
	defer x.server.sessions.leave(held)
	if r.refusal != nil && (r.id == nil || r.isResponse) {
		return r.refusal
	}
	if !r.admit() {
		x.w.WriteHeader(http.StatusAccepted)
		return nil
	}
	defer r.release()
	r.respond(func(reply []byte, failure *ProtocolError) {
		if r.method == methodInitialize && failure == nil {
			if failure = x.openSession(); failure != nil {
				reply = appendError(nil, r.id, failure)
			}
		}
		if r.exited {
			// net/http drops the connection of a goroutine that ends, and what it has not sent.
			x.w.Header().Set("Connection", "close")
			defer func() { _ = http.NewResponseController(x.w).Flush() }()
		}
		x.finish(reply, failure, r.revision)
	})
	return nil
}

// chooseEra checks the headers of a stateless request, or finds the session of an older one.
func (x *exchange) chooseEra(r *Request) (*httpSession, *ProtocolError) {
	switch {
	case r.claimsStateless():
		return nil, x.checkStandardHeaders(r)
	case r.method == methodInitialize:
		// A header that repeats the version asked for is part of the negotiation.
		if named := x.header(headerRevision); named != "" && parseRevision(named) == revisionUnknown && named != r.param("protocolVersion").str() {
			return nil, unsupportedRevision(named)
		}
		x.session = newSession()
		return nil, nil
	case !x.namesStateless():
		return x.joinSession()
	}
	// If its _meta is missing, and not just at odds with the header, admit reports that.
	return nil, x.checkStandardHeaders(r)
}

// namesStateless reports whether the headers promise a gateway that they match the body.
func (x *exchange) namesStateless() bool { return parseRevision(x.header(headerRevision)).stateless() }

func (x *exchange) serveBatch(body rawJSON) *ProtocolError {
	if x.header(headerSession) != "" && !x.namesStateless() {
		held, refusal := x.joinSession()
		if refusal != nil {
			return refusal
		}
		defer x.server.sessions.leave(held)
	}
	requests, refusal := x.readBatch(body)
	defer releaseAll(requests)
	switch {
	case refusal != nil:
		return refusal
	case len(requests) == 0:
		x.w.WriteHeader(http.StatusAccepted)
	default:
		x.finish(x.server.answerBatch(requests), nil, revision20250326)
	}
	return nil
}

// negotiate checks the media types, and reads the profile from the URL.
func (x *exchange) negotiate() *ProtocolError {
	if mediaType(x.header("Content-Type")) != "application/json" {
		return refuse(http.StatusUnsupportedMediaType, CodeInvalidRequest, "the Content-Type must be application/json")
	}
	if !x.accepts("application/json") && !x.accepts(eventStream) {
		return refuse(http.StatusNotAcceptable, CodeInvalidRequest, "the Accept header must list application/json and %s", eventStream)
	}
	if x.http.URL.RawQuery == "" {
		return nil
	}
	if profile := Profile(x.http.URL.Query().Get("profile")); profile != "" {
		if err := x.server.catalog.Load().checkProfile(profile); err != nil {
			return invalidRequest("%v", err)
		}
		x.profile = profile
	}
	return nil
}

func (x *exchange) readBody() (rawJSON, *ProtocolError) {
	opts, length := &x.server.opts, x.http.ContentLength
	if length > int64(opts.MaxRequestBytes) {
		return nil, requestTooLarge(opts.MaxRequestBytes)
	}
	x.limitRead()
	var body []byte
	var err error
	if length > 0 && length <= smallBodyBytes {
		body = make([]byte, length)
		_, err = io.ReadFull(x.http.Body, body)
	} else {
		u := upload{body: x.http.Body, server: x.server}
		body, err = io.ReadAll(&u)
		x.server.uploads.Add(-u.received)
	}
	if err == nil {
		x.liftReadLimit()
		return trimMessage(body), nil
	}
	if refusal, ok := errors.AsType[*ProtocolError](err); ok {
		return nil, refusal
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, refuse(http.StatusRequestTimeout, CodeInvalidRequest, "the request did not arrive within %s", opts.StallTimeout)
	}
	return nil, invalidRequest("the request could not be read: %v", err)
}

// upload counts a large body against its own limit, and against that of all bodies.
type upload struct {
	body     io.Reader
	server   *Server
	received int64
}

func (u *upload) Read(p []byte) (int, error) {
	limit := u.server.opts.MaxRequestBytes
	n, err := u.body.Read(p)
	u.received += int64(n)
	switch all := u.server.uploads.Add(int64(n)); {
	case u.received > int64(limit):
		return n, requestTooLarge(limit)
	case u.received > smallBodyBytes && all/maxUploadFactor > int64(limit):
		return n, busy("bytes of requests being received", limit*maxUploadFactor)
	}
	return n, err
}

const eventStream = "text/event-stream"

func (x *exchange) gone() <-chan struct{} { return x.http.Context().Done() }

// send makes the response an event stream, and sends one event. A nil message is a comment.
func (x *exchange) send(message []byte) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.streaming {
		if !x.accepts(eventStream) {
			return errors.New("the client does not accept " + eventStream)
		}
		x.streaming = true
		header := x.w.Header()
		header.Set("Content-Type", eventStream)
		header.Set("Cache-Control", "no-cache")
		header.Set("X-Accel-Buffering", "no")
	}
	if x.err != nil {
		return x.err
	}
	event := []byte(":\n\n")
	if message != nil {
		event = slices.Concat([]byte("event: message\ndata: "), message, []byte("\n\n"))
	}
	controller := http.NewResponseController(x.w)
	x.limitWrite()
	if _, x.err = x.w.Write(event); x.err == nil {
		if err := controller.Flush(); !errors.Is(err, http.ErrNotSupported) {
			x.err = err
		}
	}
	if x.err == nil {
		_ = controller.SetWriteDeadline(time.Time{})
	}
	return x.err
}

// finish sends the reply, which is nil for a request that was cancelled.
func (x *exchange) finish(reply []byte, failure *ProtocolError, rev revision) {
	status := http.StatusOK
	if failure != nil {
		status = failure.httpStatus(rev)
	}
	switch {
	case x.streaming || status == http.StatusOK && (reply == nil || !x.accepts("application/json")):
		if x.send(reply) != nil && !x.streaming {
			x.w.WriteHeader(http.StatusNoContent)
		}
		return
	case status == http.StatusServiceUnavailable:
		x.w.Header().Set("Retry-After", "1")
	case status == http.StatusTooManyRequests:
		x.w.Header().Set("Retry-After", strconv.FormatFloat(max(1, math.Ceil(1/x.server.opts.RateLimit)), 'f', 0, 64))
	case failure != nil && failure.scopes != nil:
		x.challenge("insufficient_scope", failure.scopes)
	}
	x.writeJSON(status, reply)
}

func (x *exchange) writeJSON(status int, body []byte) {
	x.values = [3]string{"application/json", strconv.Itoa(len(body)), x.server.date.format(time.Now())}
	header := x.w.Header()
	header["Content-Type"], header["Content-Length"], header["Date"] = x.values[0:1:1], x.values[1:2:2], x.values[2:3:3]
	x.limitWrite()
	x.wroteJSON = true
	x.w.WriteHeader(status)
	_, _ = x.w.Write(body) // There is no one left to tell of an error.
}

// serveGet streams a session's change notices.
func (x *exchange) serveGet() *ProtocolError {
	s := x.server
	if !x.accepts(eventStream) {
		return refuse(http.StatusNotAcceptable, CodeInvalidRequest, "the Accept header must list %s", eventStream)
	}
	held, refusal := x.joinSession()
	if refusal != nil {
		return refusal
	}
	defer s.sessions.leave(held)
	if take(&s.streams, s.opts.MaxSessions) == nil {
		return busy("open streams", s.opts.MaxSessions)
	}
	defer s.streams.Add(-1)
	ctx, cancel := context.WithDeadline(x.base, held.expiry)
	defer cancel()
	s.sessions.replaceStream(held, cancel)
	defer s.listeners.add(held.listener)()
	if x.send(nil) == nil {
		x.forward(ctx, held.listener, nil, x.send)
	}
	return nil
}

func (x *exchange) serveDelete() *ProtocolError {
	held, refusal := x.joinSession()
	if refusal != nil {
		return refusal
	}
	x.server.sessions.end(held, &x.server.opts)
	x.w.WriteHeader(http.StatusNoContent)
	return nil
}
