package call

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcpgen/mcpgen/internal/command/jsonrpc"
	"github.com/mcpgen/mcpgen/internal/command/process"
	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

const (
	// maxRounds stops a server that asks for the call to be repeated forever.
	maxRounds = 100
	// defaultPollInterval applies to a task that has no pollIntervalMs.
	defaultPollInterval = 500 * time.Millisecond
	// minPollInterval keeps a server that asks for no pause from being flooded.
	minPollInterval = 20 * time.Millisecond

	codeMissingCapability = -32021
)

// callTool returns a tool's final result. On the way it answers the server's questions and waits for a task.
func callTool(
	ctx context.Context, session *source.Session, user *user, name string, arguments *jsontree.Value,
) (*jsontree.Value, error) {
	// Progress is requested even if it is not shown, because it extends the timeout.
	meta := jsontree.NewObject().Set("progressToken", jsontree.NewString("call"))
	params := jsontree.NewObject().Set("name", jsontree.NewString(name)).Set("arguments", arguments).Set("_meta", meta)
	defer user.clearStatus()
	for range maxRounds {
		result, err := session.Request(ctx, "tools/call", params)
		if err != nil {
			return nil, err
		}
		switch result.Get("resultType").Text() {
		case "task":
			return awaitTask(ctx, session, user, result)
		case "input_required":
			answers, err := user.answerAll(ctx, result.Get("inputRequests").Members())
			if err == nil && answers == nil {
				err = sleep(ctx, defaultPollInterval) // With no questions, the server is asking to be called later.
			}
			if err != nil {
				return nil, err
			}
			params.Set("inputResponses", answers).Set("requestState", result.Get("requestState"))
		default:
			return result, nil
		}
	}
	return nil, fmt.Errorf("the server still asks for input after %d rounds", maxRounds)
}

// awaitTask polls a task until it ends. If mcpgen gives up first, it cancels the task.
func awaitTask(ctx context.Context, session *source.Session, user *user, task *jsontree.Value) (*jsontree.Value, error) {
	id := task.Get("taskId")
	task, err := pollTask(ctx, session, user, task)
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), process.ExitGrace)
		defer cancel()
		_, _ = session.Request(ctx, "tasks/cancel", taskParams(id)) // The server may be gone.
		return nil, err
	}
	status, message := task.Get("status").Text(), task.Get("statusMessage").Text()
	switch {
	case status == "completed" && task.Has("result"):
		return task.Get("result"), nil
	case task.Has("error"):
		message = task.Get("error").Get("message").Text()
	}
	if message != "" {
		message = ": " + message
	}
	return nil, fmt.Errorf("the task ended with status %q and no result%s", status, message)
}

// pollTask returns the first reply to tasks/get in which the task has ended.
func pollTask(ctx context.Context, session *source.Session, user *user, created *jsontree.Value) (*jsontree.Value, error) {
	id, answered := created.Get("taskId"), map[string]bool{}
	for {
		task, err := session.Request(ctx, "tasks/get", taskParams(id))
		if err != nil {
			return nil, err
		}
		status := task.Get("status").Text()
		if status != "working" && status != "input_required" {
			return task, nil
		}
		user.showTask(task)

		// A question may still be listed for a while after its answer was sent.
		var questions []jsontree.Member
		for _, question := range task.Get("inputRequests").Members() {
			if !answered[question.Key] {
				questions, answered[question.Key] = append(questions, question), true
			}
		}
		answers, err := user.answerAll(ctx, questions)
		switch {
		case err != nil:
		case answers != nil:
			_, err = session.Request(ctx, "tasks/update", taskParams(id).Set("inputResponses", answers))
		default:
			err = sleep(ctx, pollInterval(task, created))
		}
		if err != nil {
			return nil, err
		}
	}
}

func taskParams(id *jsontree.Value) *jsontree.Value { return jsontree.NewObject().Set("taskId", id) }

// pollInterval returns the interval of the first of the replies that has one.
func pollInterval(replies ...*jsontree.Value) time.Duration {
	for _, reply := range replies {
		if ms, ok := reply.Get("pollIntervalMs").Int(); ok {
			return max(time.Duration(ms)*time.Millisecond, minPollInterval)
		}
	}
	return defaultPollInterval
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// explainRefusal adds the code and data of a JSON-RPC error, such as a URL that the user must open first.
func explainRefusal(err error, interactive bool) error {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok {
		return err
	}
	err = fmt.Errorf("%w (code %d)", err, refusal.Code)
	if len(refusal.Data) > 0 {
		err = fmt.Errorf("%w %s", err, refusal.Data)
	}
	if refusal.Code == codeMissingCapability && !interactive && bytes.Contains(refusal.Data, []byte(`"elicitation"`)) {
		err = fmt.Errorf("%w; %w", err, errNoTerminal)
	}
	return err
}
