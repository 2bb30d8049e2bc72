package scripttool

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/runtime/declared/scripttool/internal/worker"
)

var errClosed = errors.New("the script workers have been closed")

// noWorker ends the warning that is logged when a script cannot have a worker.
const noWorker = "where a faulty one can end it, because a copy of this program did not start as a worker process; " +
	"if an init function needs a variable, a flag or a lock, move that work to main, " +
	"or skip it when " + worker.Variable + " is set"

// pool lends worker processes to calls, one call at a time each.
type pool struct {
	setup worker.Setup
	// opened is closed once the first worker is ready or has failed.
	opened chan struct{}
	// usable is true once any worker has been ready.
	usable atomic.Bool
	// opening is the goroutine that waits for the first worker, and tries others after retryPause.
	opening     sync.WaitGroup
	stopOpening context.CancelFunc
	retryPause  time.Duration
	// idleTimeout is how long a spare worker is kept. The last idle one is kept for good.
	idleTimeout time.Duration
	// slots has an element for each call that runs a script or is starting a worker.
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
	return &pool{
		setup: setup, opened: make(chan struct{}), retryPause: time.Minute, idleTimeout: time.Minute,
		slots: make(chan struct{}, size), all: map[*process]bool{},
	}
}

// open starts the first worker, which shows whether this program can have any. It does not
// wait, because one of the program's init functions may hang in the worker, on a lock for example.
func (p *pool) open(ctx context.Context) {
	ctx, p.stopOpening = context.WithCancel(context.WithoutCancel(ctx))
	first, err := p.start()
	p.opening.Go(func() {
		if err == nil {
			err = p.adopt(ctx, first)
		}
		if err != nil && !p.isClosed() {
			slog.WarnContext(ctx, "all scripts run inside the server, "+noWorker, "cause", err)
		}
		close(p.opened)
		if err != nil {
			p.retry(ctx)
		}
	})
}

// retry starts workers until one is ready, since the first may have failed only because the
// machine was busy. The pause doubles, because each attempt runs the program's init functions.
func (p *pool) retry(ctx context.Context) {
	for pause := p.retryPause; ; pause *= 2 {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		started, err := p.start()
		if err == nil {
			err = p.adopt(ctx, started)
		}
		if err == nil {
			slog.InfoContext(ctx, "a worker process has started, so scripts run in workers")
			return
		}
	}
}

// adopt waits for a worker that no call asked for. Once it is ready, calls use workers.
func (p *pool) adopt(ctx context.Context, started *process) error {
	if err := p.awaitReady(ctx, started); err != nil {
		return err
	}
	p.keep(started)
	p.usable.Store(true)
	return nil
}

func (p *pool) start() (*process, error) {
	started, err := startProcess()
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

func (p *pool) awaitReady(ctx context.Context, started *process) error {
	err := started.awaitReady(ctx, p.setup)
	if err != nil {
		p.discard(started)
	}
	return err
}

// take returns a worker, or nil if the script must run inside the server. The caller
// must release either. If too many scripts are running, it waits up to patience.
func (p *pool) take(ctx context.Context, patience time.Duration) (*process, error) {
	select {
	case <-p.opened:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if err := p.takeSlot(ctx, patience); err != nil {
		return nil, err
	}
	taken, err := p.find(ctx)
	if taken == nil && p.isClosed() {
		err = errClosed
	}
	if err != nil {
		<-p.slots
	}
	return taken, err
}

// find returns an idle worker or a new one. It returns nil if the program does not get as far as being one.
func (p *pool) find(ctx context.Context) (*process, error) {
	if !p.usable.Load() {
		return nil, nil
	}
	for idle := p.popIdle(); idle != nil; idle = p.popIdle() {
		if idle.isRunning() {
			return idle, nil
		}
		p.discard(idle)
	}
	started, err := p.start()
	if err != nil {
		return nil, err
	}
	err = p.awaitReady(ctx, started)
	if err == nil {
		return started, nil
	}
	// The first worker may hold a port or a lock that this one wanted. The next one may get it.
	if ctx.Err() == nil && !p.isClosed() {
		slog.WarnContext(ctx, "a script runs inside the server, "+noWorker, "cause", err)
	}
	return nil, context.Cause(ctx)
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

// release gives back what take returned. A worker that is not reusable has exited when release returns.
func (p *pool) release(used *process, reusable bool) {
	switch {
	case used == nil:
	case reusable:
		p.keep(used)
	default:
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

func (p *pool) isClosed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.closed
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
	p.stopOpening()
	p.opening.Wait()
	return nil
}
