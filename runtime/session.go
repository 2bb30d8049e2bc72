package runtime

import (
	"bytes"
	"sync"
	"sync/atomic"
)

// session is what a client's requests share: a stream, or an HTTP session of a
// revision that has them.
type session struct {
	// terms is nil before initialize.
	terms    atomic.Pointer[terms]
	minLevel atomic.Int32
	listener *listener

	mu       sync.Mutex
	inFlight map[idKey]*Request
	// waits holds the requests of the server's that the client has yet to answer.
	waits map[string]chan *Request
}

// terms is what initialize settled.
type terms struct {
	revision                 revision
	capabilities, clientInfo rawJSON
}

// maxCapabilitiesBytes keeps a session's id, which holds the terms, small enough for a proxy's headers.
const maxCapabilitiesBytes = 1024

func newTerms(rev revision, capabilities, clientInfo rawJSON) *terms {
	const maxNameBytes = 64
	info := appendText([]byte{'{'}, "name", clip(clientInfo.get("name").text(), maxNameBytes))
	info = appendText(info, "version", clip(clientInfo.get("version").text(), maxNameBytes))
	if !capabilities.isObject() || len(capabilities) > maxCapabilitiesBytes {
		declared := capabilities
		capabilities = rawJSON("{")
		for _, a := range []ask{askElicitation, askSampling, askRoots} {
			if a.declaredIn(declared) {
				capabilities = append(openObject(capabilities, a.capability()), '}')
			}
		}
		capabilities = append(capabilities, '}')
	}
	return &terms{rev, bytes.Clone(capabilities), append(info, '}')}
}

func newSession() *session {
	return &session{
		listener: newListener(),
		inFlight: map[idKey]*Request{},
		waits:    map[string]chan *Request{},
	}
}

// agree settles the terms. The client hears only of the lists that were declared to it.
func (s *session) agree(t *terms, c *catalog) {
	for kind := KindTool; kind < kindCount; kind++ {
		if c.offers[kind] {
			s.listener.followList(kind)
		}
	}
	s.terms.Store(t)
}

func (s *session) revision() revision {
	if t := s.terms.Load(); t != nil {
		return t.revision
	}
	return revisionUnknown
}

// idKey is an id as a map key. Short ids, which nearly all are, need no allocation.
type idKey struct {
	short [16]byte
	long  string
}

func keyOf(id rawJSON) (key idKey) {
	if bytes.IndexByte(id, '\\') >= 0 {
		id = appendString(nil, id.text())
	}
	if copy(key.short[:], id) < len(id) {
		key.long = string(id)
	}
	return key
}

// track lets r be cancelled. It reports false if its id is in use.
func (s *session) track(r *Request) bool {
	key := keyOf(r.id)
	s.mu.Lock()
	defer s.mu.Unlock()
	if other := s.inFlight[key]; other != nil && !other.abandoned.Load() {
		return false
	}
	s.inFlight[key] = r
	return true
}

func (s *session) untrack(r *Request) {
	key := keyOf(r.id)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inFlight[key] == r {
		delete(s.inFlight, key)
	}
}

func (s *session) cancel(id rawJSON) {
	key := keyOf(id)
	s.mu.Lock()
	defer s.mu.Unlock()
	if r := s.inFlight[key]; r != nil {
		r.abandon()
	}
}

// each visits the requests in flight.
func (s *session) each(visit func(*Request)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.inFlight {
		visit(r)
	}
}

// expect returns the channel that gets the client's response with this id.
func (s *session) expect(id string) (response <-chan *Request, forget func()) {
	wait := make(chan *Request, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waits[id] = wait
	return wait, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.waits, id)
	}
}

// deliver reports whether a handler was waiting for a message with this one's id.
func (s *session) deliver(response *Request) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.waits[response.id.str()] <- response:
		return true
	default:
		return false
	}
}
