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
const startTimeout = time.Minute

var errExitedEarly = errors.New("this program exited while its packages were being initialized")

// process is the server's handle on one worker.
type process struct {
	cmd    *exec.Cmd
	in     *gob.Encoder
	out    *gob.Decoder
	stderr headWriter // may be read once exited is closed
	exited chan struct{}
}

// startProcess starts a worker and waits until it is ready for a job.
func startProcess(ctx context.Context, setup worker.Setup, inherit inheritance) (*process, error) {
	cmd, err := workerCommand(inherit)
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
	output := bufio.NewReader(stdout)
	p.in, p.out = gob.NewEncoder(stdin), gob.NewDecoder(output)

	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("it was not ready within %v", startTimeout))
	defer cancel()
	stopKill := context.AfterFunc(ctx, p.kill)
	err = p.handshake(output, setup)
	if !stopKill() {
		p.end()
		return nil, context.Cause(ctx)
	}
	if err != nil {
		p.end()
		return nil, fmt.Errorf("%w (%v): %s", errExitedEarly, cmd.ProcessState, p.stderr.firstLine())
	}
	return p, nil
}

// handshake skips whatever other packages print while they are initialized, then sends the setup.
func (p *process) handshake(output *bufio.Reader, setup worker.Setup) error {
	for {
		line, err := output.ReadString('\n')
		if err != nil {
			return err
		}
		if strings.HasSuffix(line, worker.Ready) {
			return p.in.Encode(setup)
		}
	}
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
		return fmt.Errorf("the script was stopped at its limit of %.6g MiB of memory", float64(maxBytes)/(1<<20))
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
