package mcpclient

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/internal/shared/polltool"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
	"github.com/mcpgen/mcpgen/runtime/internal/taskstate"
)

const (
	// pollPause keeps the client from spinning while a server that is stopping answers at once.
	pollPause = 50 * time.Millisecond
	// cancelTimeout limits how long a cancelled call waits to tell the server so.
	cancelTimeout = 5 * time.Second
)

// awaitTask follows the task in the reply of a task=poll tool until it ends, and
// returns the reply that the tool would have given without that key.
func (c *Call) awaitTask(ctx context.Context, r reply) (reply, error) {
	for {
		task := r.value()
		if rawjson.Check(task) != nil || !task.Get(polltool.TaskID).IsString() {
			if r.IsError { // no task was started, or it has expired
				return r, nil
			}
			return r, fmt.Errorf("%s: the result is not a task; the server's tool may lack task=poll", c.Tool)
		}
		switch task.Get(polltool.Status).Str() {
		case string(taskstate.Completed):
			return r.replacedBy(task.Get(polltool.Result))
		case string(taskstate.Failed):
			return r.replacedBy(task.Get(polltool.Error))
		case string(taskstate.Cancelled):
			r.IsError = true
			return r.replacedBy(rawjson.Quote("the task was cancelled"))
		}
		id := task.Get(polltool.TaskID).Str()
		var err error
		select {
		case <-ctx.Done():
		case <-time.After(pollPause):
			r, err = c.askStatus(ctx, id, false)
		}
		if ctx.Err() != nil {
			return r, c.cancelTask(ctx, id)
		}
		if err != nil { // Without the id, the program could only call the tool again, and repeat its work.
			return r, fmt.Errorf("%s: the task %s may still be running: %w", c.Tool, id, err)
		}
	}
}

func (c *Call) askStatus(ctx context.Context, id string, cancel bool) (reply, error) {
	var arguments rawjson.Writer
	arguments.Object().Key(polltool.TaskID).String(id)
	arguments.Key(polltool.Cancel).Bool(cancel)
	return c.send(ctx, c.Tool+polltool.StatusSuffix, arguments.Close())
}

// cancelTask stops the task of a call whose context has ended, and returns that context's error.
func (c *Call) cancelTask(ended context.Context, id string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ended), cancelTimeout)
	defer cancel()
	_, _ = c.askStatus(ctx, id, true) // If this fails, the task runs on until it ends or expires.
	return fmt.Errorf("%s: %w", c.Tool, ended.Err())
}

// replacedBy returns r with value, an object or a string, in place of the task that it describes.
func (r reply) replacedBy(value rawjson.Value) (_ reply, err error) {
	first := textBlocks(value.Str())
	r.Structured = nil
	if value.IsObject() {
		first, r.Structured = []block{textBlock(string(value))}, json.RawMessage(value)
	}
	described := min(1, len(r.Content))
	if r.cutFrom() > 0 {
		described++ // the notice is about the task's text too
	}
	r.Content = append(first, r.Content[described:]...)
	r.whole, err = json.Marshal(r)
	return r, err
}

// textBlocks returns a task's text as content. If the server cut the text, its last
// line is the notice of that, which becomes a block of its own, as in any other result.
func textBlocks(text string) []block {
	if end := strings.LastIndexByte(text, '\n'); end >= 0 && originalBytes(text[end+1:]) > 0 {
		return []block{textBlock(text[:end]), textBlock(text[end+1:])}
	}
	return []block{textBlock(text)}
}
