package runtime

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"
)

// Server serves routers over any number of transports at once. Its methods are
// safe for concurrent use.
type Server struct {
	opts Options
	// identity is the server's name and version, as results of the latest revision hold them.
	identity []byte
	// chain is the middleware around invoke.
	chain Handler

	// editing lets one change at a time replace the catalog.
	editing sync.Mutex
	catalog atomic.Pointer[catalog]
	// editing guards these too.
	servesHTTP, warnedOfScopes bool

	inFlight, streams atomic.Int64
	calls             sync.Pool
	listeners         listeners
	limiter           limiter
	signer            signer
	sessions          sessionTable
	uploads           atomic.Int64
	date              dateCache

	draining  chan struct{}
	drainOnce sync.Once
}

// NewServer returns a server for the routers. A name that two of them share is
// an error, and so is a profile or a group that they do not have.
func NewServer(opts Options, routers ...Router) (*Server, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	if err := checkResourceURL(opts.ResourceURL); err != nil {
		return nil, err
	}
	if err := checkGroups(opts.Groups, routers); err != nil {
		return nil, err
	}
	opts.applyDefaults()
	s := &Server{opts: opts, chain: invoke, draining: make(chan struct{})}
	s.signer.key = bytes.Clone(opts.SigningKey)
	s.identity = s.appendIdentity(nil, latest)
	for _, wrap := range slices.Backward(opts.Middleware) {
		s.chain = wrap(s.chain)
	}
	s.catalog.Store(emptyCatalog())
	if err := s.Add(routers...); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Server) appendIdentity(dst []byte, rev revision) []byte {
	dst = appendText(append(dst, '{'), "name", s.opts.Name)
	return append(appendTitle(appendText(dst, "version", s.opts.Version), s.opts.Title, rev), '}')
}

// Add offers more tools, prompts and resources, and tells the clients that are
// listening. On an error it adds none.
func (s *Server) Add(routers ...Router) error {
	s.editing.Lock()
	defer s.editing.Unlock()
	old := s.catalog.Load()
	next, err := old.with(routers, &s.opts)
	if err != nil {
		return err
	}
	if err := next.checkProfile(s.opts.Profile); err != nil {
		return err
	}
	s.replace(old, next)
	s.warnOfScopes()
	return nil
}

// Remove withdraws the tools or prompts with these names, or the resources with
// these URIs, and tells the clients that are listening. Calls in flight finish.
func (s *Server) Remove(kind Kind, names ...string) {
	s.editing.Lock()
	defer s.editing.Unlock()
	old := s.catalog.Load()
	s.replace(old, old.without(kind, names))
}

func (s *Server) replace(old, next *catalog) {
	s.catalog.Store(next)
	for kind := KindTool; kind < kindCount; kind++ {
		if len(next.entries[kind]) != len(old.entries[kind]) {
			s.listeners.publish(topic{list: kind})
		}
	}
}

// ResourceUpdated tells the clients that subscribed to uri that its content has
// changed. It does nothing on nil, which is the server of a handler that is called directly.
func (s *Server) ResourceUpdated(uri string) {
	if s == nil {
		return
	}
	for _, spelling := range spellings(uri) {
		s.listeners.publish(topic{uri: spelling})
	}
}

// Drain ends, for good, the notification streams of [Server.Handler] and its waits
// for clients, so that an [net/http.Server] can shut down: pass it to
// RegisterOnShutdown. Calls carry on.
func (s *Server) Drain() { s.drainOnce.Do(func() { close(s.draining) }) }
