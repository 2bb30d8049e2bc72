package scripttool

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/mcpgen/mcpgen/runtime/declared/scripttool/internal/worker"
)

// startTimeout is how long the program's packages may take to initialize in a worker.
// A call may wait this long, so it is well under the minute that hosts commonly allow one.
var startTimeout = 10 * time.Second

// process is the server's handle on one worker.
type process struct {
	cmd    *exec.Cmd
	stdout *bufio.Reader
	in     *gob.Encoder
	out    *gob.Decoder
	stderr headWriter // may be read once exited is closed
	exited chan struct{}
}

// startProcess starts a worker. It can take a job once awaitReady has returned.
func startProcess() (*process, error) {
	cmd, err := workerCommand()
	if err != nil {
		return nil, err
	}
	p := &process{cmd: cmd, exited: make(chan struct{})}
	// WaitDelay covers a child of the worker that keeps its stderr open.
	cmd.Stderr, cmd.WaitDelay = &p.stderr, time.Second
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // whyEnded reads the outcome from ProcessState
		close(p.exited)
	}()
	p.stdout = bufio.NewReader(stdout)
	p.in, p.out = gob.NewEncoder(stdin), gob.NewDecoder(p.stdout)
	return p, nil
}

// awaitReady waits until the worker has taken over its process. After an error, the process has exited.
func (p *process) awaitReady(ctx context.Context, setup worker.Setup) error {
	tooSlow := fmt.Errorf("its packages were still being initialized after %v", startTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, tooSlow)
	defer cancel()
	stopKill := context.AfterFunc(ctx, p.kill)
	err := p.handshake(setup)
	if !stopKill() {
		p.end()
		return context.Cause(ctx)
	}
	if err != nil {
		p.end()
		return fmt.Errorf("it exited while its packages were being initialized (%v): %s",
			p.cmd.ProcessState, p.stderr.firstLine())
	}
	return nil
}

// handshake skips whatever other packages print while they are initialized, then sends the setup.
func (p *process) handshake(setup worker.Setup) error {
	for {
		line, err := p.stdout.ReadString('\n')
		if err != nil {
			return err
		}
		if strings.HasSuffix(line, worker.Ready) {
			return p.in.Encode(setup)
		}
	}
}

// run runs a script, and returns its last report. After an error, the process has exited.
func (p *process) run(ctx context.Context, job worker.Job, maxBytes int, fetch worker.Fetch) (worker.Report, error) {
	stopKill := context.AfterFunc(ctx, p.kill)
	report, err := p.exchange(job)
	for err == nil && report.Request != nil {
		report, err = p.exchange(fetch(report))
	}
	if !stopKill() {
		p.end()
		return report, context.Cause(ctx)
	}
	if err != nil {
		return report, p.whyEnded(maxBytes)
	}
	return report, nil
}

// exchange sends a message, and waits for the worker's next report.
func (p *process) exchange(message worker.Input) (report worker.Report, err error) {
	if err := p.in.Encode(message); err != nil {
		return report, err
	}
	err = p.out.Decode(&report)
	return report, err
}

func (p *process) isRunning() bool {
	// Signal 0 sends nothing. Unlike exited, it does not wait for the worker's stderr to be read.
	return !errors.Is(p.cmd.Process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // fails only if it has already exited
}

// end kills the worker and waits until it is gone.
func (p *process) end() {
	p.kill()
	<-p.exited
}

// whyEnded explains why a worker stopped answering in the middle of a script.
func (p *process) whyEnded(maxBytes int) error {
	p.end()
	// These are the Go runtime's fatal errors, which the worker cannot catch.
	stderr := string(p.stderr.head)
	switch {
	case strings.Contains(stderr, "goroutine stack exceeds"):
		return errors.New("the script was stopped because it overflowed the stack; " +
			"look for a value that contains itself or is nested very deeply")
	case strings.Contains(stderr, worker.OutOfMemory):
		return worker.TooMuchMemory(maxBytes)
	}
	return fmt.Errorf("the script's worker process ended unexpectedly (%v)", p.cmd.ProcessState)
}

// headWriter keeps the start of what is written to it.
type headWriter struct{ head []byte }

func (w *headWriter) Write(data []byte) (int, error) {
	const kept = 16 << 10
	w.head = append(w.head, data[:min(len(data), kept-len(w.head))]...)
	return len(data), nil
}

func (w *headWriter) firstLine() string {
	line, _, _ := strings.Cut(strings.TrimSpace(string(w.head)), "\n")
	return line
}
