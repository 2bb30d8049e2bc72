package mcptest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

const (
	codeMissingCapability = -32021
	taskPollInterval      = 5 * time.Millisecond
)

// tasksMeta is clientMeta with the tasks extension.
var tasksMeta = json.RawMessage(strings.Replace(clientMeta,
	`"roots":{}`, `"roots":{},"extensions":{"io.modelcontextprotocol/tasks":{}}`, 1))

// taskKeySuffix is what the server adds to a question's name to make its key in a task.
var taskKeySuffix = regexp.MustCompile(`-[0-9a-f]{24}-[0-9]+$`)

// CallTool lets a generated NewMCPClient use c. It calls a tool with a JSON object,
// and returns the CallToolResult as JSON. It waits for a tool with task=required,
// and cancels the handler when ctx ends. Any other error is a [*runtime.ProtocolError].
func (c *Client) CallTool(ctx context.Context, name string, arguments []byte) ([]byte, error) {
	c.tb.Helper()
	params := map[string]any{"name": name, "arguments": json.RawMessage(arguments)}
	result, err := c.request(ctx, "tools/call", params)
	refusal, ok := errors.AsType[*runtime.ProtocolError](err)
	if !ok || refusal.Code != codeMissingCapability || !strings.Contains(refusal.Data, "/tasks") {
		return result, err
	}
	params["_meta"] = tasksMeta
	if result, err = c.request(ctx, "tools/call", params); err != nil {
		return nil, err
	}
	var created struct{ TaskID string }
	c.decode(result, &created)
	if created.TaskID == "" {
		return result, nil
	}
	return c.awaitTask(ctx, created.TaskID)
}

// awaitTask answers a task's questions until it ends, and returns its result.
func (c *Client) awaitTask(ctx context.Context, id string) (json.RawMessage, error) {
	c.tb.Helper()
	// These requests are answered at once, and one must still be sent after ctx has ended.
	send := func(method string, responses map[string]any) (json.RawMessage, error) {
		params := map[string]any{"_meta": tasksMeta, "taskId": id, "inputResponses": responses}
		return c.roundTrip(context.WithoutCancel(ctx), method, params)
	}
	for ; ctx.Err() == nil; time.Sleep(taskPollInterval) {
		raw, err := send("tasks/get", nil)
		if err != nil {
			return nil, err
		}
		var task struct {
			Status        string
			InputRequests map[string]json.RawMessage
			Result        json.RawMessage
			Error         *wireError
		}
		c.decode(raw, &task)
		switch {
		case task.Result != nil:
			return task.Result, nil
		case task.Error != nil:
			return nil, task.Error.protocolError()
		case task.Status == "cancelled":
			return nil, context.Canceled
		case task.InputRequests != nil:
			if _, err := send("tasks/update", c.answer(task.InputRequests)); err != nil {
				return nil, err
			}
		}
	}
	_, err := send("tasks/cancel", nil)
	return nil, errors.Join(ctx.Err(), err)
}

// awaitCancellation returns what follows a request on its stream: a notification
// that cancels it if ctx ends, or nothing once end is called.
func awaitCancellation(ctx context.Context) (rest io.Reader, end func()) {
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() {
		// Writing fails only if the request has been answered meanwhile.
		_, _ = io.WriteString(w, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`+"\n")
		_ = w.Close()
	})
	return r, func() {
		stop()
		_ = w.Close()
	}
}

// replyWatcher collects what the server writes, and calls onReply once that ends with a reply.
type replyWatcher struct {
	written []byte
	onReply func()
}

func (w *replyWatcher) Write(p []byte) (int, error) {
	w.written = append(w.written, p...)
	if lines, whole := bytes.CutSuffix(w.written, []byte("\n")); whole {
		if last := rawjson.Value(lines[bytes.LastIndexByte(lines, '\n')+1:]); !last.Get("method").IsSet() {
			w.onReply()
		}
	}
	return len(p), nil
}
