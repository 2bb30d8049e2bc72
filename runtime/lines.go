package runtime

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"
	"syscall"
)

const (
	readBufferBytes = 64 << 10
	// maxQueuedBytes is how much may wait for a slow client before its senders wait too.
	maxQueuedBytes = 256 << 10
)

// line is one line of input. Of one that is too long, only the two ends are kept.
type line struct {
	text, tail []byte
	tooLong    bool
}

type lineReader struct {
	r     *bufio.Reader
	limit int
}

func newLineReader(r io.Reader, limit int) *lineReader {
	return &lineReader{bufio.NewReaderSize(r, readBufferBytes), limit}
}

// next returns a line in memory of its own, so that a request may outlive its
// handler. The last line needs no line break.
func (lr *lineReader) next() (line, error) {
	const tailBytes = 2 * maxIDBytes
	var l line
	for {
		chunk, err := lr.r.ReadSlice('\n')
		if l.tooLong {
			l.tail = append(l.tail[max(0, len(l.tail)-tailBytes):], chunk[max(0, len(chunk)-tailBytes):]...)
		} else if l.text = append(l.text, chunk...); len(l.text) > lr.limit && len(trimLineBreak(l.text)) > lr.limit {
			l.tail = bytes.Clone(l.text[max(0, len(l.text)-tailBytes):])
			l.text, l.tooLong = bytes.Clone(l.text[:min(lr.limit, readBufferBytes)]), true
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err == nil, errors.Is(err, io.EOF) && len(l.text) > 0:
			return l, nil
		default:
			return line{}, err
		}
	}
}

func trimLineBreak(text []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte("\r"))
}

// output writes lines for many goroutines. Whichever finds no write under way
// writes all that is queued, so replies that come together leave together.
type output struct {
	w      io.Writer
	failed func()

	mu            sync.Mutex
	changed       sync.Cond
	queued, spare []byte
	writing       bool
	err           error
}

const errOutputClosed constantError = "the server has stopped"

func (o *output) init(w io.Writer, failed func()) {
	o.w, o.failed, o.changed.L = w, failed, &o.mu
}

// queue adds a message, if it is not nil, and releases the requests that it
// answers: after any wait, so that the waiting is limited, and before the client
// can see it, so that the client may use their ids and places again.
func (o *output) queue(message []byte, answered ...*Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for message != nil && len(o.queued) > maxQueuedBytes && o.err == nil {
		o.writeOrWait()
	}
	releaseAll(answered)
	if message != nil && o.err == nil {
		o.queued = append(append(o.queued, message...), '\n')
	}
}

// flush writes what is queued, unless another goroutine is already doing so.
func (o *output) flush() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.writing {
		o.writeOrWait()
	}
	return o.err
}

// drain returns once all that is queued has been written.
func (o *output) drain() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for (o.writing || len(o.queued) > 0) && o.err == nil {
		o.writeOrWait()
	}
}

// writeOrWait is called with o.mu held, and lets go of it meanwhile.
func (o *output) writeOrWait() {
	if o.writing {
		o.changed.Wait()
		return
	}
	o.writing = true
	for len(o.queued) > 0 && o.err == nil {
		batch := o.queued
		o.queued, o.spare = o.spare[:0], nil
		o.changed.Broadcast()
		o.mu.Unlock()
		_, err := o.w.Write(batch)
		if err != nil {
			o.failed()
		}
		o.mu.Lock()
		if o.err == nil {
			o.err = err
		}
		if cap(batch) <= maxPooledBytes {
			o.spare = batch
		}
	}
	o.writing = false
	o.changed.Broadcast()
}

// close lets no more be written, and returns the error of a failed write. A
// client that has closed its end has only left.
func (o *output) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	err := o.err
	o.err = errOutputClosed
	o.changed.Broadcast()
	if errors.Is(err, io.ErrClosedPipe) || errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}
