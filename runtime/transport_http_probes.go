package runtime

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"
)

const (
	livenessPath  = "/healthz"
	readinessPath = "/readyz"
	// readyTimeout limits one check of Options.Ready and the task store.
	readyTimeout = 5 * time.Second
)

const errDraining constantError = "the server is stopping"

// serveProbe answers /healthz or /readyz. Anyone may ask, so the reply does not say why the server is not ready.
func (e *endpoint) serveProbe(w http.ResponseWriter, req *http.Request, draining bool) {
	w.Header().Set("Cache-Control", "no-store")
	switch {
	case req.Method != http.MethodGet && req.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "a probe uses GET; the MCP endpoint is at "+endpointPath, http.StatusMethodNotAllowed)
	case req.URL.Path == readinessPath && (draining || e.server.Ready(req.Context()) != nil):
		http.Error(w, "not ready", http.StatusServiceUnavailable)
	default:
		_, _ = io.WriteString(w, "ok\n") // A failed write means that the client is gone.
	}
}

// Ready is the check behind /readyz, for a program that mounts [Server.Handler]
// itself. It returns an error after [Server.Drain], if the task store cannot be
// read, if Options.Ready fails, or if those checks take more than five seconds.
func (s *Server) Ready(ctx context.Context) error {
	select {
	case <-s.draining:
		return errDraining
	default:
	}
	check := s.readiness.join(s)
	select {
	case <-check.done:
		return check.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// readiness lets concurrent probes share one check. Probes need no token, so
// otherwise anyone could use them to flood the program's database.
type readiness struct {
	mu sync.Mutex
	// current is the check in progress, or nil.
	current *readinessCheck
	// failing is true if the last check failed.
	failing bool
}

type readinessCheck struct {
	// done is closed once err is set.
	done chan struct{}
	err  error
}

// join returns the check in progress, after starting one if there is none.
func (rd *readiness) join(s *Server) *readinessCheck {
	rd.mu.Lock()
	defer rd.mu.Unlock()
	if rd.current == nil {
		rd.current = &readinessCheck{done: make(chan struct{})}
		go func() { rd.finish(s, checkDependencies(s)) }()
	}
	return rd.current
}

// finish ends the check in progress. Probes repeat every few seconds, so it logs only a change.
func (rd *readiness) finish(s *Server, err error) {
	rd.mu.Lock()
	defer rd.mu.Unlock()
	switch {
	case err != nil && !rd.failing:
		s.opts.Logger.Warn("not ready", "error", err)
	case err == nil && rd.failing:
		s.opts.Logger.Info("ready again")
	}
	rd.current.err = err
	close(rd.current.done)
	rd.current, rd.failing = nil, err != nil
}

// checkDependencies returns within readyTimeout, even if a check ignores its context.
func checkDependencies(s *Server) error {
	ctx, cancel := context.WithTimeout(context.Background(), readyTimeout)
	defer cancel()
	result := make(chan error, 1)
	go func() {
		defer func() {
			if value := recover(); value != nil {
				result <- fmt.Errorf("the readiness check panicked: %v", value)
			}
		}()
		err := s.checkTaskStore(ctx)
		if s.opts.Ready != nil {
			err = errors.Join(err, s.opts.Ready(ctx))
		}
		result <- err
	}()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return fmt.Errorf("the readiness check took longer than %s", readyTimeout)
	}
}
