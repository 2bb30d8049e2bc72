package runtime

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/lines"
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
	"github.com/mcpgen/mcpgen/runtime/internal/stdio"
)

// ServeStdio serves one client on standard input and output, as [Server.Serve]
// does. It takes both permanently: from then on the program and its child
// processes read an empty stdin, and what they print to stdout goes to stderr.
func (s *Server) ServeStdio(ctx context.Context) error {
	in, out, err := stdio.Take()
	if err != nil {
		return fmt.Errorf("taking stdin and stdout for the protocol: %w", err)
	}
	return s.Serve(ctx, in, out)
}

// Serve serves one client that sends a JSON-RPC message on each line of r. It
// returns at the end of r or of ctx, once the calls in flight have finished or
// the grace period is over. It closes neither r nor w, so a read or a write that
// is blocked when it returns stays blocked until the caller closes them.
func (s *Server) Serve(ctx context.Context, r io.Reader, w io.Writer) error {
	base, cancelCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelCalls()
	c := &stream{in: lines.NewReader(r, s.opts.MaxRequestBytes)}
	c.calls = newCallQueue(c.runCall, c.flush)
	defer c.calls.close()
	c.stopped = make(chan struct{})
	c.out = lines.NewWriter(w, func() { c.stop(nil); cancelCalls() })
	c.origin = origin{server: s, transport: &c.lineTransport, base: base, profile: s.opts.Profile, session: newSession()}

	go c.readLoop()
	select {
	case <-c.stopped:
	case <-ctx.Done():
		c.stop(nil)
	}
	finished := make(chan struct{})
	go func() {
		c.active.Wait()
		c.out.Drain()
		close(finished)
	}()
	if !waitFor(finished, s.opts.GracePeriod) {
		cancelCalls()
		waitFor(finished, cancelTimeout)
	}
	return errors.Join(c.readErr, c.out.Close())
}

// lineTransport is the transport of a stream's requests.
type lineTransport struct {
	withoutHTTP
	out *lines.Writer
	// stopped is closed when the stream reads no more requests.
	stopped chan struct{}
}

func (t *lineTransport) gone() <-chan struct{} { return t.stopped }

func (t *lineTransport) send(message []byte) error {
	t.out.Queue(message, nil)
	return t.out.Flush()
}

// stream serves one client on a pair of byte streams.
type stream struct {
	origin
	lineTransport
	in *lines.Reader
	// forwarding is true once change notifications are being sent. Only the reading goroutine uses it.
	forwarding bool

	calls *callQueue

	// mu makes sure that no work is added to active after stop.
	mu        sync.Mutex
	active    sync.WaitGroup
	isStopped bool
	readErr   error
}

// flush ignores a write error, which Serve reports.
func (c *stream) flush() { _ = c.out.Flush() }

// stop ends the reading of requests, and every wait for the client.
func (c *stream) stop(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.isStopped {
		c.isStopped, c.readErr = true, err
		close(c.stopped)
	}
}

// begin adds one to active, unless the stream has stopped.
func (c *stream) begin() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.isStopped {
		c.active.Add(1)
	}
	return !c.isStopped
}

// readLoop reads messages until the input ends. It runs none of the program's
// code and leaves writing to other goroutines, so that it is always ready for the next message.
func (c *stream) readLoop() {
	for {
		line, err := c.in.Next()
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

// receive acts on one line. It, or the worker that it starts, undoes begin.
func (c *stream) receive(line lines.Line) {
	var op *operation
	switch raw := trimMessage(line.Text); {
	case line.TooLong:
		op = c.refuseLong(raw, line.Tail)
	case raw.IsArray():
		op = c.receiveBatch(raw)
	case len(raw) > 0:
		op = readOperation(&c.origin, raw)
	}
	switch {
	case op == nil || !op.admit():
		c.active.Done()
	case op.isImmediate():
		c.reply(op)
		c.active.Go(c.flush)
		c.startForwarding()
		c.active.Done()
	default:
		c.calls.add(op)
	}
}

// refuseLong refuses a line that is too long, with its id if that is in the head or the tail.
func (c *stream) refuseLong(head, tail []byte) *operation {
	op := readOperation(&c.origin, head)
	if op.request.id == nil {
		op.request.id = trailingID(tail)
	}
	op.refusal = requestTooLarge(c.server.opts.MaxRequestBytes)
	return op
}

// receiveBatch starts a batch and returns nil, or returns an operation that refuses it.
func (c *stream) receiveBatch(raw rawjson.Value) *operation {
	b, refusal := readBatch(&c.origin, raw)
	if refusal != nil {
		op := newOperation(&c.origin)
		op.refusal = refusal
		return op
	}
	respond := func() { c.out.Queue(b.respond(c.server.opts.MaxReplyBytes), b.release) }
	if b.isImmediate() {
		// Such requests do not count against MaxInFlight, so nothing would limit their goroutines.
		respond()
		c.active.Go(c.flush)
		return nil
	}
	c.active.Go(func() {
		respond()
		c.flush()
	})
	return nil
}

// startForwarding starts to send change notifications, once initialize has been answered.
func (c *stream) startForwarding() {
	if c.forwarding || c.session.revision() == protocol.Unknown {
		return
	}
	c.forwarding = true
	remove := c.server.changes.Add(c.session.subscriber)
	c.active.Go(func() {
		defer remove()
		_ = forwardChanges(c.base, &c.origin, c.session.subscriber, nil, c.send) // Serve reports a failed write.
	})
}

// reply runs a request and queues its reply.
func (c *stream) reply(op *operation) {
	op.respond(func(reply []byte, failure *ProtocolError) {
		// The request keeps its place while it waits for the queue, which limits the
		// replies that wait. It is released before the client can see the reply and reuse the id.
		c.out.Queue(reply, op.release)
		if op.request.method.class == classStream && failure == nil && reply != nil {
			// On stdio there is no response stream to close, so the protocol ends a subscription this way.
			c.out.Queue(cancelledNotification(op.request.id), nil)
		}
	})
}

// runCall is what a worker does with a request. It undoes begin.
func (c *stream) runCall(op *operation) {
	defer c.active.Done()
	c.reply(op)
}
