package lines

import (
	"errors"
	"io"
	"sync"
	"syscall"
)

const (
	// maxQueuedBytes is how much output may wait for a slow client before Queue blocks.
	maxQueuedBytes = 256 << 10
	// maxSpareBytes is the largest buffer that is kept for the next write.
	maxSpareBytes = 1 << 20
)

var errClosed = errors.New("the server has stopped")

// Writer writes lines for many goroutines. A goroutine that finds no write in
// progress writes everything that is queued, so lines that are ready at the
// same time share one system call.
type Writer struct {
	w       io.Writer
	onError func()

	mu            sync.Mutex
	changed       sync.Cond
	queued, spare []byte
	writing       bool
	err           error
}

// NewWriter returns a writer that calls onError if a write to w fails.
func NewWriter(w io.Writer, onError func()) *Writer {
	writer := &Writer{w: w, onError: onError}
	writer.changed.L = &writer.mu
	return writer
}

// Queue adds a line, unless it is nil, and blocks while the queue is full. If
// accepted is not nil, Queue calls it after that wait and before the client can
// see the line.
func (w *Writer) Queue(line []byte, accepted func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for line != nil && len(w.queued) > maxQueuedBytes && w.err == nil {
		w.writeOrWait()
	}
	if accepted != nil {
		accepted()
	}
	if line != nil && w.err == nil {
		w.queued = append(append(w.queued, line...), '\n')
	}
}

// Flush writes what is queued, unless another goroutine is already doing so.
func (w *Writer) Flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.writing {
		w.writeOrWait()
	}
	return w.err
}

// Drain returns once everything that is queued has been written.
func (w *Writer) Drain() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for (w.writing || len(w.queued) > 0) && w.err == nil {
		w.writeOrWait()
	}
}

// writeOrWait must be called with w.mu held. It releases the lock while it writes or waits.
func (w *Writer) writeOrWait() {
	if w.writing {
		w.changed.Wait()
		return
	}
	w.writing = true
	for len(w.queued) > 0 && w.err == nil {
		batch := w.queued
		w.queued, w.spare = w.spare[:0], nil
		w.changed.Broadcast()
		w.mu.Unlock()
		_, err := w.w.Write(batch)
		if err != nil {
			w.onError()
		}
		w.mu.Lock()
		if w.err == nil {
			w.err = err
		}
		if cap(batch) <= maxSpareBytes {
			w.spare = batch
		}
	}
	w.writing = false
	w.changed.Broadcast()
}

// Close stops all further output, and returns the error of a write that failed.
// A client that closed its end of the pipe is not an error.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	err := w.err
	w.err = errClosed
	w.changed.Broadcast()
	if errors.Is(err, io.ErrClosedPipe) || errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}
