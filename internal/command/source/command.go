package source

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/contract"
)

const (
	// exitGrace is how long a server has to exit once its stdin is closed.
	exitGrace = time.Second
	// tailBytes is how much of a server's stderr an error shows.
	tailBytes = 2048
)

func (s Spec) readCommand(ctx context.Context) (*contract.Contract, error) {
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	c, answered, err := s.runServer(ctx, "")
	// Some older servers exit when their first message is not initialize.
	if err != nil && !answered && ctx.Err() == nil {
		c, _, err = s.runServer(ctx, handshakeRevision)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Command[0], err)
	}
	return c, nil
}

// runServer starts the command, reads its lists, and stops it and its child processes.
// answered is true if any request succeeded.
func (s Spec) runServer(ctx context.Context, revision string) (c *contract.Contract, answered bool, err error) {
	server, err := start(s.Dir, s.Command)
	if err != nil {
		return nil, false, err
	}
	// If the server never reads its stdin, a write blocks past the deadline until the server is stopped.
	defer context.AfterFunc(ctx, server.stop)()
	t := &tap{transport: &mcp.IOTransport{Reader: server.stdout, Writer: server.stdin, MaxLineLength: maxBytes}}
	c, err = s.readServer(ctx, t, revision)
	server.stop()
	answered, _ = t.state()
	if err != nil {
		return nil, answered, server.explain(err)
	}
	return c, answered, nil
}

// process is a running stdio server.
type process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *os.File
	stderr tail
	stop   func() // returns once the server and its child processes have exited
	killed bool
}

func start(dir string, command []string) (*process, error) {
	p := &process{cmd: exec.Command(command[0], command[1:]...)}
	// With StdoutPipe, Wait could close the pipe before the last reply is read.
	stdout, childStdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childStdout.Close()
	p.stdout = stdout
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = dir, childStdout, &p.stderr, exitGrace
	var killTree func()
	p.stdin, err = p.cmd.StdinPipe()
	if err == nil {
		killTree, err = startTree(p.cmd)
	}
	if err != nil {
		stdout.Close()
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		_ = p.cmd.Wait() // explain reads the outcome from ProcessState
		close(exited)
	}()
	p.stop = sync.OnceFunc(func() {
		p.stdin.Close()
		select {
		case <-exited:
		case <-time.After(exitGrace):
			p.killed = true
		}
		killTree()
		<-exited
		stdout.Close()
	})
	return p, nil
}

// explain adds a stopped server's exit status and last stderr output to err.
func (p *process) explain(err error) error {
	if state := p.cmd.ProcessState; !p.killed && state != nil && !state.Success() {
		err = fmt.Errorf("%w (%s)", err, state)
	}
	if strings.Contains(err.Error(), "invalid character") {
		err = fmt.Errorf("%w; a stdio server may print only JSON-RPC to stdout", err)
	}
	if text := bytes.TrimSpace(p.stderr); len(text) > 0 {
		err = fmt.Errorf("%w\nits stderr ends with:\n%s", err, bytes.ToValidUTF8(text, nil))
	}
	return err
}

// tail keeps the last bytes written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-tailBytes):]
	return len(p), nil
}
