package runtime

import "sync"

// maxIdleWorkers is how many goroutines wait for more calls, so that their grown stacks are reused.
const maxIdleWorkers = 64

// callQueue runs the calls of a stream concurrently. Switching goroutines costs
// about as much as a small call, so a worker runs one call after another. While
// it does, another worker is always on its way to the rest of the queue. So a
// call that blocks holds up nothing, and it is as if each had its own goroutine.
type callQueue struct {
	// run queues a call's reply, and flush writes the replies that are queued.
	run   func(*operation)
	flush func()

	mu sync.Mutex
	// first and last are the ends of a list that is linked by operation.next.
	first, last *operation
	// flushTurn is not a call. It takes a turn in the list behind the calls that
	// were waiting when a reply became ready, so that their replies share one write.
	flushTurn   operation
	flushQueued bool

	// waking is true from when a worker is started or woken until it looks at the list.
	waking      bool
	idleWorkers int
	hasWork     sync.Cond
	closed      bool
}

func newCallQueue(run func(*operation), flush func()) *callQueue {
	q := &callQueue{run: run, flush: flush}
	q.hasWork.L = &q.mu
	return q
}

func (q *callQueue) add(op *operation) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.push(op)
	q.wakeWorker()
}

// close makes the workers exit once they have nothing to do.
func (q *callQueue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.hasWork.Broadcast()
}

func (q *callQueue) work() {
	// This also writes the reply of a handler that ends the goroutine.
	defer q.flush()
	for op := q.next(nil); op != nil; op = q.next(op) {
		if op == &q.flushTurn {
			q.flush()
		} else {
			q.run(op)
		}
	}
}

// next waits for a worker's next turn. done is its last one, or nil for a new
// worker. It returns nil if the worker should exit.
func (q *callQueue) next(done *operation) *operation {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case done == nil:
		q.waking = false
	case done != &q.flushTurn && !q.flushQueued:
		q.flushQueued = true
		q.push(&q.flushTurn)
	}
	for q.first == nil {
		if q.closed || q.idleWorkers == maxIdleWorkers {
			return nil
		}
		q.idleWorkers++
		q.hasWork.Wait()
		q.idleWorkers--
		q.waking = false
	}
	op := q.first
	q.first, op.next = op.next, nil
	if q.first == nil {
		q.last = nil
	}
	if op == &q.flushTurn {
		q.flushQueued = false
	}
	q.wakeWorker()
	return op
}

// push must be called with q.mu held.
func (q *callQueue) push(op *operation) {
	if q.last == nil {
		q.first = op
	} else {
		q.last.next = op
	}
	q.last = op
}

// wakeWorker must be called with q.mu held.
func (q *callQueue) wakeWorker() {
	if q.first == nil || q.waking {
		return
	}
	q.waking = true
	if q.idleWorkers > 0 {
		q.hasWork.Signal()
	} else {
		go q.work()
	}
}
