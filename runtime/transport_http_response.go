package runtime

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/httpheader"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

const (
	jsonType        = "application/json"
	eventStreamType = "text/event-stream"
)

// httpTransport writes one HTTP response, as JSON or as an event stream. It is
// the transport of the requests in that response's HTTP request.
type httpTransport struct {
	w        http.ResponseWriter
	req      *http.Request
	endpoint *endpoint
	// inSession is true if the request belongs to an HTTP session.
	inSession bool
	// acceptsJSON is false if a successful reply must be sent as an event.
	acceptsJSON bool

	// keepAlive is not nil between startKeepAlive and stopKeepAlive.
	keepAlive *keepAlive

	// mu guards the response, which the requests of a batch share.
	mu        sync.Mutex
	streaming bool
	wroteJSON bool
	err       error
	// headerValues backs the slices in the response's header map, which saves three allocations.
	headerValues [3]string
}

func (t *httpTransport) gone() <-chan struct{}     { return t.req.Context().Done() }
func (t *httpTransport) draining() <-chan struct{} { return t.endpoint.draining }
func (t *httpTransport) header() http.Header       { return t.req.Header }
func (t *httpTransport) remoteHost() string        { return httpheader.Hostname(t.req.RemoteAddr) }

func (t *httpTransport) checkParamHeaders(headers []Header, arguments rawjson.Value) error {
	return checkParamHeaders(t.req.Header, headers, arguments)
}

// handlerContext makes sure that a call in a session ends even if its client is
// lost and never cancels it: it ends SessionIdleTimeout after the disconnect.
func (t *httpTransport) handlerContext(base context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(base)
	if !t.inSession {
		return ctx, cancel
	}
	stop := context.AfterFunc(t.req.Context(), func() {
		waitFor(ctx.Done(), t.endpoint.server.opts.SessionIdleTimeout)
		cancel()
	})
	return ctx, func() { stop(); cancel() }
}

// send makes the response an event stream, and sends one event. A nil message is sent as a comment.
func (t *httpTransport) send(message []byte) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.sendLocked(message)
}

func (t *httpTransport) sendLocked(message []byte) error {
	if !t.streaming {
		if !httpheader.Accepts(t.req.Header, eventStreamType) {
			return errors.New("the client does not accept " + eventStreamType)
		}
		t.streaming = true
		header := t.w.Header()
		header.Set("Content-Type", eventStreamType)
		header.Set("Cache-Control", "no-cache")
		header.Set("X-Accel-Buffering", "no")
	}
	if t.err == nil {
		t.err = t.writeEvent(message)
	}
	return t.err
}

func (t *httpTransport) writeEvent(message []byte) error {
	event := []byte(":\n\n")
	if message != nil {
		event = slices.Concat([]byte("event: message\ndata: "), message, []byte("\n\n"))
	}
	t.setWriteDeadline()
	if _, err := t.w.Write(event); err != nil {
		return err
	}
	controller := http.NewResponseController(t.w)
	if err := controller.Flush(); err != nil && !errors.Is(err, http.ErrNotSupported) {
		return err
	}
	_ = controller.SetWriteDeadline(time.Time{})
	return nil
}

// finish sends the reply, which is nil for a cancelled request. Once the
// response is an event stream, its status can no longer change.
func (t *httpTransport) finish(status int, reply []byte) {
	asEvent := t.streaming || status == http.StatusOK && (reply == nil || !t.acceptsJSON)
	if !asEvent {
		t.writeJSON(status, reply)
		return
	}
	if err := t.send(reply); err != nil && !t.streaming {
		t.w.WriteHeader(http.StatusNoContent)
	}
}

func (t *httpTransport) writeJSON(status int, body []byte) {
	values, header := &t.headerValues, t.w.Header()
	*values = [3]string{jsonType, strconv.Itoa(len(body)), t.endpoint.server.date.Format(time.Now())}
	header["Content-Type"], header["Content-Length"], header["Date"] = values[0:1:1], values[1:2:2], values[2:3:3]
	t.setWriteDeadline()
	t.wroteJSON = true
	t.w.WriteHeader(status)
	_, _ = t.w.Write(body) // A failed write means that the client is gone.
}

// close sets a deadline for the end of the response, which net/http writes after the handler returns.
func (t *httpTransport) close() {
	if !t.wroteJSON {
		t.setWriteDeadline()
	}
}

// setWriteDeadline limits how long the client may take to accept what is written next.
func (t *httpTransport) setWriteDeadline() {
	_ = http.NewResponseController(t.w).SetWriteDeadline(time.Now().Add(t.endpoint.server.opts.StallTimeout))
}
