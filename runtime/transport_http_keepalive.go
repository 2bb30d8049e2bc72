package runtime

import (
	"strings"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/httpheader"
)

// keepAlive sends comments on one response, so that a proxy does not close it
// while a call is quiet. Values are pooled, and their timer is left running from
// one call to the next, so that a short call neither allocates a timer nor sets one.
type keepAlive struct {
	interval time.Duration

	mu sync.Mutex
	// target is nil between calls.
	target *httpTransport
	// started is when the target's call began.
	started time.Time
	// ticking is true while a call of tick is to come.
	ticking bool
}

func (t *httpTransport) startKeepAlive() {
	s := t.endpoint.server
	if s.opts.KeepAlive < 0 {
		return
	}
	k, reused := s.keepAlives.Get().(*keepAlive)
	if !reused {
		k = &keepAlive{interval: s.opts.KeepAlive}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.target, k.started, t.keepAlive = t, time.Now(), k
	if !k.ticking {
		k.ticking = true
		time.AfterFunc(k.interval, k.tick)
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
	k.mu.Unlock()
	t.endpoint.server.keepAlives.Put(k)
}

func (k *keepAlive) tick() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.target == nil {
		k.ticking = false
		return
	}
	// The timer may have been set for an earlier call.
	wait := k.interval - time.Since(k.started)
	if wait <= 0 {
		k.target.sendComment()
		wait = k.interval
	}
	time.AfterFunc(wait, k.tick)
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
