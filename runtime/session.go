package runtime

import (
	"bytes"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/mcpgen/mcpgen/internal/shared/mcpapps"
	"github.com/mcpgen/mcpgen/runtime/internal/changes"
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// session is the state that one client's requests share: a stdio stream, or an
// HTTP session in a revision that has sessions.
type session struct {
	// handshake is nil before initialize.
	handshake  atomic.Pointer[handshake]
	minLevel   atomic.Int32
	subscriber *changes.Subscriber

	mu       sync.Mutex
	inFlight map[string]*Request
	// questions holds the server's requests that the client has not answered yet, by id.
	questions map[string]chan response
}

// handshake is what client and server agreed on in initialize.
type handshake struct {
	revision                 protocol.Revision
	capabilities, clientInfo rawjson.Value
}

// maxCapabilitiesBytes keeps a session's id, which contains the handshake, small enough for a proxy's headers.
const maxCapabilitiesBytes = 1024

func newHandshake(rev protocol.Revision, capabilities, clientInfo rawjson.Value) *handshake {
	const maxNameBytes = 64
	var info rawjson.Writer
	info.Object().Key("name").String(truncate(clientInfo.Get("name").Str(), maxNameBytes))
	info.Key("version").String(truncate(clientInfo.Get("version").Str(), maxNameBytes))
	if !capabilities.IsObject() || len(capabilities) > maxCapabilitiesBytes {
		capabilities = essentialCapabilities(capabilities)
	}
	return &handshake{rev, bytes.Clone(capabilities), info.Close()}
}

// essentialCapabilities returns only the capabilities that the runtime itself uses.
func essentialCapabilities(declared rawjson.Value) rawjson.Value {
	var w rawjson.Writer
	w.Object()
	for _, kind := range []questionKind{askElicitation, askSampling, askRoots} {
		switch {
		case kind == askElicitation && declaresURLs(declared):
			w.Key(kind.capability()).Object().Key("url").Object().End()
			if kind.declaredIn(declared) {
				w.Key("form").Object().End()
			}
			w.End()
		case kind.declaredIn(declared):
			w.Key(kind.capability()).Object().End()
		}
	}
	if declaresApps(declared) {
		w.Key("extensions").Object().Key(mcpapps.Extension).Object().Key("mimeTypes").Strings([]string{mcpapps.PageType})
	}
	return w.Close()
}

func newSession() *session {
	return &session{
		subscriber: changes.NewSubscriber(),
		inFlight:   map[string]*Request{},
		questions:  map[string]chan response{},
	}
}

// start records the handshake. The client is told of changes only to the lists that the server declared to it.
func (s *session) start(agreed *handshake, c *catalog) {
	for kind := KindTool; kind < kindCount; kind++ {
		if c.declares[kind] {
			s.subscriber.Follow(listTopic(kind))
		}
	}
	s.handshake.Store(agreed)
}

// revision is Unknown before initialize.
func (s *session) revision() protocol.Revision {
	if agreed := s.handshake.Load(); agreed != nil {
		return agreed.revision
	}
	return protocol.Unknown
}

// keyOf returns a request id as a map key. It shares the message's memory, which
// never changes, because a copy would be one more allocation for every call.
func keyOf(id rawjson.Value) string {
	if bytes.IndexByte(id, '\\') >= 0 {
		id = rawjson.Quote(id.Text())
	}
	return unsafe.String(unsafe.SliceData(id), len(id))
}

// track lets the client cancel r. It reports false if r's id is in use.
func (s *session) track(r *Request) bool {
	key := keyOf(r.id)
	s.mu.Lock()
	defer s.mu.Unlock()
	if other := s.inFlight[key]; other != nil && !other.outbox.cancelled.Load() {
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

func (s *session) cancel(id rawjson.Value) {
	key := keyOf(id)
	s.mu.Lock()
	defer s.mu.Unlock()
	if r := s.inFlight[key]; r != nil {
		r.cancel()
	}
}

func (s *session) cancelAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.inFlight {
		r.cancel()
	}
}

// expect returns the channel that receives the client's response with this id.
func (s *session) expect(id string) (responses <-chan response, forget func()) {
	waiting := make(chan response, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.questions[id] = waiting
	return waiting, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.questions, id)
	}
}

// deliver passes a response to the handler that waits for it, and reports whether there was one.
func (s *session) deliver(id rawjson.Value, answer response) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.questions[id.Str()] <- answer:
		return true
	default:
		return false
	}
}
