// Package jobs has the tools of the task tests. They record each run in a
// folder that the test shares with every replica.
package jobs

//go:generate go tool mcpgen

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

// The files in the shared folder.
const (
	// Journal has a line for each event: what happened, the job's number, and the server.
	Journal = "journal"
	// Release lets every job finish, once it exists.
	Release = "release"
)

// Tools holds the tools.
type Tools struct {
	Server, Folder string
}

// Job identifies a job.
type Job struct {
	N int `json:"n"`
}

// Done is a job that has finished.
type Done struct {
	N      int    `json:"n"`
	Server string `json:"server"`
}

func (t *Tools) record(event string, job Job) error {
	file, err := os.OpenFile(filepath.Join(t.Folder, Journal), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, event, job.N, t.Server)
	return errors.Join(err, file.Close())
}

// Charge must not run twice.
//
//mcp:tool task=required
func (t *Tools) Charge(ctx context.Context, job Job) (Done, error) {
	if err := t.record("started", job); err != nil {
		return Done{}, err
	}
	runtime.Progress(ctx, 0, 0, t.Server)
	for {
		if _, err := os.Stat(filepath.Join(t.Folder, Release)); err == nil {
			return Done{N: job.N, Server: t.Server}, t.record("finished", job)
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			return Done{}, errors.Join(ctx.Err(), t.record("stopped", job))
		}
	}
}

// Rebuild may run twice.
//
//mcp:tool task=required idempotent
func (t *Tools) Rebuild(ctx context.Context, job Job) (Done, error) { return t.Charge(ctx, job) }

// Export is polled through a second tool.
//
//mcp:tool task=poll
func (t *Tools) Export(ctx context.Context, job Job) (Done, error) { return t.Charge(ctx, job) }

// Name is a form.
//
//mcp:form
type Name struct {
	Name string `json:"name"`
}

// Ask asks for a name once it has begun, and then waits to be released.
//
//mcp:tool task idempotent
func (t *Tools) Ask(ctx context.Context, job Job) (string, error) {
	runtime.Progress(ctx, 0, 0, t.Server)
	var form Name
	if _, err := runtime.Elicit(ctx, "name", "Who is it?", &form); err != nil {
		return "", err
	}
	_, err := t.Charge(ctx, job)
	return "Hello, " + form.Name, err
}

// AskPolled is like ask, for a client without the extension.
//
//mcp:tool task=poll
func (t *Tools) AskPolled(ctx context.Context, job Job) (string, error) { return t.Ask(ctx, job) }

// Ping is never a task.
//
//mcp:tool readonly
func (t *Tools) Ping() string { return "pong" }
