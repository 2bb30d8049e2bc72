package runtime

import (
	"bytes"
	"fmt"
	"net/http"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
)

// Every transport takes a message through the same steps: read, admit, answer, release.

// read parses a message, which it keeps.
func (o *origin) read(raw []byte) *Request {
	r := o.newRequest()
	r.refusal = r.parse(raw, o.server.opts.MaxDepth)
	return r
}

func (o *origin) newRequest() *Request {
	r := &Request{origin: o}
	r.ctx.request = r
	return r
}

// refused returns a request that is answered with err.
func (o *origin) refused(id rawJSON, err *ProtocolError) *Request {
	r := o.newRequest()
	r.id, r.refusal = id, err
	return r
}

// trimMessage drops the spacing around a message, and a byte order mark.
func trimMessage(raw []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\uFEFF")))
}

// admit reports whether a reply is owed. It acts on notifications and responses
// itself. For a request, it settles the revision and takes a place among those in flight.
func (r *Request) admit() bool {
	// What cannot be read may be a response too, if it has the random id of a server's request.
	delivered := (r.isResponse || r.refusal != nil) && r.session != nil && r.session.deliver(r)
	switch {
	case delivered || r.isResponse:
		return false
	case r.refusal != nil:
		// A notification gets no reply, even if its params are wrong.
		return r.id != nil || r.refusal.Code != CodeInvalidParams
	case r.id == nil:
		if r.method == methodCancelled && r.session != nil {
			r.session.cancel(r.param("requestId"))
		}
		return false
	}
	if r.refusal = r.settleRevision(); r.refusal == nil {
		r.refusal = r.reserve()
	}
	return true
}

// claimsStateless reports whether the message names a revision with no sessions, or an unknown one.
func (m *message) claimsStateless() bool {
	return m.version != nil && !parseRevision(m.version.text()).hasSessions()
}

func (r *Request) settleRevision() *ProtocolError {
	var agreed *terms
	if r.session != nil {
		agreed = r.session.terms.Load()
	}
	switch {
	case r.claimsStateless():
		return r.readStatelessMeta()
	case agreed != nil:
		r.revision, r.capabilities = agreed.revision, agreed.capabilities
	case r.session != nil && (r.method == methodInitialize || r.method == methodPing):
	case r.version != nil:
		return unsupportedRevision(r.version.str())
	default:
		return badMeta("the request needs %s and %s in params._meta, or an initialize request before it", metaRevision, metaCapabilities)
	}
	return nil
}

func (r *Request) readStatelessMeta() *ProtocolError {
	if !r.version.isString() {
		return badMeta("%s must be a string", metaRevision)
	}
	if r.revision = parseRevision(r.version.text()); r.revision == revisionUnknown {
		return unsupportedRevision(r.version.str())
	}
	if !r.capabilities.isObject() {
		return badMeta("the request needs the object %s in params._meta", metaCapabilities)
	}
	r.minLevel = levelSilent
	if r.logLevel.isSet() {
		var err *ProtocolError
		r.minLevel, err = parseLevel(r.logLevel)
		return err
	}
	return nil
}

func badMeta(format string, args ...any) *ProtocolError {
	return refuse(http.StatusBadRequest, CodeInvalidParams, format, args...)
}

func (r *Request) reserve() *ProtocolError {
	s := r.server
	switch {
	case !r.method.isRequestIn(r.revision), !s.catalog.Load().serves(r.method):
		return r.methodNotFound()
	case r.method.isControl():
		return nil
	case r.method == methodListen:
		if r.slots = take(&s.streams, s.opts.MaxSessions); r.slots == nil {
			return busy("open streams", s.opts.MaxSessions)
		}
	default:
		if r.slots = take(&s.inFlight, s.opts.MaxInFlight); r.slots == nil {
			return busy("requests in flight", s.opts.MaxInFlight)
		}
	}
	if r.session != nil {
		if r.tracked = r.session.track(r); !r.tracked {
			return invalidRequest("the id %s belongs to a request that is still in flight", r.id)
		}
	}
	return nil
}

// take adds one to count and returns it, or returns nil if that would pass the limit.
func take(count *atomic.Int64, limit int) *atomic.Int64 {
	if count.Add(1) > int64(limit) {
		count.Add(-1)
		return nil
	}
	return count
}

// isImmediate reports whether answering takes no time and none of the program's code.
func (r *Request) isImmediate() bool { return r.refusal != nil || r.method.isControl() }

