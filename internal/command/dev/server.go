package dev

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os/exec"
	"time"

	"github.com/mcpgen/mcpgen/internal/command/jsonrpc"
	"github.com/mcpgen/mcpgen/internal/command/process"
	"github.com/mcpgen/mcpgen/runtime"
)

// startTimeout is how long a new process has to answer its first message.
const startTimeout = 30 * time.Second

// server is one running version of the user's server. The proxy's lock guards its fields.
type server struct {
	stdin  io.Writer
	stdout io.Closer
	lines  *bufio.Reader
	stop   func(grace time.Duration) error
	done   chan struct{} // closed once the process has exited and all its output is handled

	written chan struct{}           // closed once all that was sent has been written
	calls   map[jsonrpc.ID]hostCall // the host's requests that it has not answered
	// unfinished holds what only this process can continue: the IDs of its
	// tasks, and the requestState of calls that wait for input.
	unfinished map[string]bool
	stopping   bool
}

// hostCall is a request from the host.
type hostCall struct{ method, taskID string }

func newServer(stdin io.Writer, stdout io.ReadCloser, stop func(time.Duration) error) *server {
	s := &server{
		stdin: stdin, stdout: stdout, lines: bufio.NewReader(stdout), stop: stop,
		done: make(chan struct{}), written: make(chan struct{}),
		calls: map[jsonrpc.ID]hostCall{}, unfinished: map[string]bool{},
	}
	close(s.written)
	return s
}

// startProgram starts a program, and returns once it has shown that it serves.
func startProgram(ctx context.Context, opts Options, path string, log *log.Logger) (*server, error) {
	cmd := exec.Command(path, opts.Args...)
	cmd.Dir, cmd.Stderr = opts.Dir, opts.Stderr
	running, err := process.Start(cmd)
	if err != nil {
		return nil, err
	}
	s := newServer(running.Stdin, running.Stdout, running.Stop)

	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("no answer on stdout in %s", startTimeout))
	defer cancel()
	keep := context.AfterFunc(ctx, func() { _ = s.stop(0) })
	// A ping may come before initialize. An error reply is as good as a result.
	s.send([]byte(`{"jsonrpc":"2.0","id":"` + idPrefix + `start","method":"ping"}`))
	_, err = s.next(log)
	if keep() && err == nil {
		return s, nil
	}
	exit := s.stop(process.ExitGrace)
	s.stdout.Close()
	reason := errors.Join(context.Cause(ctx), exit)
	if reason == nil {
		reason = errors.New("it exited without serving stdio")
	}
	return nil, fmt.Errorf("the server did not start: %w", reason)
}

// startEmpty starts a server with no tools, which keeps the host connected while there is no other.
func startEmpty() *server {
	serverIn, stdin := io.Pipe()
	stdout, serverOut := io.Pipe()
	go func() {
		empty, _ := runtime.NewServer(runtime.Options{Name: "mcpgen dev", Version: "0"}) // These options are valid.
		_ = empty.Serve(context.Background(), serverIn, serverOut)                       // It ends with its input.
		serverOut.Close()
	}()
	return newServer(stdin, stdout, func(time.Duration) error { return stdin.Close() })
}

// send writes a line after those sent before it. It does not wait, because the
// server may itself be waiting for the proxy to read its output.
func (s *server) send(line []byte) {
	previous, written := s.written, make(chan struct{})
	s.written = written
	go func() {
		<-previous
		_, _ = fmt.Fprintf(s.stdin, "%s\n", line) // If the server has exited, the end of its output reports that.
		close(written)
	}()
}

// finish stops the server once it has been given all that was sent. It does not wait.
func (s *server) finish(grace time.Duration) {
	if s.stopping {
		return
	}
	s.stopping = true
	written := s.written
	go func() {
		select {
		case <-written:
		case <-time.After(grace):
		}
		_ = s.stop(grace)
	}()
}

// next returns the server's next message. Other output would break the host's connection, so it is logged.
func (s *server) next(log *log.Logger) ([]byte, error) {
	for {
		line, err := readLine(s.lines)
		if err != nil || bytes.Contains(line, []byte(`"jsonrpc"`)) {
			return line, err
		}
		log.Printf("the server printed %.200q; a stdio server may print only JSON-RPC to stdout", line)
	}
}

// readLine returns the next line that is not blank.
func readLine(lines *bufio.Reader) ([]byte, error) {
	for {
		line, err := lines.ReadBytes('\n')
		line = bytes.TrimSpace(line)
		if len(line) > 0 {
			return line, nil
		}
		if err != nil {
			return nil, err
		}
	}
}
