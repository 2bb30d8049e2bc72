// Package drive is the benchmark's client. It starts a server, loads it, and
// checks every reply.
package drive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"sync"

	"github.com/mcpgen/mcpgen/bench/internal/probe"
)

// Server is a program to measure. It serves stdio, or HTTP if it is given --http.
type Server struct {
	Path string
	Env  []string
	// Validates is true if the server must reject arguments that do not match the schema.
	Validates bool
}

type process struct {
	cmd                         *exec.Cmd
	stdin                       io.Writer
	stdout                      io.Reader
	probeRequests, probeReplies *os.File
	log                         serverLog
}

// start starts a server, which is killed when ctx ends.
func start(ctx context.Context, server Server, args ...string) (*process, error) {
	p := &process{cmd: exec.CommandContext(ctx, server.Path, args...)}
	p.log.address = make(chan string, 1)
	var theirs [2]*os.File
	var errs [4]error
	theirs[0], p.probeRequests, errs[0] = os.Pipe()
	p.probeReplies, theirs[1], errs[1] = os.Pipe()
	defer theirs[0].Close()
	defer theirs[1].Close()
	p.stdin, errs[2] = p.cmd.StdinPipe()
	p.stdout, errs[3] = p.cmd.StdoutPipe()
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	// The environment is not inherited, so that no GOGC, token or debug setting changes a server's defaults.
	p.cmd.Env, p.cmd.ExtraFiles, p.cmd.Stderr = append([]string{}, server.Env...), theirs[:], &p.log
	return p, p.cmd.Start()
}

// stop ends the process, and adds its log to the error, if there is one.
func (p *process) stop(err *error) {
	_ = p.cmd.Process.Kill() // It may have ended already.
	_ = p.cmd.Wait()         // It was killed.
	_, _ = p.probeRequests.Close(), p.probeReplies.Close()
	if *err != nil && len(p.log.text) > 0 {
		*err = fmt.Errorf("%w; the server logged:\n%s", *err, p.log.text)
	}
}

func (p *process) read() (probe.Reading, error) { return probe.Ask(p.probeRequests, p.probeReplies) }

var peakLine = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMemory returns the peak resident memory in bytes. It reads /proc because
// the figure in Rusage would include the parent process's memory.
func (p *process) peakMemory() (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	match := peakLine.FindSubmatch(status)
	if match == nil {
		return 0, errors.Join(errors.New("peak memory is read from Linux's /proc"), err)
	}
	kilobytes, err := strconv.Atoi(string(match[1]))
	return kilobytes << 10, err
}

// serverLog keeps the start of a server's stderr, and reads the listening address from it.
type serverLog struct {
	text    []byte
	address chan string
	found   sync.Once
}

var servedURL = regexp.MustCompile(`http://(127\.0\.0\.1:\d+)/mcp`)

func (l *serverLog) Write(p []byte) (int, error) {
	if len(l.text) < 4<<10 {
		l.text = append(l.text, p...)
	}
	if match := servedURL.FindSubmatch(l.text); match != nil {
		l.found.Do(func() { l.address <- string(match[1]) })
	}
	return len(p), nil
}

// split returns a reply's id, and the bytes after the id.
func split(reply []byte) (id int, rest []byte, err error) {
	_, rest, _ = bytes.Cut(reply, []byte(`"id":`))
	digits, rest, _ := bytes.Cut(rest, []byte(","))
	if id, err = strconv.Atoi(string(digits)); err != nil {
		return 0, nil, fmt.Errorf("a reply has no id: %.300s", reply)
	}
	return id, rest, nil
}
