package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

// Greet greets someone. It is never a task.
//
//mcp:tool readonly
func Greet(
	// Who to greet.
	name string,
) string {
	return "Hello, " + name + "!"
}

// ComputeArgs describes a computation.
type ComputeArgs struct {
	// How long it takes.
	//
	//mcp:schema minimum=0 maximum=3600
	Seconds int `json:"seconds"`
	// A name for the result.
	Label string `json:"label,omitempty"`
}

// Computed is the result of a computation.
type Computed struct {
	Label   string `json:"label"`
	Seconds int    `json:"seconds"`
}

// SlowCompute takes its time. A client with the tasks extension gets a task, and any other waits.
//
//mcp:tool readonly task
func SlowCompute(ctx context.Context, args ComputeArgs) (Computed, error) {
	for second := range args.Seconds {
		runtime.Progress(ctx, float64(second), float64(args.Seconds), "")
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return Computed{}, ctx.Err()
		}
	}
	return Computed{Label: args.Label, Seconds: args.Seconds}, nil
}

// BackgroundCompute takes its time, and keeps no client waiting.
//
//mcp:tool readonly task=poll
func BackgroundCompute(ctx context.Context, args ComputeArgs) (Computed, error) {
	return SlowCompute(ctx, args)
}

// FailingJob is a task that ends in a tool error.
//
//mcp:tool task=required
func FailingJob() error { return errors.New("the job failed, as it always does") }

// ProtocolErrorJob is a task that ends in a JSON-RPC error.
//
//mcp:tool task=required
func ProtocolErrorJob() error {
	return &runtime.ProtocolError{Code: runtime.CodeInternalError, Message: "the job broke, as it always does"}
}

// Consent is a form with one question.
//
//mcp:form
type Consent struct {
	// Whether to go ahead.
	Confirm bool `json:"confirm"`
}

// ConfirmDelete is a task that stops halfway to ask whether to delete a file. It deletes nothing.
//
//mcp:tool task
func ConfirmDelete(
	ctx context.Context,
	// The file to delete.
	filename string,
) (string, error) {
	// Once the work has begun, a question waits inside the task, and the handler does not start again.
	runtime.Progress(ctx, 1, 2, "Found "+filename)
	var consent Consent
	if _, err := runtime.Elicit(ctx, "confirm", "Delete "+filename+"?", &consent); err != nil {
		return "", err
	}
	if !consent.Confirm {
		return "Kept " + filename, nil
	}
	return "Deleted " + filename, nil
}

// MultiInput is a task that has two questions open at once.
//
//mcp:tool task
func MultiInput(ctx context.Context) (string, error) {
	runtime.Progress(ctx, 1, 2, "Asking")
	var (
		name                Name
		consent             Consent
		nameErr, consentErr error
		asking              sync.WaitGroup
	)
	asking.Go(func() { _, nameErr = runtime.Elicit(ctx, "name", "What is your name?", &name) })
	asking.Go(func() { _, consentErr = runtime.Elicit(ctx, "confirm", "Go ahead?", &consent) })
	asking.Wait()
	return fmt.Sprintf("name=%s, confirm=%t", name.Name, consent.Confirm), errors.Join(nameErr, consentErr)
}

// GreetLater asks for the user's name before its task begins, and greets them as the task's result.
//
//mcp:tool name=test_tool_with_task task=required
func GreetLater(ctx context.Context) (string, error) { return GreetUser(ctx) }
