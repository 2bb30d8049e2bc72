package runtime

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	endpointPath = "/mcp"

	maxHeaderBytes = 64 << 10
	// idleConnectionTimeout is longer than the common proxies' own, so that they close first.
	idleConnectionTimeout = 2 * time.Minute
	// lingerTime is how long a stopping server still answers on the connections that it has.
	lingerTime = 500 * time.Millisecond
)

// ServeListener serves HTTP at /mcp until ctx ends. It then closes the listener,
// and returns once the calls in flight have finished or the grace period is over.
// On Linux, a listener with Multipath TCP turned off loses no connection as it closes.
func (s *Server) ServeListener(ctx context.Context, listener net.Listener) error {
	base, cancelCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelCalls()
	s.noteHTTP()
	e := &endpoint{server: s, draining: make(chan struct{}), calls: base, hasReadTimeout: true}
	var connections connections
	server := &http.Server{
		Handler:        http.HandlerFunc(e.route),
		BaseContext:    func(net.Listener) context.Context { return base },
		ReadTimeout:    s.opts.StallTimeout,
		IdleTimeout:    idleConnectionTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(s.opts.Logger.Handler(), slog.LevelWarn),
		ConnState:      connections.track,
	}
	server.RegisterOnShutdown(connections.closeUnused)
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	var err error
	select {
	case err = <-served:
		close(e.draining)
	case <-ctx.Done():
		close(e.draining)
		stopAccepting(listener)
		_ = <-served //nolint:staticcheck // The error only says, in the listener's own way, that it was closed.
	}
	// Shutdown drops a request that is already on its way, and a proxy does not
	// send a POST twice. So first let such requests arrive, and their replies close the connections.
	for deadline := time.Now().Add(lingerTime); connections.open.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(lingerTime / 50)
	}
	if !shutDown(server, s.opts.GracePeriod) {
		cancelCalls()
		shutDown(server, cancelPatience)
		_ = server.Close() // Its error is that of the listener, which is closed already.
	}
	return err
}

// connections follows those of one listener.
type connections struct {
	open atomic.Int64
	// unused holds those that have yet to bring a request.
	unused sync.Map
}

func (c *connections) track(conn net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		c.open.Add(1)
		c.unused.Store(conn, nil)
	case http.StateClosed, http.StateHijacked:
		c.open.Add(-1)
		c.unused.Delete(conn)
	case http.StateActive:
		c.unused.Delete(conn)
	default:
	}
}

// closeUnused spares Shutdown five seconds of waiting for requests that it would not serve.
func (c *connections) closeUnused() {
	for key := range c.unused.Range {
		if conn, ok := key.(net.Conn); ok {
			_ = conn.Close()
		}
	}
}

func shutDown(server *http.Server, limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	_ = server.Shutdown(ctx) // Its other error is that of the listener, which is closed already.
	return ctx.Err() == nil
}

func (e *endpoint) route(w http.ResponseWriter, req *http.Request) {
	select {
	case <-e.draining:
		w.Header().Set("Connection", "close")
	default:
	}
	if path := req.URL.Path; path == endpointPath || path == endpointPath+"/" || strings.HasPrefix(path, metadataPath) {
		e.ServeHTTP(w, req)
		return
	}
	http.Error(w, "the MCP endpoint is at "+endpointPath, http.StatusNotFound)
}
