package runtime

import (
	"sync"
	"sync/atomic"
	"time"
)

// reliefInterval is how often a reader that does work of its own is checked on.
const reliefInterval = time.Millisecond

// relief lets a stream's reader do work that is nearly always short. If the same
// work is still going on at two checks in a row, another goroutine takes over
// the reading. Checks stop while there is no such work.
type relief struct {
	takeOver func()
	// turn is odd while the reader is at work.
	turn     atomic.Uint64
	watching atomic.Bool

	mu      sync.Mutex
	timer   *time.Timer
	seen    uint64
	stopped bool
}

func (r *relief) begin() (turn uint64) {
	turn = r.turn.Add(1)
	if !r.watching.Load() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.schedule()
	}
	return turn
}

// end reports whether the goroutine that began turn is still the reader.
func (r *relief) end(turn uint64) bool { return r.turn.CompareAndSwap(turn, turn+1) }

func (r *relief) schedule() {
	r.watching.Store(true)
	switch {
	case r.stopped:
	case r.timer == nil:
		r.timer = time.AfterFunc(reliefInterval, r.check)
	default:
		r.timer.Reset(reliefInterval)
	}
}

func (r *relief) check() {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Cleared before turn is read, so that either this check sees new work or that work schedules one.
	r.watching.Store(false)
	switch turn := r.turn.Load(); {
	case turn != r.seen:
		r.seen = turn
		r.schedule()
	case turn%2 == 1 && r.end(turn):
		go r.takeOver()
	}
}

func (r *relief) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopped = true
	if r.timer != nil {
		r.timer.Stop()
	}
}
