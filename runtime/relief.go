package runtime

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// quickCall is the longest call that a stream's reader runs itself. Waking
	// another goroutine would cost more than most such calls do.
	quickCall = 100 * time.Microsecond
	// reliefInterval is how often a reader that does work of its own is checked on.
	reliefInterval = time.Millisecond
	// stallPenalty is how many quick calls it takes to be trusted again after holding up a reader.
	stallPenalty = 256
)

// pace remembers whether a tool has been quick. It is only a guess, so updates may race.
type pace struct {
	// credit is positive for a tool that the reader may run.
	credit atomic.Int32
}

func (p *pace) isQuick() bool { return p != nil && p.credit.Load() > 0 }

func (p *pace) record(took time.Duration) {
	switch {
	case p == nil:
	case took > quickCall:
		p.credit.CompareAndSwap(1, 0)
	case !p.isQuick():
		credit := p.credit.Load()
		p.credit.CompareAndSwap(credit, min(credit+1, 1))
	}
}

// pace returns the record of requests like r, or nil if they always get a goroutine.
func (r *Request) pace() *pace {
	switch r.method {
	case methodCallTool:
		if e := r.server.catalog.Load().byName[KindTool][string(r.name.text())]; e != nil {
			return &e.pace
		}
	case methodListTools:
		return &r.server.listPace
	default:
	}
	return nil
}

// relief lets a stream's reader do work that is nearly always short. If the same
// work is still going on at two checks in a row, another goroutine takes over
// the reading. Checks stop while there is no such work.
type relief struct {
	takeOver func()
	// turn is odd while the reader is at work.
	turn     atomic.Uint64
	watching atomic.Bool
	// blame is the pace of the call that the reader is running, if any.
	blame atomic.Pointer[pace]

	mu      sync.Mutex
	timer   *time.Timer
	seen    uint64
	stopped bool
}

func (r *relief) begin(blame *pace) (turn uint64) {
	r.blame.Store(blame)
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
		if blame := r.blame.Load(); blame != nil {
			blame.credit.Store(-stallPenalty)
		}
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
