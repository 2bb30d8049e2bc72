// Package listener runs an HTTP server that loses no request when it stops.
package listener

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxHeaderBytes = 64 << 10
	// idleConnectionTimeout is longer than that of the common proxies, so that they close first.
	idleConnectionTimeout = 2 * time.Minute
	// lingerTime is how long a stopping server still answers on the connections that it has.
	lingerTime = 500 * time.Millisecond
)

// Listen listens on a TCP address. It turns off Multipath TCP, which is Go's
// default, because stopAccepting cannot filter the handshakes of such a socket.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	var config net.ListenConfig
	config.SetMultipathTCP(false)
	return config.Listen(ctx, "tcp", address)
}

// Server serves a handler on one listener.
type Server struct {
	Handler     http.Handler
	Logger      *slog.Logger
	ReadTimeout time.Duration
	// Draining is closed by Serve when the server starts to stop.
	Draining chan struct{}
	// Calls is the parent context of all requests.
	Calls context.Context
	// CancelCalls cancels Calls. Serve calls it if requests are still running
	// after GracePeriod, and then waits up to CancelTimeout for them to return.
	CancelCalls                context.CancelFunc
	GracePeriod, CancelTimeout time.Duration
}

// Serve serves until ctx ends or the listener fails, and then stops gracefully.
func (s Server) Serve(ctx context.Context, listener net.Listener) error {
	var connections connections
	server := &http.Server{
		Handler:        s.Handler,
		BaseContext:    func(net.Listener) context.Context { return s.Calls },
		ReadTimeout:    s.ReadTimeout,
		IdleTimeout:    idleConnectionTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(s.Logger.Handler(), slog.LevelWarn),
		ConnState:      connections.track,
	}
	server.RegisterOnShutdown(connections.closeUnused)
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	var err error
	select {
	case err = <-served:
		close(s.Draining)
	case <-ctx.Done():
		close(s.Draining)
		stopAccepting(listener)
		_ = <-served //nolint:staticcheck // The error only says that the listener was closed.
	}
	// Shutdown drops a request that is still on its way, and a proxy does not retry
	// a POST. So wait for such requests first. Their replies close the connections.
	for deadline := time.Now().Add(lingerTime); connections.open.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(lingerTime / 50)
	}
	if !shutDown(server, s.GracePeriod) {
		s.CancelCalls()
		shutDown(server, s.CancelTimeout)
		_ = server.Close() // It can only fail to close the listener, which is closed already.
	}
	return err
}

// shutDown reports whether all requests finished within the limit.
func shutDown(server *http.Server, limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	_ = server.Shutdown(ctx) // Apart from the timeout, it can only fail to close the listener again.
	return ctx.Err() == nil
}

// connections tracks the connections of one listener.
type connections struct {
	open atomic.Int64
	// unused holds the connections on which no request has arrived yet.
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

// closeUnused keeps Shutdown from waiting five seconds for requests that it would not serve.
func (c *connections) closeUnused() {
	for key := range c.unused.Range {
		if conn, ok := key.(net.Conn); ok {
			_ = conn.Close()
		}
	}
}
