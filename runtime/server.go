package runtime

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime/internal/changes"
	"github.com/mcpgen/mcpgen/runtime/internal/httpheader"
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/ratelimit"
	"github.com/mcpgen/mcpgen/runtime/internal/sessiontable"
	"github.com/mcpgen/mcpgen/runtime/internal/signer"
)

// Server serves routers over any number of transports at once. Its methods are
// safe for concurrent use.
type Server struct {
	opts Options
	// info is the server's name and version, as the _meta of stateless results has them.
	info []byte
	// chain is the middleware around invoke.
	chain Handler

	catalog atomic.Pointer[catalog]
	// editing serializes changes to the catalog, and guards the two fields after it.
	editing                    sync.Mutex
	servesHTTP, warnedOfScopes bool

	// inFlight and streams count the requests of classCall and classStream.
	inFlight, streams atomic.Int64
	// calls and replies hold *Call and *reply values for reuse.
	calls, replies sync.Pool
	changes        changes.Hub
	signer         *signer.Signer
	// limiter is nil if there is no rate limit.
	limiter *ratelimit.Limiter

	sessions sessiontable.Table[*session]
	// uploads counts the bytes of the HTTP request bodies that are still arriving.
	uploads atomic.Int64
	date    httpheader.DateCache
	// keepAlives holds *keepAlive values for reuse.
	keepAlives sync.Pool

	readiness readiness
	draining  chan struct{}
	drainOnce sync.Once
}

// NewServer returns a server for the routers. A name that two of them share is
// an error, and so is a profile or a group that they do not have.
func NewServer(opts Options, routers ...Router) (*Server, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	if err := checkGroups(opts.Groups, routers); err != nil {
		return nil, err
	}
	opts.applyDefaults()
	s := &Server{
		opts: opts, info: serverInfo(&opts, protocol.Latest), chain: invoke,
		signer: signer.New(opts.SigningKey), draining: make(chan struct{}),
		// With a shared key, a deleted session would be adopted again unless its id were remembered.
		sessions: sessiontable.Table[*session]{
			Max: opts.MaxSessions, IdleTimeout: opts.SessionIdleTimeout, RememberEnded: len(opts.SigningKey) > 0,
		},
	}
	if opts.RateLimit > 0 {
		s.limiter = &ratelimit.Limiter{PerSecond: opts.RateLimit, Burst: opts.RateBurst, MaxCallers: opts.MaxSessions}
	}
	for _, wrap := range slices.Backward(opts.Middleware) {
		s.chain = wrap(s.chain)
	}
	first := emptyCatalog()
	if opts.Tasks != nil {
		first.tasks = newTaskTable(s, opts.Tasks)
	}
	s.catalog.Store(first)
	if err := s.Add(routers...); err != nil {
		return nil, err
	}
	// The store starts last, because a stored task fails if its tool is not there.
	if first.tasks != nil {
		if err := first.tasks.start(); err != nil {
			return nil, err
		}
	}
	return s, nil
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
	if err := next.prepareTasks(s); err != nil {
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
			s.changes.Publish(listTopic(kind))
		}
	}
}

// ResourceUpdated tells the clients that subscribed to uri that its content has
// changed. It does nothing on nil, which is what [Request.Server] returns in a
// handler that is called directly.
func (s *Server) ResourceUpdated(uri string) {
	if s == nil {
		return
	}
	for _, form := range uriForms(uri) {
		s.changes.Publish(changes.Topic{URI: form})
	}
}

// Drain permanently ends the notification streams of [Server.Handler], and its
// waits for answers from clients, so that a [net/http.Server] can shut down. Pass
// it to RegisterOnShutdown. Calls continue, and [Server.Ready] fails from then on.
func (s *Server) Drain() { s.drainOnce.Do(func() { close(s.draining) }) }
