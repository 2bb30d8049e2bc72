// Package process builds and runs the stdio servers that mcpgen talks to, and
// makes sure that stopping one also stops its child processes.
package process

import (
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// ExitGrace is how long a server usually gets to exit once its stdin is closed.
const ExitGrace = time.Second

// Process is a running program.
type Process struct {
	Stdin io.WriteCloser
	// Stdout can be read to its end even after the program has exited. The caller closes it.
	Stdout io.ReadCloser

	cmd    *exec.Cmd
	kill   func()
	exited chan struct{}
}

// Start starts cmd with pipes as its stdin and stdout. Signals from the
// terminal do not reach it, so the caller must handle them and call Stop.
func Start(cmd *exec.Cmd) (*Process, error) {
	// With StdoutPipe, Wait could close the pipe before the last reply is read.
	stdout, childStdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childStdout.Close()
	cmd.Stdout, cmd.WaitDelay = childStdout, ExitGrace
	p := &Process{Stdout: stdout, cmd: cmd, exited: make(chan struct{})}
	p.Stdin, err = cmd.StdinPipe()
	if err == nil {
		p.kill, err = startTree(cmd)
	}
	if err != nil {
		stdout.Close()
		return nil, err
	}
	p.kill = sync.OnceFunc(p.kill)
	go func() {
		_ = cmd.Wait() // Stop returns the outcome.
		p.kill()       // A child that is left would keep stdout open.
		close(p.exited)
	}()
	return p, nil
}

// Stop closes the program's stdin, and kills it if it is still running after
// grace. It returns once the program and its children have exited. The error is
// an *exec.ExitError if the program failed by itself, and nil otherwise.
func (p *Process) Stop(grace time.Duration) error {
	p.Stdin.Close()
	select {
	case <-p.exited:
	case <-time.After(grace):
		p.kill()
		<-p.exited
		return nil
	}
	if state := p.cmd.ProcessState; state != nil && !state.Success() {
		return &exec.ExitError{ProcessState: state}
	}
	return nil
}
