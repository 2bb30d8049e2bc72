package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/mcpgen/mcpgen/internal/command/jsonrpc"
	"github.com/mcpgen/mcpgen/internal/command/process"
	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/text"
)

// tailBytes is how much of a server's stderr an error shows. A panic's message and stack usually fit.
const tailBytes = 8 << 10

var errServerGone = errors.New("the server exited or closed its stdout")

func (s Spec) readCommand(ctx context.Context) (*contract.Contract, error) {
	return s.readServer(ctx, s.ConnectCommand)
}

// ConnectCommand starts s.Command, and connects to it over stdio.
func (s Spec) ConnectCommand(ctx context.Context) (*Session, error) {
	session, err := s.startCommand()
	if err != nil || session.discover(ctx) {
		return session, err
	}
	err = session.initialize(ctx)
	// Some older servers exit when their first message is not initialize.
	if err != nil && !session.answered && session.ctx.Err() != nil && ctx.Err() == nil {
		session.Close()
		session, err = s.startCommand()
		if err != nil {
			return nil, err
		}
		err = session.initialize(ctx)
	}
	if err != nil {
		return nil, session.Fail(err)
	}
	return session, nil
}

func (s Spec) startCommand() (*Session, error) {
	conn := &stdioConn{name: filepath.Base(s.Command[0])}
	cmd := exec.Command(s.Command[0], s.Command[1:]...)
	cmd.Dir, cmd.Stderr = s.Dir, &conn.stderr
	if s.Stderr != nil {
		cmd.Stderr = io.MultiWriter(&conn.stderr, s.Stderr)
	}
	server, err := process.Start(cmd)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Command[0], err)
	}
	conn.server, conn.lines = server, bufio.NewScanner(server.Stdout)
	conn.lines.Buffer(nil, maxBytes)
	conn.stop = sync.OnceValue(func() error {
		defer server.Stdout.Close()
		return server.Stop(process.ExitGrace)
	})
	return s.newSession(conn, conn.explain), nil
}

// stdioConn is a connection to a server that mcpgen started.
type stdioConn struct {
	name   string
	server *process.Process
	lines  *bufio.Scanner
	stderr tail
	stop   func() error
}

func (c *stdioConn) Read(context.Context) (jsonrpc.Message, error) {
	for c.lines.Scan() {
		line := bytes.TrimSpace(c.lines.Bytes())
		if len(line) == 0 {
			continue
		}
		message, err := jsonrpc.DecodeMessage(line)
		if err != nil {
			return nil, fmt.Errorf("the server printed %.200q; a stdio server may print only JSON-RPC to stdout", line)
		}
		return message, nil
	}
	if errors.Is(c.lines.Err(), bufio.ErrTooLong) {
		return nil, errTooLarge
	}
	return nil, errServerGone
}

// Write returns when ctx ends, even if the server does not read its stdin.
// It ignores a broken pipe, because Read then gives the better error.
func (c *stdioConn) Write(ctx context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	written := make(chan struct{})
	go func() {
		_, _ = c.server.Stdin.Write(append(line, '\n'))
		close(written)
	}()
	select {
	case <-written:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (c *stdioConn) Close() error { return c.stop() }

// explain adds a stopped server's exit status and last stderr output to err.
func (c *stdioConn) explain(err error) error {
	if exit := c.stop(); exit != nil {
		err = fmt.Errorf("%w (%w)", err, exit)
	}
	if printed := strings.TrimSpace(string(c.stderr)); printed != "" {
		err = fmt.Errorf("%w\nits stderr ends with:\n%s", err, text.ForTerminal(printed))
	}
	return fmt.Errorf("%s: %w", c.name, err)
}

// tail keeps the last bytes written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-tailBytes):]
	return len(p), nil
}
