package runtime

import (
	"container/list"
	"context"
	"crypto/rand"
	"net/http"
	"sync"
	"time"
)

// httpSession is what one replica remembers of a session. The session's id is a
// signed token that holds its terms, so a replica that shares the key needs nothing else.
type httpSession struct {
	*session
	id     string
	owner  string
	expiry time.Time

	// The table's lock guards these.
	users     int
	idleSince time.Time
	idle      *list.Element
	endStream context.CancelFunc
}

// sessionTable holds a server's sessions. It has no goroutine: idle ones go when it is next used.
type sessionTable struct {
	mu   sync.Mutex
	live map[string]*httpSession
	// idle holds the sessions that no request is using, oldest first.
	idle list.List
	// ended holds the deleted sessions whose ids would otherwise be adopted again.
	ended      map[string]bool
	endedOrder []string
}

const sessionBinding = "session"

// openSession gives an id to the session that initialize has settled.
func (x *exchange) openSession() *ProtocolError {
	s, agreed := x.server, x.session.terms.Load()
	payload := appendText(appendText([]byte{'{'}, "n", rand.Text()), "r", agreed.revision.String())
	payload = append(appendJSON(appendJSON(payload, "c", agreed.capabilities), "i", agreed.clientInfo), '}')
	held := &httpSession{session: x.session, owner: x.caller.subject(), expiry: time.Now().Add(s.opts.SessionTTL)}
	held.id = s.signer.sign(payload, held.expiry, sessionBinding, held.owner)
	held, refusal := s.sessions.add(held, &s.opts)
	if refusal != nil {
		return refusal
	}
	s.sessions.leave(held)
	x.w.Header().Set(headerSession, held.id)
	return nil
}

// joinSession finds the request's session, which the caller must leave.
func (x *exchange) joinSession() (*httpSession, *ProtocolError) {
	if named := x.header(headerRevision); named != "" && parseRevision(named) == revisionUnknown {
		return nil, unsupportedRevision(named)
	}
	s, id, owner := x.server, x.header(headerSession), x.caller.subject()
	if id == "" {
		return nil, invalidRequest("the request needs the %s header that initialize gave, or %s in params._meta", headerSession, metaRevision)
	}
	held := s.sessions.join(id, owner, &s.opts)
	if held == nil {
		var refusal *ProtocolError
		if held, refusal = s.adoptSession(id, owner); refusal != nil {
			return nil, refusal
		}
	}
	// In these revisions, only a notification cancels a request. A lost connection does not.
	if x.session, x.base = held.session, x.endpoint.calls; x.base == nil {
		x.base = context.WithoutCancel(x.http.Context())
	}
	return held, nil
}

// newContext returns a handler's context. If the client of an HTTP session is
// lost and never cancels, its call ends when the session would have been idle too long.
func (o *origin) newContext() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(o.base)
	if o.http == nil || o.session == nil {
		return ctx, cancel
	}
	stop := context.AfterFunc(o.http.Context(), func() {
		waitFor(ctx.Done(), o.server.opts.SessionIdleTimeout)
		cancel()
	})
	return ctx, func() { stop(); cancel() }
}

// adoptSession serves a session that another replica opened. A server with a key
// of its own has no replicas, so to it an id that it does not remember has expired.
func (s *Server) adoptSession(id, owner string) (*httpSession, *ProtocolError) {
	if len(s.opts.SigningKey) == 0 {
		return nil, unknownSession()
	}
	token, expiry, err := s.signer.verify(id, sessionBinding, owner)
	payload := rawJSON(token)
	rev := parseRevision(payload.get("r").text())
	if err != nil || !rev.hasSessions() {
		return nil, unknownSession()
	}
	held := &httpSession{session: newSession(), id: id, owner: owner, expiry: expiry}
	held.agree(&terms{rev, payload.get("c"), payload.get("i")}, s.catalog.Load())
	return s.sessions.add(held, &s.opts)
}

func unknownSession() *ProtocolError {
	return refuse(http.StatusNotFound, CodeInvalidRequest, "the session is unknown or has ended; send initialize again")
}

func (t *sessionTable) join(id, owner string, opts *Options) *httpSession {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	t.sweep(now, opts)
	held := t.live[id]
	if held == nil || held.owner != owner || now.After(held.expiry) {
		return nil
	}
	return t.use(held)
}

// add remembers a session and joins it. At the limit, the one that has been idle longest makes room.
func (t *sessionTable) add(held *httpSession, opts *Options) (*httpSession, *ProtocolError) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sweep(time.Now(), opts)
	switch {
	case t.ended[held.id]:
		return nil, unknownSession()
	case t.live[held.id] != nil:
		return t.use(t.live[held.id]), nil
	case len(t.live) < opts.MaxSessions:
	case t.idle.Len() == 0:
		return nil, busy("sessions", opts.MaxSessions)
	default:
		t.forget(t.oldestIdle())
	}
	if t.live == nil {
		t.live = map[string]*httpSession{}
	}
	t.live[held.id] = held
	return t.use(held), nil
}

func (t *sessionTable) use(held *httpSession) *httpSession {
	t.unlink(held)
	held.users++
	return held
}

// leave undoes join or add. held may be nil.
func (t *sessionTable) leave(held *httpSession) {
	if held == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if held.users--; held.users == 0 && t.live[held.id] == held {
		held.idleSince, held.idle = time.Now(), t.idle.PushBack(held)
	}
}

// replaceStream ends a session's earlier GET stream, whose client has most likely lost it.
func (t *sessionTable) replaceStream(held *httpSession, end context.CancelFunc) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if held.endStream != nil {
		held.endStream()
	}
	if held.endStream = end; t.live[held.id] != held {
		end()
	}
}

// end deletes a session, and cancels all that it has in flight.
func (t *sessionTable) end(held *httpSession, opts *Options) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.forget(held)
	held.each((*Request).abandon)
	if held.endStream != nil {
		held.endStream()
	}
	if len(opts.SigningKey) == 0 {
		return
	}
	if t.ended == nil {
		t.ended = map[string]bool{}
	}
	t.ended[held.id], t.endedOrder = true, append(t.endedOrder, held.id)
	if len(t.endedOrder) > opts.MaxSessions {
		delete(t.ended, t.endedOrder[0])
		t.endedOrder = t.endedOrder[1:]
	}
}

func (t *sessionTable) sweep(now time.Time, opts *Options) {
	for t.idle.Len() > 0 && now.Sub(t.oldestIdle().idleSince) > opts.SessionIdleTimeout {
		t.forget(t.oldestIdle())
	}
}

func (t *sessionTable) oldestIdle() *httpSession {
	held, _ := t.idle.Front().Value.(*httpSession)
	return held
}

func (t *sessionTable) forget(held *httpSession) {
	t.unlink(held)
	delete(t.live, held.id)
}

func (t *sessionTable) unlink(held *httpSession) {
	if held.idle != nil {
		t.idle.Remove(held.idle)
		held.idle = nil
	}
}
