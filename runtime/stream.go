package runtime

import (
	"context"
	"errors"
	"fmt"
	"io"
	goruntime "runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxIdleWorkers is how many goroutines, with their grown stacks, wait for slower calls.
	maxIdleWorkers = 64
	// cancelPatience is how long handlers get to return once the grace period is over.
	cancelPatience = time.Second
)

// ServeStdio serves one client on standard input and output, as [Server.Serve]
// does. It takes both for good: from then on the program and its child
// processes read an empty stdin, and what they print to stdout goes to stderr.
func (s *Server) ServeStdio(ctx context.Context) error {
	in, out, err := takeStdio()
	if err != nil {
		return fmt.Errorf("taking stdin and stdout for the protocol: %w", err)
	}
	return s.Serve(ctx, in, out)
}

// Serve serves one client that sends a JSON-RPC message on each line of r. It
// returns at the end of r or of ctx, once the calls in flight have finished or
// the grace period is over. It closes neither r nor w, and a read or a write
// that is blocked when it returns stays so until the caller closes them.
func (s *Server) Serve(ctx context.Context, r io.Reader, w io.Writer) error {
	base, cancelCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelCalls()
	c := &stream{
		in:      newLineReader(r, s.opts.MaxRequestBytes),
		work:    make(chan *Request),
		stopped: make(chan struct{}),
	}
	c.origin = origin{server: s, base: base, link: c, profile: s.opts.Profile, session: newSession()}
	c.out.init(w, func() { c.stop(nil); cancelCalls() })

	go c.readLoop()
	select {
	case <-c.stopped:
	case <-ctx.Done():
		c.stop(nil)
	}
	finished := make(chan struct{})
	go func() {
		c.active.Wait()
		c.out.drain()
		close(finished)
	}()
	if !waitFor(finished, s.opts.GracePeriod) {
		cancelCalls()
		waitFor(finished, cancelPatience)
	}
	return errors.Join(c.readErr, c.out.close())
}

func waitFor(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

// stream is one client on a pair of byte streams.
type stream struct {
	origin
	in  *lineReader
	out output
	// forwarding belongs to the reading goroutine. It is set once change notices are being sent.
	forwarding bool

	work        chan *Request
	idleWorkers atomic.Int64
	// unstarted counts the requests that are with a goroutine which has yet to run.
	unstarted atomic.Int64

	// mu orders the start of new work against stop, after which active only falls.
	mu        sync.Mutex
	active    sync.WaitGroup
	isStopped bool
	stopped   chan struct{}
	readErr   error
}

func (c *stream) gone() <-chan struct{} { return c.stopped }

func (c *stream) send(message []byte) error {
	c.out.queue(message)
	return c.out.flush()
}

// flush leaves an error for Serve to report.
func (c *stream) flush() { _ = c.out.flush() }

// stop ends the reading of requests, and all waits on the client.
func (c *stream) stop(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.isStopped {
		c.isStopped, c.readErr = true, err
		close(c.stopped)
	}
}

// begin counts a piece of work that Serve must wait for, unless the stream has stopped.
func (c *stream) begin() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.isStopped {
		c.active.Add(1)
	}
	return !c.isStopped
}

// readLoop reads messages until the input ends. It runs none of the program's
// code and starts no write, so that nothing slow keeps it from the next message.
func (c *stream) readLoop() {
	for {
		line, err := c.in.next()
		if err != nil {
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrClosedPipe) {
				err = nil
			}
			c.stop(err)
			return
		}
		if !c.begin() {
			return
		}
		c.receive(line)
	}
}

// receive acts on one line, and ends the work that begin counted for it.
func (c *stream) receive(line line) {
	var r *Request
	switch raw := rawJSON(trimMessage(line.text)); {
	case line.tooLong:
		r = c.refuseLong(raw, line.tail)
	case raw.isArray():
		r = c.receiveBatch(raw)
	case len(raw) > 0:
		r = c.read(raw)
	}
	switch {
	case r == nil || !r.admit():
		c.active.Done()
	case r.isImmediate():
		c.reply(r)
		c.active.Go(c.flush)
		c.startForwarding()
		c.active.Done()
	default:
		c.handOff(r)
	}
}

func (c *stream) refuseLong(head, tail []byte) *Request {
	r := c.read(head)
	if r.id == nil {
		r.id = trailingID(tail)
	}
	r.refusal = requestTooLarge(c.server.opts.MaxRequestBytes)
	return r
}

// receiveBatch starts a batch, or returns the refusal of it.
func (c *stream) receiveBatch(raw rawJSON) *Request {
	requests, refusal := c.readBatch(raw)
	if refusal != nil {
		return c.refused(nil, refusal)
	}
	answer := func() {
		c.out.queue(c.server.answerBatch(requests), requests...)
	}
	if !slices.ContainsFunc(requests, func(r *Request) bool { return !r.isImmediate() }) {
		// These hold no place in flight, so nothing else would limit their goroutines.
		answer()
		c.active.Go(c.flush)
		return nil
	}
	c.active.Go(func() {
		answer()
		c.flush()
	})
	return nil
}

// startForwarding sends change notices once initialize has been answered.
func (c *stream) startForwarding() {
	if c.forwarding || c.session.revision() == revisionUnknown {
		return
	}
	c.forwarding = true
	remove := c.server.listeners.add(c.session.listener)
	c.active.Go(func() {
		defer remove()
		c.forward(c.base, c.session.listener, nil, c.send)
	})
}

// reply answers r, and queues the reply.
func (c *stream) reply(r *Request) {
	r.respond(func(reply []byte, failure *ProtocolError) {
		c.out.queue(reply, r)
		if r.method == methodListen && failure == nil && reply != nil {
			// With no stream of its own to close, this is how the protocol ends a subscription.
			c.out.queue(cancellation(r.id))
		}
	})
}

func (c *stream) handOff(r *Request) {
	c.unstarted.Add(1)
	select {
	case c.work <- r:
	default:
		go c.workLoop(r)
	}
}

func (c *stream) workLoop(r *Request) {
	for r != nil {
		c.replyAndFlush(r)
		r = c.nextWork()
	}
}

func (c *stream) replyAndFlush(r *Request) {
	defer c.active.Done()
	defer c.flush()
	c.unstarted.Add(-1)
	c.reply(r)
	if c.unstarted.Load() > 0 {
		// Calls that are ready to run get one turn, so that their replies may share this write.
		goruntime.Gosched()
	}
}

func (c *stream) nextWork() *Request {
	if take(&c.idleWorkers, maxIdleWorkers) == nil {
		return nil
	}
	defer c.idleWorkers.Add(-1)
	select {
	case r := <-c.work:
		return r
	case <-c.stopped:
		return nil
	}
}
