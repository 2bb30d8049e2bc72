package runtime

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// Observer is called at the start of every request, including those that the
// server refuses, and of every run of a task. Notifications are not observed.
//
// It returns the context for the request's handler, which is ctx or one derived
// from it, and a function to call when the request ends. Either may be nil.
// Neither function may block, because the client waits for them.
type Observer func(ctx context.Context, o *Observation) (handlerCtx context.Context, done func())

// Observation describes one request to an [Observer].
type Observation struct {
	// Request gives the message, the caller and the HTTP headers. If the
	// request is refused, its message may be missing or malformed.
	Request *Request
	// Method is a method that the runtime knows, or "". Unlike [Request.Method],
	// it has few possible values, so it suits a metric's label.
	Method string
	// ID is the JSON-RPC id as text, or "".
	ID string
	// Transport is "http" or "stdio". It is "" for a task's run, and for a call from another SDK.
	Transport string
	// RequestBytes is the size of the JSON-RPC message.
	RequestBytes int

	// Traceparent may be set by the observer, to the W3C trace context of its span. If
	// the request makes a task, the task's run has that as "traceparent" in its _meta.
	Traceparent string

	// The remaining fields are set when the request ends.

	// Item is the tool, prompt or resource. It is the zero Item if the request names none that it may see.
	Item    Item
	Outcome Outcome
	// Err is the cause of a failure or a refusal. A handler's error is as the
	// handler returned it, before Options.ErrorText. Its text may repeat arguments.
	Err error
	// Code is the JSON-RPC error code of the reply, or 0 if the reply is a result.
	Code int
	// InvalidFields are the top-level properties of a tool's input schema whose values were invalid or missing.
	InvalidFields []string
	ReplyBytes    int
	// Duration runs from the start until the reply is ready to send.
	Duration time.Duration
}

// Outcome is how a request ended.
type Outcome string

// The outcomes.
const (
	OutcomeOK Outcome = "ok"
	// OutcomeInputRequired means that the client was sent questions, and will repeat the request.
	OutcomeInputRequired Outcome = "input_required"
	// OutcomeInvalidArguments means that the error matches [ErrInvalidArguments].
	OutcomeInvalidArguments Outcome = "invalid_arguments"
	// OutcomeToolError means that the result has isError.
	OutcomeToolError Outcome = "tool_error"
	// OutcomeFailed is a JSON-RPC error from a handler, or an internal error.
	OutcomeFailed Outcome = "failed"
	// OutcomeRefused is any other JSON-RPC error: a bad message or token, an unknown tool, or a limit.
	OutcomeRefused Outcome = "refused"
	// OutcomeCancelled means that the client cancelled the request, or that the handler
	// failed after its context was cancelled.
	OutcomeCancelled Outcome = "cancelled"
)

// observation is an Observation that has started.
type observation struct {
	Observation
	start time.Time
	done  func()
}

// startObserving calls the observer, if there is one and it has not been called for this request.
func startObserving(r *Request) {
	if r.server.opts.Observe == nil || r.observation != nil {
		return
	}
	o := &observation{start: time.Now()}
	o.Observation = Observation{
		Request: r, Method: r.method.name, ID: string(r.id), Transport: transportName(r.transport), RequestBytes: len(r.raw),
	}
	if r.id.IsString() {
		o.ID = r.id.Str()
	}
	r.observation = o
	defer recoverObserver(r)
	var ctx context.Context
	ctx, o.done = r.server.opts.Observe(r.base, &o.Observation)
	// A context derived from Request.Context would become its own parent.
	if ctx != nil && RequestFrom(ctx) != r {
		r.ctx.setParent(ctx)
	}
}

func transportName(t transport) string {
	switch t.(type) {
	case *httpTransport:
		return "http"
	case *lineTransport:
		return "stdio"
	}
	return ""
}

func recoverObserver(r *Request) {
	if value := recover(); value != nil {
		_ = logPanic(r, value) // The request does not depend on its observer.
	}
}

// finishObserving logs a failure, and tells the observer how the request ended. w holds the whole reply.
func finishObserving(r *Request, w *reply, failure *ProtocolError) {
	o := r.observation
	if o == nil && failure == nil && r.cause == nil {
		return
	}
	defer recoverObserver(r)
	ended := new(Observation)
	if o != nil {
		ended = &o.Observation
		ended.Duration = time.Since(o.start)
	}
	ended.describeEnd(r, w, failure)
	logFailure(r, ended)
	if o != nil && o.done != nil {
		o.done()
	}
}

// describeEnd sets the fields that say how a request ended.
func (o *Observation) describeEnd(r *Request, w *reply, failure *ProtocolError) {
	o.ReplyBytes, o.Err = len(w.Bytes()), r.cause
	if r.entry != nil {
		o.Item = r.entry.Item
	}
	var result rawjson.Value
	if failure == nil {
		result = w.result()
	} else {
		o.Code = failure.Code
	}
	switch {
	case o.Err != nil:
	case failure != nil:
		o.Err = failure
	case o.Item.Tool != nil && o.Item.Tool.Task != "" && result.Get("isError").IsTrue():
		o.Err = errorOfResult(result) // The handler ran as a task, which ended before the reply.
	}
	wasServed := r.ranHandler || o.Code == CodeInternalError
	switch {
	case r.outbox.cancelled.Load() || o.Err != nil && wasServed && errors.Is(r.ctx.Err(), context.Canceled):
		o.Outcome = OutcomeCancelled
	case w.hasType && result.Get("resultType").Str() == "input_required":
		o.Outcome, o.Err = OutcomeInputRequired, nil
	case o.Err == nil:
		o.Outcome = OutcomeOK
	case isArgumentsError(o.Err):
		o.Outcome, o.InvalidFields = OutcomeInvalidArguments, invalidFields(o.Item.Tool, o.Err)
	case failure == nil:
		o.Outcome = OutcomeToolError
	case wasServed:
		o.Outcome = OutcomeFailed
	default:
		o.Outcome = OutcomeRefused
	}
}

// errorOfResult returns the first text of a result that has isError.
func errorOfResult(result rawjson.Value) error {
	for block := range result.Get("content").Items() {
		if text := block.Get("text").Str(); text != "" {
			return errors.New(text)
		}
	}
	return errors.New("the tool's result is an error, with no text")
}

// invalidFields returns the tool's declared properties at which some line of err starts, such
// as limit for `$.limit: expected an integer`. A key that the client made up is never returned.
func invalidFields(tool *Tool, err error) []string {
	if tool == nil {
		return nil
	}
	_, problems, _ := strings.Cut(err.Error(), ErrInvalidArguments.Error()+": ")
	var fields []string
	for name := range rawjson.Value(strings.TrimSpace(tool.InputSchema)).Get("properties").Members() {
		for line := range strings.Lines(problems) {
			rest, found := strings.CutPrefix(line, "$."+string(name))
			if !found {
				rest, found = strings.CutPrefix(line, "$["+string(rawjson.Quote(name))+"]")
			}
			if found && strings.IndexAny(rest, ":.[") == 0 {
				fields = append(fields, string(name))
				break
			}
		}
	}
	return fields
}
