package runtime

import (
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// reply writes the JSON-RPC reply to one request. When a method receives it, the
// result object is open. The method adds members, and closes only what it opens.
type reply struct {
	rawjson.Writer
	// meta is a compact JSON object whose members go into the result's _meta, or nil.
	meta rawjson.Value
	// resultStart is the offset of the result's opening brace.
	resultStart       int
	hasType, finished bool
}

// maxPooledBytes is the largest buffer that is reused, so that one large call does not hold memory for good.
const maxPooledBytes = 1 << 20

func (s *Server) newReply() *reply {
	if w, ok := s.replies.Get().(*reply); ok {
		return w
	}
	return new(reply)
}

func (s *Server) recycleReply(w *reply) {
	if cap(w.Bytes()) <= maxPooledBytes {
		w.meta = nil
		s.replies.Put(w)
	}
}

// begin discards anything written so far, and opens the result.
func (w *reply) begin(r *Request) {
	w.Reset()
	w.meta, w.hasType, w.finished = nil, false, false
	openMessage(&w.Writer).Key("id").Raw(r.id)
	w.resultStart = len(w.Key("result").Bytes())
	w.Object()
}

// resultType writes a resultType other than "complete", which is the default.
func (w *reply) resultType(name string) {
	w.Key("resultType").String(name)
	w.hasType = true
}

// cacheHints says how long the result may be cached, and by whom. fixed is true
// for results that are the same on every request, such as lists.
func (w *reply) cacheHints(r *Request, fixed bool) {
	if !r.revision.Has(protocol.CacheHints) {
		return
	}
	opts := &r.server.opts
	ttl, scope := int64(0), "private"
	if fixed {
		ttl = opts.CacheTTL.Milliseconds()
	}
	if fixed && opts.Filter == nil && r.caller == nil && opts.Verifier == nil {
		scope = "public"
	}
	w.Key("ttlMs").Int(ttl)
	w.Key("cacheScope").String(scope)
}

// finish closes the reply, and fails if it is too large. It may be called twice.
func (w *reply) finish(r *Request) error {
	if !w.finished {
		w.finished = true
		w.writeTrailer(r)
		w.Close()
	}
	if limit := r.server.opts.MaxReplyBytes; len(w.Bytes()) > limit {
		return replyTooLarge(limit)
	}
	return nil
}

// writeTrailer writes the members that end every result.
func (w *reply) writeTrailer(r *Request) {
	if !r.revision.Has(protocol.ResultTypes) {
		w.OptionalJSON("_meta", w.meta)
		return
	}
	if !w.hasType {
		w.Key("resultType").Raw([]byte(`"complete"`))
	}
	w.Key("_meta").ObjectWith(`"` + protocol.MetaServerInfo + `":`).Raw(r.server.info)
	if w.meta != nil {
		w.MembersExcept(w.meta, protocol.MetaServerInfo)
	}
}

// result returns the result object of a finished reply.
func (w *reply) result() []byte { return w.Bytes()[w.resultStart : len(w.Bytes())-1] }

// openMessage opens the object of a JSON-RPC message.
func openMessage(w *rawjson.Writer) *rawjson.Writer { return w.ObjectWith(`"jsonrpc":"2.0"`) }

// maxErrorBytes limits the message and the data of a JSON-RPC error.
const maxErrorBytes = 100 << 10

// writeError writes a whole error reply. If id is nil it leaves that member out,
// as the revisions that describe such a reply require.
func writeError(w *rawjson.Writer, id rawjson.Value, err *ProtocolError) {
	openMessage(w).OptionalJSON("id", id)
	w.Key("error").Object().Key("code").Int(int64(err.Code))
	w.Key("message").String(truncate(err.Message, maxErrorBytes))
	if err.Data != "" {
		data, invalid := rawjson.Compact(err.Data)
		if invalid != nil || len(data) > maxErrorBytes {
			data = rawjson.Quote(truncate(err.Data, maxErrorBytes))
		}
		w.Key("data").Raw(data)
	}
	w.Close()
}

func errorReply(id rawjson.Value, err *ProtocolError) []byte {
	var w rawjson.Writer
	writeError(&w, id, err)
	return w.Bytes()
}

// newNotification returns a writer in which a notification's params are open.
func newNotification(method string) *rawjson.Writer {
	w := new(rawjson.Writer)
	w.Grow(256)
	openMessage(w).Key("method").String(method)
	return w.Key("params").Object()
}

func cancelledNotification(id rawjson.Value) []byte {
	w := newNotification(cancelledMethod)
	w.OptionalJSON("requestId", id)
	return w.Close()
}
