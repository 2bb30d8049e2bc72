package runtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/httpheader"
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
	"github.com/mcpgen/mcpgen/runtime/internal/sessiontable"
)

// httpSession is what one replica remembers of a session. The session's id is a
// signed token that contains its handshake, so a replica with the same key needs nothing else.
type httpSession = sessiontable.Entry[*session]

// sessionBinding keeps a session id from being used as any other signed token.
const sessionBinding = "session"

// chooseSession finds the session of a request, which the caller must leave. A
// stateless request has none, and its headers are checked instead.
func (x *exchange) chooseSession(r *Request) (*httpSession, *ProtocolError) {
	switch {
	case r.claimsStateless():
		return nil, checkMirroredHeaders(x.req.Header, r)
	case r.method.opensSession:
		// A header that only repeats the requested version is part of the negotiation.
		_, refusal := x.headerRevision()
		if refusal != nil && x.header(headerRevision) != r.param("protocolVersion").Str() {
			return nil, refusal
		}
		x.session = newSession()
		return nil, nil
	case promisesMirroredHeaders(x.req.Header):
		// This refuses a _meta that disagrees with the header. admit refuses a missing one.
		return nil, checkMirroredHeaders(x.req.Header, r)
	}
	return x.sessionOfPost()
}

// headerRevision returns the revision that the version header names, or Unknown
// if there is no header. Some clients list several revisions there. That is
// accepted, as the first one, only if all of them have sessions: a gateway that
// saw a stateless revision in the list would trust the other headers.
func (x *exchange) headerRevision() (protocol.Revision, *ProtocolError) {
	named := x.header(headerRevision)
	first := protocol.ParseRevision(named)
	if named == "" || first != protocol.Unknown {
		return first, nil
	}
	for item := range strings.SplitSeq(named, ",") {
		rev := protocol.ParseRevision(strings.TrimSpace(item))
		if !rev.Has(protocol.Sessions) {
			return protocol.Unknown, unsupportedRevision(named)
		}
		first = cmp.Or(first, rev)
	}
	return first, nil
}

// sessionOfPost is like joinSession. But under SessionOptional, a request without
// a session id gets a session of its own, which is not stored, and nil is returned.
func (x *exchange) sessionOfPost() (*httpSession, *ProtocolError) {
	if !x.server.opts.SessionOptional || x.header(headerSession) != "" {
		return x.joinSession()
	}
	rev, refusal := x.headerRevision()
	if refusal != nil {
		return nil, refusal
	}
	// The client's capabilities are not known. It could not answer a question or
	// cancel the call anyway, so the call ends with its connection.
	x.session = newSession()
	x.session.start(newHandshake(cmp.Or(rev, protocol.WithoutHeader), nil, nil), x.server.catalog.Load())
	return nil, nil
}

// openSession gives an id to the session that initialize has started.
func (x *exchange) openSession() *ProtocolError {
	s, agreed := x.server, x.session.handshake.Load()
	var payload rawjson.Writer
	payload.Object().Key("n").String(rand.Text())
	payload.Key("r").String(agreed.revision.String())
	payload.OptionalJSON("c", agreed.capabilities)
	payload.OptionalJSON("i", agreed.clientInfo)
	opened := &httpSession{State: x.session, Owner: x.caller.identity(), Expiry: time.Now().Add(s.opts.SessionTTL)}
	opened.ID = s.signer.Sign(payload.Close(), opened.Expiry, sessionBinding, opened.Owner)
	opened, refusal := addSession(s, opened)
	if refusal != nil {
		return refusal
	}
	s.sessions.Leave(opened)
	x.response.w.Header().Set(headerSession, opened.ID)
	return nil
}

// joinSession finds the session that the request names. The caller must leave it.
func (x *exchange) joinSession() (*httpSession, *ProtocolError) {
	if _, refusal := x.headerRevision(); refusal != nil {
		return nil, refusal
	}
	id, owner := x.header(headerSession), x.caller.identity()
	if id == "" {
		return nil, invalidRequest("the request needs the %s header that initialize gave, or %s in params._meta; "+
			"for a client that never sends it, start the server with --session-optional", headerSession, protocol.MetaRevision)
	}
	joined := x.server.sessions.Join(id, owner)
	if joined == nil {
		var refusal *ProtocolError
		if joined, refusal = adoptSession(x.server, id, owner); refusal != nil {
			return nil, refusal
		}
	}
	x.session, x.response.inSession = joined.State, true
	// In a session, only a notification cancels a request. A lost connection does not.
	x.base = x.response.endpoint.calls
	if x.base == nil {
		x.base = context.WithoutCancel(x.req.Context())
	}
	return joined, nil
}

// adoptSession serves a session that another replica opened. A server without
// a shared key has no replicas, so an id that it does not remember has expired.
func adoptSession(s *Server, id, owner string) (*httpSession, *ProtocolError) {
	if len(s.opts.SigningKey) == 0 {
		return nil, unknownSession()
	}
	token, expiry, err := s.signer.Verify(id, sessionBinding, owner)
	payload := rawjson.Value(token)
	rev := protocol.ParseRevision(payload.Get("r").Text())
	if err != nil || !rev.Has(protocol.Sessions) {
		return nil, unknownSession()
	}
	adopted := &httpSession{State: newSession(), ID: id, Owner: owner, Expiry: expiry}
	adopted.State.start(&handshake{rev, payload.Get("c"), payload.Get("i")}, s.catalog.Load())
	return addSession(s, adopted)
}

func addSession(s *Server, added *httpSession) (*httpSession, *ProtocolError) {
	joined, err := s.sessions.Add(added)
	switch {
	case errors.Is(err, sessiontable.ErrFull):
		return nil, busy("sessions", s.opts.MaxSessions)
	case err != nil:
		return nil, unknownSession()
	}
	return joined, nil
}

func unknownSession() *ProtocolError {
	return refuse(http.StatusNotFound, CodeInvalidRequest, "the session is unknown or has ended; send initialize again")
}

// serveGet streams a session's change notifications.
func (x *exchange) serveGet() *ProtocolError {
	s := x.server
	if !httpheader.Accepts(x.req.Header, eventStreamType) {
		return refuse(http.StatusNotAcceptable, CodeInvalidRequest, "the Accept header must list %s", eventStreamType)
	}
	joined, refusal := x.joinSession()
	if refusal != nil {
		return refusal
	}
	defer s.sessions.Leave(joined)
	if !tryIncrement(&s.streams, s.opts.MaxSessions) {
		return busy("open streams", s.opts.MaxSessions)
	}
	defer s.streams.Add(-1)
	ctx, cancel := context.WithDeadline(x.base, joined.Expiry)
	defer cancel()
	s.sessions.ReplaceStream(joined, cancel)
	remove := s.changes.Add(x.session.subscriber)
	defer remove()
	if err := x.response.send(nil); err == nil {
		x.response.startKeepAlive()
		defer x.response.stopKeepAlive()
		_ = forwardChanges(ctx, &x.origin, x.session.subscriber, nil, x.response.send) // A GET has no reply to put it in.
	}
	return nil
}

// serveDelete ends a session, and cancels its requests.
func (x *exchange) serveDelete() *ProtocolError {
	joined, refusal := x.joinSession()
	if refusal != nil {
		return refusal
	}
	x.server.sessions.End(joined)
	x.session.cancelAll()
	x.response.w.WriteHeader(http.StatusNoContent)
	return nil
}
