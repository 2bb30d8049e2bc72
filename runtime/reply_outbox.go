package runtime

import (
	"sync"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

const errClientGone constantError = "the client is no longer listening"

// outbox sends the notifications and questions of one request. It keeps them
// whole, in order, and ahead of the reply.
type outbox struct {
	transport transport
	// cancelled is set once the client wants nothing more for this request.
	cancelled atomic.Bool

	mu          sync.Mutex
	closed      bool
	hasProgress bool
	progress    float64
}

// send sends a message, unless the request is over.
func (o *outbox) send(message []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.sendLocked(message)
}

func (o *outbox) sendLocked(message []byte) error {
	if o.closed || o.cancelled.Load() {
		return errClientGone
	}
	return o.transport.send(message)
}

// sendProgress sends a progress notification, if done is greater than in the last one.
func (o *outbox) sendProgress(done float64, message []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.hasProgress || done > o.progress {
		o.hasProgress, o.progress = true, done
		_ = o.sendLocked(message) // The handler learns of a lost client from its context.
	}
}

// withdraw tells the client that the server no longer waits for an answer, so
// that it can close its dialog. It does so even if the request was cancelled.
func (o *outbox) withdraw(questionID string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.closed {
		_ = o.transport.send(cancelledNotification(rawjson.Quote(questionID))) // Nothing depends on its arrival.
	}
}

// close is called before the reply is sent. Later messages are dropped.
func (o *outbox) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
}