// answer runs the request. The reply is in call's memory, and is nil if the
// client has cancelled. If it is an error, that is returned too.
func (r *Request) answer(call *Call) ([]byte, *ProtocolError) {
	var reply []byte
	failure := r.refusal
	if failure == nil {
		reply, failure = r.run(call)
	}
	if failure != nil {
		reply = appendError(call.reply[:0], r.id, failure)
	}
	call.reply = reply
	r.ctx.end()
	r.sending.Lock()
	r.replied = true
	r.sending.Unlock()
	if r.abandoned.Load() {
		return nil, nil
	}
	return reply, failure
}

// respond answers r and gives the reply to deliver, which must not keep it.
// It does so even if the handler ends its goroutine.
func (r *Request) respond(deliver func(reply []byte, failure *ProtocolError)) {
	call := r.server.newCall()
	var reply []byte
	var failure *ProtocolError
	returned := false
	defer func() {
		if !returned {
			r.exited, r.refusal = true, refuse(0, CodeInternalError, "internal error: the handler did not return")
			reply, failure = r.answer(call)
		}
		deliver(reply, failure)
		r.server.recycle(call)
	}()
	reply, failure = r.answer(call)
	returned = true
}

func (r *Request) run(call *Call) (reply []byte, failure *ProtocolError) {
	defer func() {
		if value := recover(); value != nil {
			reply, failure = nil, asProtocolError(r.panicked(call, value))
		}
	}()
	reply, err := r.dispatch(call.reply[:0], call)
	if limit := r.server.opts.MaxReplyBytes; err == nil && len(reply) > limit {
		err = replyTooLarge(limit)
	}
	if err != nil {
		return nil, asProtocolError(err)
	}
	return reply, nil
}

// panicked logs a panic. The client is told no more than that there was one.
func (r *Request) panicked(call *Call, value any) error {
	var name string // It is the item's, since a URI may hold arguments.
	if call.entry != nil {
		name = call.entry.Name
	}
	r.server.opts.Logger.Error("panic", "method", r.Method(), "name", name, "value", fmt.Sprint(value), "stack", string(debug.Stack()))
	return errPanicked
}

const errPanicked constantError = "internal error: the handler panicked; the server's log has the details"

// release gives up the request's place and its id. It may be called twice.
func (r *Request) release() {
	if r.tracked {
		r.tracked = false
		r.session.untrack(r)
	}
	if r.slots != nil {
		r.slots.Add(-1)
		r.slots = nil
	}
}

// readBatch admits the messages of a JSON-RPC batch, and returns those that are
// owed a reply. If the batch as a whole is wrong, it returns a refusal instead.
func (o *origin) readBatch(raw rawJSON) ([]*Request, *ProtocolError) {
	opts := &o.server.opts
	if err := checkSyntax(raw, opts.MaxDepth); err != nil {
		return nil, err
	}
	if o.session == nil || o.session.revision() != revision20250326 {
		return nil, invalidRequest("only protocol version %s has batches; send each message by itself", revision20250326)
	}
	var messages []rawJSON
	for item := range raw.items() {
		if messages = append(messages, item); len(messages) > opts.MaxInFlight {
			return nil, invalidRequest("the batch has more than the limit of %d messages", opts.MaxInFlight)
		}
	}
	if len(messages) == 0 {
		return nil, invalidRequest("the batch is empty")
	}
	var requests []*Request
	for _, item := range messages {
		r := o.read(item)
		if r.refusal == nil && (r.method == methodInitialize || r.claimsStateless()) {
			r.refusal = invalidRequest("this request cannot be part of a batch")
		}
		if r.admit() {
			requests = append(requests, r)
		}
	}
	return requests, nil
}

// answerBatch runs requests at once, and returns their replies as one array, or
// nil if all were cancelled. The reply limit holds for their results together.
func (s *Server) answerBatch(requests []*Request) []byte {
	replies := make([][]byte, len(requests))
	var size atomic.Int64
	var wg sync.WaitGroup
	for i, r := range requests {
		wg.Go(func() {
			r.respond(func(reply []byte, _ *ProtocolError) {
				if n := int64(len(reply)); n > 0 && size.Add(n) > int64(s.opts.MaxReplyBytes) {
					size.Add(-n)
					reply = appendError(nil, r.id, asProtocolError(replyTooLarge(s.opts.MaxReplyBytes)))
				}
				replies[i] = bytes.Clone(reply)
			})
		})
	}
	wg.Wait()
	replies = slices.DeleteFunc(replies, func(reply []byte) bool { return reply == nil })
	if len(replies) == 0 {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(replies, []byte(",")), []byte("]"))
}

func releaseAll(requests []*Request) {
	for _, r := range requests {
		r.release()
	}
}
