package runtime

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

const errClientGone constantError = "the client is no longer listening"

const (
	// maxLateMessages limits the queue for a sender whose context has ended, and which therefore does not wait.
	maxLateMessages = 16
	// The first progressBurst reports of a call are all sent. After that, only
	// the latest one is sent, once in each progressInterval.
	progressBurst    = 32
	progressInterval = 100 * time.Millisecond
)

// outbox sends the notifications and questions of one request, in order and
// ahead of the reply. Another goroutine does the writing, so that a handler can
// stop waiting for a client that has stopped reading.
type outbox struct {
	transport transport
	// cancelled is set once the client wants nothing more for this request.
	cancelled atomic.Bool

	mu     sync.Mutex
	closed bool
	// queue is nil until the request sends something, which most never do.
	queue *sendQueue
}

type sendQueue struct {
	messages []outgoing
	// writing is true while a goroutine writes the messages, and writer waits for it.
	writing bool
	writer  sync.WaitGroup

	// reports counts the progress reports so far, and progress is the value of the last one.
	reports  int
	progress float64
	// heldReport is the latest report that waits for timer, or nil.
	heldReport []byte
	timer      *time.Timer
}

type outgoing struct {
	message []byte
	// evenIfCancelled sends the message although the client has cancelled the request.
	evenIfCancelled bool
	// written receives the result of the write.
	written chan error
}

// send queues a message, which it keeps, and waits until it is written or ctx ends.
func (o *outbox) send(ctx context.Context, message []byte) error {
	ended := ctx.Err() != nil
	o.mu.Lock()
	written := o.enqueue(outgoing{message: message}, ended)
	o.mu.Unlock()
	return awaitWrite(ctx, written)
}

func awaitWrite(ctx context.Context, written <-chan error) error {
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// sendProgress sends a progress report, if done is greater than in the last one.
func (o *outbox) sendProgress(ctx context.Context, done float64, message []byte) {
	if written := o.enqueueProgress(done, message); written != nil {
		_ = awaitWrite(ctx, written) // The handler learns of a lost client from its context.
	}
}

// enqueueProgress returns nil if the report is dropped or held back.
func (o *outbox) enqueueProgress(done float64, message []byte) <-chan error {
	o.mu.Lock()
	defer o.mu.Unlock()
	q := o.sendQueue()
	if o.closed || q.reports > 0 && done <= q.progress {
		return nil
	}
	q.reports, q.progress = q.reports+1, done
	if q.reports <= progressBurst {
		return o.enqueue(outgoing{message: message}, false)
	}
	if q.heldReport == nil {
		q.timer = time.AfterFunc(progressInterval, o.releaseReport)
	}
	q.heldReport = message
	return nil
}

// releaseReport sends the held report, or holds it longer if the client is behind.
func (o *outbox) releaseReport() {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch q := o.queue; {
	case o.closed:
	case len(q.messages) > 0:
		q.timer.Reset(progressInterval)
	default:
		o.enqueue(outgoing{message: q.heldReport}, false)
		q.heldReport = nil
	}
}

// withdraw tells the client that the server no longer waits for an answer, so that it can close its dialog.
func (o *outbox) withdraw(questionID string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.enqueue(outgoing{message: cancelledNotification(rawjson.Quote(questionID)), evenIfCancelled: true}, true)
}

// close writes what is still queued, and drops later messages. It is called before the reply is sent.
func (o *outbox) close() {
	o.mu.Lock()
	q := o.queue
	if q != nil && q.heldReport != nil {
		q.timer.Stop()
		o.enqueue(outgoing{message: q.heldReport}, false)
	}
	o.closed = true
	o.mu.Unlock()
	if q != nil {
		q.writer.Wait()
	}
}

// sendQueue must be called with o.mu held.
func (o *outbox) sendQueue() *sendQueue {
	if o.queue == nil {
		o.queue = new(sendQueue)
	}
	return o.queue
}

// enqueue must be called with o.mu held. late is true if the sender will not wait for the write.
func (o *outbox) enqueue(out outgoing, late bool) <-chan error {
	q := o.sendQueue()
	out.written = make(chan error, 1)
	if o.closed || late && len(q.messages) >= maxLateMessages {
		out.written <- errClientGone
		return out.written
	}
	q.messages = append(q.messages, out)
	if !q.writing {
		q.writing = true
		q.writer.Go(o.writeQueued)
	}
	return out.written
}

func (o *outbox) writeQueued() {
	for {
		out, ok := o.dequeue()
		switch {
		case !ok:
			return
		case o.cancelled.Load() && !out.evenIfCancelled:
			out.written <- errClientGone
		default:
			out.written <- o.transport.send(out.message)
		}
	}
}

func (o *outbox) dequeue() (out outgoing, ok bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	q := o.queue
	if len(q.messages) == 0 {
		q.writing = false
		return out, false
	}
	out = q.messages[0]
	q.messages = slices.Delete(q.messages, 0, 1)
	return out, true
}
