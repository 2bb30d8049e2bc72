package clients

import (
	"os/exec"
	"regexp"
	"testing"
)

// Process is a server that a test started.
type Process struct {
	// Address is the host and port on which it listens.
	Address string
	exited  chan struct{}
	err     error
	log     recording
}

var listening = regexp.MustCompile(`http://(127\.0\.0\.1:\d+)/`)

// StartHTTP starts a program that has the runtime's flags on a free loopback
// port, and waits until it listens. cmd must have been made with the test's context.
func StartHTTP(t *testing.T, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{exited: make(chan struct{})}
	address := make(chan string, 1)
	cmd.Args = append(cmd.Args, "--http", "127.0.0.1:0")
	found := false
	cmd.Stderr = writerFunc(func(data []byte) (int, error) {
		n, err := p.log.Write(data)
		if match := listening.FindStringSubmatch(p.Log()); !found && match != nil {
			found = true
			address <- match[1]
		}
		return n, err
	})
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		p.err = cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() { <-p.exited })
	select {
	case p.Address = <-address:
	case <-p.exited:
		t.Fatalf("%s: %v\n%s", cmd, p.err, p.Log())
	}
	return p
}

// Wait waits for the server to exit.
func (p *Process) Wait() error {
	<-p.exited
	return p.err
}

// Log returns what the server has written to stderr.
func (p *Process) Log() string {
	p.log.mu.Lock()
	defer p.log.mu.Unlock()
	return string(p.log.data)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
