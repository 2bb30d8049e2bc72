package runtime

import (
	"strings"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/httpheader"
)

// keepAlive sends comments on one response, so that a proxy does not close it
// while a call is quiet. Values are pooled, so that a short call allocates no timer.
type keepAlive struct {
	mu    sync.Mutex
	timer *time.Timer
	// target is nil once the keep-alive has been stopped.
	target *httpTransport
}

func (t *httpTransport) startKeepAlive() {
	s := t.endpoint.server
	if s.opts.KeepAlive < 0 {
		return
	}
	k, reused := s.keepAlives.Get().(*keepAlive)
	if !reused {
		k = new(keepAlive)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.target, t.keepAlive = t, k
	if reused {
		k.timer.Reset(s.opts.KeepAlive)
	} else {
		k.timer = time.AfterFunc(s.opts.KeepAlive, k.tick)
	}
}

// stopKeepAlive returns once no comment is being written, and none will be.
func (t *httpTransport) stopKeepAlive() {
	k := t.keepAlive
	if k == nil {
		return
	}
	k.mu.Lock()
	k.target, t.keepAlive = nil, nil
	// If the timer has just fired, its tick is still to come, and must not find another target.
	reusable := k.timer.Stop()
	k.mu.Unlock()
	if reusable {
		t.endpoint.server.keepAlives.Put(k)
	}
}

func (k *keepAlive) tick() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.target != nil {
		k.target.sendComment()
		k.timer.Reset(k.target.endpoint.server.opts.KeepAlive)
	}
}

// sendComment starts an event stream only for a client that names that type.
// One that accepts */*, such as curl or a script, probably expects JSON.
func (t *httpTransport) sendComment() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.streaming || strings.Contains(strings.ToLower(httpheader.Get(t.req.Header, "Accept")), eventStreamType) {
		_ = t.sendLocked(nil) // If the write fails, net/http cancels the request's context.
	}
}
