package call

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/text"
)

// user is the person at the terminal, who sees progress on stderr and answers questions on stdin.
type user struct {
	opts  Options
	lines *bufio.Reader

	mu          sync.Mutex // The server's stderr is copied by another goroutine.
	statusWidth int        // the length of the status line that is on screen
}

func newUser(opts Options) *user { return &user{opts: opts, lines: bufio.NewReader(opts.Stdin)} }

// client returns what mcpgen offers the server. Elicitation is offered only if someone can answer.
func (u *user) client() source.Client {
	client := source.Client{
		Capabilities: jsontree.MustParse(`{"extensions":{"io.modelcontextprotocol/tasks":{}}}`),
		Notify:       u.notify,
	}
	if u.opts.Interactive {
		client.Capabilities.Set("elicitation", jsontree.MustParse(`{"form":{},"url":{}}`))
		client.Elicit = u.answer
	}
	return client
}

// Write shows the server's stderr.
func (u *user) Write(p []byte) (int, error) {
	u.printf("%s", p)
	return len(p), nil
}

// printf prints to stderr, in place of the status line.
func (u *user) printf(format string, args ...any) {
	u.clearStatus()
	u.mu.Lock()
	defer u.mu.Unlock()
	_, _ = io.WriteString(u.opts.Stderr, text.ForTerminal(fmt.Sprintf(format, args...)))
}

func (u *user) notify(method string, params *jsontree.Value) {
	if method != "notifications/progress" {
		return
	}
	amount := params.Get("progress").String()
	if params.Has("total") {
		amount += "/" + params.Get("total").String()
	}
	u.showStatus("[" + amount + "] " + params.Get("message").Text())
}

func (u *user) showTask(task *jsontree.Value) {
	u.showStatus("[task] " + cmp.Or(task.Get("statusMessage").Text(), task.Get("status").Text()))
}

// showStatus replaces the status line. The line is kept short, because one that wraps cannot be overwritten.
func (u *user) showStatus(status string) {
	if !u.opts.ShowProgress {
		return
	}
	u.clearStatus()
	u.mu.Lock()
	defer u.mu.Unlock()
	status = fmt.Sprintf("%.78s", text.Printable(status))
	u.statusWidth = utf8.RuneCountInString(status)
	fmt.Fprint(u.opts.Stderr, status)
}

func (u *user) clearStatus() {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.statusWidth > 0 {
		fmt.Fprint(u.opts.Stderr, "\r", strings.Repeat(" ", u.statusWidth), "\r")
		u.statusWidth = 0
	}
}

// ask prints a prompt and returns the line that the user types. The error is io.EOF after Ctrl-D.
func (u *user) ask(ctx context.Context, prompt string) (string, error) {
	u.printf("%s", prompt)
	line, err := interruptible(ctx, func() ([]byte, error) { return u.lines.ReadBytes('\n') })
	if err != nil {
		u.printf("\n")
	}
	return strings.TrimRight(string(line), "\r\n"), err
}

// interruptible returns what read returns, or returns early when ctx ends. A read of stdin cannot be cancelled.
func interruptible(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
