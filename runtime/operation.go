package runtime

import (
	"net/http"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
)

// operation carries one incoming message from its transport to its reply. Every
// transport takes the same steps: readOperation, admit, respond, release.
type operation struct {
	request Request
	// refusal, if not nil, is sent instead of running the method.
	refusal *ProtocolError
	// complete, if not nil, is a last step after the method has succeeded, which may still refuse the request.
	complete func() *ProtocolError
	// slot is the counter in which the request holds a place, or nil.
	slot *atomic.Int64
	// tracked is true while the session knows the request by its id.
	tracked bool
	// exited is true if the handler ended its goroutine, as t.Fatal does.
	exited bool
	// next is the operation behind this one in a callQueue.
	next *operation
}

func newOperation(from *origin) *operation {
	op := new(operation)
	r := &op.request
	r.origin, r.method, r.ctx.request, r.outbox.transport = from, &unknownMethod, r, from.transport
	return op
}

// readOperation parses a message. The operation keeps raw.
func readOperation(from *origin, raw []byte) *operation {
	op := newOperation(from)
	op.refusal = parseMessage(&op.request.message, raw, from.server.opts.MaxDepth)
	return op
}

// admit reports whether the message needs a reply. It handles notifications and
// responses itself. For a request, it decides the revision and reserves a place.
func (op *operation) admit() bool {
	r := &op.request
	// A message that could not be read is also a response, if it has the random id of a server's request.
	if (r.isResponse || op.refusal != nil) && r.session != nil && r.session.deliver(r.id, response{r.raw, op.refusal}) {
		return false
	}
	switch {
	case r.isResponse:
		return false
	case op.refusal != nil:
		// A notification gets no reply, even if its params are wrong.
		return r.id != nil || op.refusal.Code != CodeInvalidParams
	case r.id == nil:
		if r.method.notify != nil {
			r.method.notify(r)
		}
		return false
	}
	op.refusal = chooseRevision(r)
	if op.refusal == nil {
		op.refusal = op.reserve()
	}
	return true
}

// chooseRevision sets the revision and the client's capabilities, from the request's _meta or from its session.
func chooseRevision(r *Request) *ProtocolError {
	var agreed *handshake
	if r.session != nil {
		agreed = r.session.handshake.Load()
	}
	switch {
	case r.claimsStateless():
		return readStatelessMeta(r)
	case agreed != nil:
		r.revision, r.capabilities = agreed.revision, agreed.capabilities
	case r.session != nil && r.method.beforeInitialize:
	case r.version != nil:
		return unsupportedRevision(r.version.Str())
	default:
		return badMeta("the request needs %s and %s in params._meta, or an initialize request before it",
			protocol.MetaRevision, protocol.MetaCapabilities)
	}
	return nil
}

func readStatelessMeta(r *Request) (err *ProtocolError) {
	if !r.version.IsString() {
		return badMeta("%s must be a string", protocol.MetaRevision)
	}
	r.revision = r.claimed
	if r.revision == protocol.Unknown {
		return unsupportedRevision(r.version.Str())
	}
	if !r.capabilities.IsObject() {
		return badMeta("the request needs the object %s in params._meta", protocol.MetaCapabilities)
	}
	r.minLevel = levelSilent
	if r.logLevel.IsSet() {
		r.minLevel, err = parseLevel(r.logLevel)
	}
	return err
}

func badMeta(format string, args ...any) *ProtocolError {
	return refuse(http.StatusBadRequest, CodeInvalidParams, format, args...)
}

// reserve checks that the server has the method and has room for the request.
func (op *operation) reserve() *ProtocolError {
	r, s := &op.request, op.request.server
	if !r.method.servedIn(r.revision, s.catalog.Load()) {
		return methodNotFound(r)
	}
	switch r.method.class {
	case classControl:
		return nil
	case classStream:
		if !tryIncrement(&s.streams, s.opts.MaxSessions) {
			return busy("open streams", s.opts.MaxSessions)
		}
		op.slot = &s.streams
	case classCall:
		if !tryIncrement(&s.inFlight, s.opts.MaxInFlight) {
			return busy("requests in flight", s.opts.MaxInFlight)
		}
		op.slot = &s.inFlight
	}
	if r.session != nil {
		op.tracked = r.session.track(r)
		if !op.tracked {
			return invalidRequest("the id %s belongs to a request that is still in flight", r.id)
		}
	}
	return nil
}

// tryIncrement adds one to count, unless that would exceed the limit.
func tryIncrement(count *atomic.Int64, limit int) bool {
	if count.Add(1) > int64(limit) {
		count.Add(-1)
		return false
	}
	return true
}

// isImmediate reports whether the reply is ready at once, without running any of the program's code.
func (op *operation) isImmediate() bool {
	return op.refusal != nil || op.request.method.class == classControl
}

// respond runs the request and passes the reply to deliver, even if the handler
// ends its goroutine. deliver must not keep the reply, which is nil if the
// client has cancelled. failure is set if the reply is a JSON-RPC error.
func (op *operation) respond(deliver func(reply []byte, failure *ProtocolError)) {
	w := op.request.server.newReply()
	var failure *ProtocolError
	returned := false
	defer func() {
		if !returned {
			op.exited, op.refusal = true, refuse(0, CodeInternalError, "internal error: the handler did not return")
			failure = op.run(w)
		}
		if op.request.outbox.cancelled.Load() {
			deliver(nil, nil)
		} else {
			deliver(w.Bytes(), failure)
		}
		op.request.server.recycleReply(w)
	}()
	failure = op.run(w)
	returned = true
}

// run writes the whole reply to w, and returns the error that it holds, if any.
// Afterwards the handler's context is over, and it can send nothing more.
func (op *operation) run(w *reply) *ProtocolError {
	r, failure := &op.request, op.refusal
	startObserving(r)
	if failure == nil {
		failure = serveMethod(r, w)
	}
	if failure == nil && op.complete != nil {
		failure = op.complete()
	}
	if failure != nil {
		w.Reset()
		writeError(&w.Writer, r.id, failure)
	}
	finishObserving(r, w, failure)
	r.ctx.end()
	r.outbox.close()
	return failure
}

// release frees the request's place and its id. It may be called twice.
func (op *operation) release() {
	if op.tracked {
		op.tracked = false
		op.request.session.untrack(&op.request)
	}
	if op.slot != nil {
		op.slot.Add(-1)
		op.slot = nil
	}
}
