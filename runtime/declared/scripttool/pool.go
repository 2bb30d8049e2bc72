package scripttool

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/declared/scripttool/internal/worker"
)

var errClosed = errors.New("the script workers have been closed")

// pool lends worker processes to calls, one call at a time each.
type pool struct {
	setup worker.Setup
	// inherit is the least that lets a worker start. Only open sets it.
	inherit inheritance
	// idleTimeout is how long a spare worker is kept. The last idle one is kept for good.
	idleTimeout time.Duration
	// slots has an element for each call that holds a worker or is starting one.
	slots chan struct{}

	mu     sync.Mutex
	all    map[*process]bool
	idle   []idleWorker // the most recently used is last
	closed bool
}

type idleWorker struct {
	*process
	expiry *time.Timer
}

func newPool(setup worker.Setup, size int) *pool {
	return &pool{setup: setup, idleTimeout: time.Minute, slots: make(chan struct{}, size), all: map[*process]bool{}}
}

// open starts the first worker, so that a program that cannot have any fails when it starts.
func (p *pool) open(ctx context.Context) error {
	first, err := p.start(ctx)
	// Some of the program's packages are initialized before the worker
	// takes over, and one may insist on a variable or a flag.
	var cause error
	for errors.Is(err, errExitedEarly) && p.inherit < inheritAll {
		p.inherit, cause = p.inherit+1, err
		first, err = p.start(ctx)
	}
	if err != nil {
		return err
	}
	if cause != nil {
		given := "environment, except for what looks like a secret"
		if p.inherit == inheritAll {
			given = "environment and arguments, secrets included"
		}
		slog.WarnContext(ctx, "script workers get this program's "+given+", because a package cannot be "+
			"initialized with less; to avoid that, read them in main", "cause", cause)
	}
	p.keep(first)
	return nil
}

func (p *pool) start(ctx context.Context) (*process, error) {
	started, err := startProcess(ctx, p.setup, p.inherit)
	if err != nil {
		return nil, fmt.Errorf("cannot start a worker process for scripts: %w", err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		started.end()
		return nil, errClosed
	}
	p.all[started] = true
	return started, nil
}

// take returns a worker, which the caller must release. If all are busy, it waits up to patience.
func (p *pool) take(ctx context.Context, patience time.Duration) (*process, error) {
	if err := p.takeSlot(ctx, patience); err != nil {
		return nil, err
	}
	for idle := p.popIdle(); idle != nil; idle = p.popIdle() {
		if idle.isRunning() {
			return idle, nil
		}
		p.discard(idle)
	}
	started, err := p.start(ctx)
	if err != nil {
		<-p.slots
	}
	if errors.Is(err, errExitedEarly) {
		// The error quotes what the program printed, such as a database's URL, which is not for the model.
		slog.ErrorContext(ctx, "a script did not run", "error", err)
		return nil, errors.New("the script did not run, because its worker process could not start; see the server's log")
	}
	return started, err
}

func (p *pool) takeSlot(ctx context.Context, patience time.Duration) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// A free slot must win even if patience has run out by the time of the next select.
	select {
	case p.slots <- struct{}{}:
		return nil
	default:
	}
	select {
	case p.slots <- struct{}{}:
		return nil
	case <-time.After(patience):
		return fmt.Errorf("the script did not run, because the limit of %d scripts at once was reached for %v; try again",
			cap(p.slots), patience)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (p *pool) popIdle() *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	last := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	last.expiry.Stop()
	return last.process
}

// release gives a worker back. One that is not reusable has exited when release returns.
func (p *pool) release(used *process, reusable bool) {
	if reusable {
		p.keep(used)
	} else {
		p.discard(used)
	}
	<-p.slots
}

func (p *pool) keep(free *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.idle = append(p.idle, idleWorker{free, time.AfterFunc(p.idleTimeout, func() { p.expire(free) })})
	}
}

func (p *pool) expire(old *process) {
	p.mu.Lock()
	i := slices.IndexFunc(p.idle, func(w idleWorker) bool { return w.process == old })
	spare := i >= 0 && len(p.idle) > 1
	if spare {
		p.idle = slices.Delete(p.idle, i, i+1)
	}
	p.mu.Unlock()
	if spare {
		p.discard(old)
	}
}

func (p *pool) discard(used *process) {
	used.end()
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.all, used)
}

// Close ends every worker, busy or not.
func (p *pool) Close() error {
	p.mu.Lock()
	all := slices.Collect(maps.Keys(p.all))
	for _, idle := range p.idle {
		idle.expiry.Stop()
	}
	p.closed, p.idle = true, nil
	p.mu.Unlock()
	for _, running := range all {
		p.discard(running)
	}
	return nil
}
