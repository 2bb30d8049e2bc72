package dev

import (
	"bytes"
	"context"
	"io"
	"time"

	"github.com/mcpgen/mcpgen/internal/command/process"
)

// abandonable is a writer whose callers stop waiting when abandon is closed. A write to a
// pipe that the host does not read would block for good, with the lock that shutting down needs.
type abandonable struct {
	io.Writer
	abandon <-chan struct{}
}

// abandonAfter returns a channel that is closed soon after ctx ends. The delay lets a
// host that is still reading get the replies to the calls that shutting down cuts short.
func abandonAfter(ctx context.Context) <-chan struct{} {
	abandon := make(chan struct{})
	context.AfterFunc(ctx, func() { time.AfterFunc(2*process.ExitGrace, func() { close(abandon) }) })
	return abandon
}

func (w abandonable) Write(data []byte) (int, error) {
	select {
	case <-w.abandon:
		return 0, io.ErrClosedPipe // An earlier write may still be running.
	default:
	}
	data = bytes.Clone(data) // The caller may reuse it as soon as Write returns.
	done := make(chan error, 1)
	go func() {
		_, err := w.Writer.Write(data)
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil {
			return 0, err
		}
		return len(data), nil
	case <-w.abandon:
		return 0, io.ErrClosedPipe
	}
}
