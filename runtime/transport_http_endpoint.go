package runtime

import (
	"context"
	"net"
	"net/http"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/listener"
)

const endpointPath = "/mcp"

// Handler returns the Streamable HTTP endpoint, which serves every revision at
// whatever path it is mounted. With a [Verifier], also mount it at
// /.well-known/oauth-protected-resource/, where it serves that metadata.
func (s *Server) Handler() http.Handler {
	s.noteHTTP()
	return &endpoint{server: s, draining: s.draining}
}

// ServeListener serves HTTP at /mcp, and the probes /healthz and /readyz, until ctx ends. It then
// closes the listener, and returns once the calls in flight have finished or the grace period is over.
// On Linux, a listener with Multipath TCP turned off loses no connection as it closes.
func (s *Server) ServeListener(ctx context.Context, l net.Listener) error {
	calls, cancelCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelCalls()
	s.noteHTTP()
	e := &endpoint{server: s, draining: make(chan struct{}), calls: calls, hasReadTimeout: true}
	return listener.Server{
		Handler: http.HandlerFunc(e.route), Logger: s.opts.Logger, ReadTimeout: s.opts.StallTimeout,
		Draining: e.draining, Calls: calls, CancelCalls: cancelCalls,
		GracePeriod: s.opts.GracePeriod, CancelTimeout: cancelTimeout,
	}.Serve(ctx, l)
}

// endpoint is a server on one listener, or under [Server.Handler]. Each endpoint stops independently.
type endpoint struct {
	server   *Server
	draining chan struct{}
	// calls, if not nil, is the parent context of the calls that outlive their connection.
	calls context.Context
	// hasReadTimeout is true if the http.Server itself drops a client that stalls while sending a request.
	hasReadTimeout bool
}

// route is the handler of ServeListener, which has no mux in front of it.
func (e *endpoint) route(w http.ResponseWriter, req *http.Request) {
	draining := false
	select {
	case <-e.draining:
		draining = true
		w.Header().Set("Connection", "close")
	default:
	}
	switch path := req.URL.Path; {
	case path == endpointPath || path == endpointPath+"/" || strings.HasPrefix(path, metadataPath):
		e.ServeHTTP(w, req)
	case path == livenessPath || path == readinessPath:
		e.serveProbe(w, req, draining)
	default:
		http.Error(w, "the MCP endpoint is at "+endpointPath, http.StatusNotFound)
	}
}

func (e *endpoint) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	x := &exchange{req: req}
	x.response = httpTransport{w: w, req: req, endpoint: e}
	x.origin = origin{server: e.server, transport: &x.response, base: req.Context(), profile: e.server.opts.Profile}
	if refusal := x.serve(); refusal != nil {
		op := newOperation(&x.origin)
		op.refusal = refusal
		op.respond(func(reply []byte, failure *ProtocolError) { x.finish(reply, failure, op.request.revision) })
	}
	x.response.close()
}
