package runtime

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
	"github.com/mcpgen/mcpgen/runtime/internal/taskstate"
)

// maxTaskRuns stops a task that crashes its server from doing so forever.
const maxTaskRuns = 5

// runLimit is how long a task's handler may run.
func runLimit(tool *Tool) time.Duration { return max(24*time.Hour, tool.Timeout) }

// latestExpiry is when a task is forgotten if it starts now and never ends.
func (t *taskTable) latestExpiry(tool *Tool) time.Time {
	return time.Now().Add(runLimit(tool)).Add(t.server.opts.TaskTTL)
}

// taskRun is one run of a task's handler. It is the transport of the handler's
// request, so what the handler tells the client goes to the store.
type taskRun struct {
	withoutHTTP
	tasks *taskTable
	id    string
	// number is the value of the state's Runs for this run.
	number int
	// headers is nil unless the task runs in the process that received the call.
	headers http.Header

	progress  taskProgress
	questions taskQuestions
}

func (run *taskRun) header() http.Header { return run.headers }
func (*taskRun) send([]byte) error       { return errClientGone }
func (*taskRun) gone() <-chan struct{}   { return nil }

// taskRunOf returns the run that r belongs to, or nil if r comes from a client.
func taskRunOf(r *Request) *taskRun {
	if r == nil {
		return nil
	}
	run, _ := r.transport.(*taskRun)
	return run
}

// run is what the store calls for each task. An error asks the store to call it again.
func (t *taskTable) run(ctx context.Context, id string, stored []byte) error {
	request, err := taskstate.DecodeRequest(stored)
	if err != nil {
		return err // During an upgrade, a newer server can run it.
	}
	run := &taskRun{tasks: t, id: id}
	e, err := run.begin(ctx)
	if e == nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, runLimit(e.Tool))
	defer cancel()
	op := run.newOperation(limited, e, request)
	op.respond(func(reply []byte, _ *ProtocolError) { err = run.finish(ctx, reply) })
	return err
}

// begin counts the run, and returns the tool to call. It returns nil if there is nothing to run.
func (run *taskRun) begin(ctx context.Context) (e *entry, err error) {
	state, err := run.tasks.update(ctx, run.id, func(state *taskstate.State, expires *time.Time) {
		e = run.tasks.server.catalog.Load().byName[KindTool][state.Tool]
		switch {
		case state.Done():
		case e == nil:
			failTask(state, fmt.Sprintf("the server no longer has the tool %q", state.Tool))
		case state.ReadOnly && e.Tool.Annotations.ReadOnly != HintTrue:
			// One name can have a read-only and a read-write variant, and a replica or a restart may serve the other.
			failTask(state, fmt.Sprintf("the tool %q was read-only when it was called, and is not on the server "+
				"that was to run it; call it again", state.Tool))
		case state.Runs > 0 && e.Tool.Annotations.ReadOnly != HintTrue && e.Tool.Annotations.Idempotent != HintTrue:
			failTask(state, "the server stopped while the tool was running, so its outcome is unknown; "+
				"check what it did before you call it again")
		case state.Runs >= maxTaskRuns:
			failTask(state, fmt.Sprintf("the tool was started %d times, and each time the server stopped before it finished",
				state.Runs))
		default:
			state.Runs, state.Message, state.Questions = state.Runs+1, "", nil
			*expires = run.tasks.latestExpiry(e.Tool)
		}
	})
	switch {
	case errors.Is(err, ErrNotFound):
		return nil, nil
	case err != nil || state.Done():
		return nil, err
	}
	run.number = state.Runs
	return e, nil
}

func failTask(state *taskstate.State, message string) {
	reply := rawjson.Value(errorReply(nil, &ProtocolError{Code: CodeInternalError, Message: message}))
	state.End(taskstate.Failed, message, nil, reply.Get("error"))
}

// taskRunMethod is tools/call without the checks that the call passed when it made the task.
var taskRunMethod = method{name: "tools/call", nameParam: "name", runsHandler: true, serve: serveTaskRun}

func serveTaskRun(r *Request, w *reply) error { return runTool(r, w, r.arguments) }

func (run *taskRun) newOperation(ctx context.Context, e *entry, request *taskstate.Request) *operation {
	s := run.tasks.server
	from := &origin{server: s, transport: run, base: ctx, profile: s.opts.Profile}
	if call, ok := ctx.Value(taskCallKey(run.id)).(*Request); ok {
		// The store has kept the call's context, as the memory store does.
		from.caller, run.headers = call.caller, call.Header().Clone()
		run.headers.Del("Authorization")
	} else if c := request.Caller; c != nil {
		from.caller = &Caller{Subject: c.Subject, Scopes: c.Scopes, unrestricted: c.AllScopes}
	}
	op := readOperation(from, request.Message)
	r := &op.request
	r.method, r.entry, r.revision, r.minLevel = &taskRunMethod, e, protocol.Latest, levelSilent
	if e.Tool.Task == TaskPoll {
		r.entry = withoutOutputSchema(e)
	}
	rd := roundOf(r)
	rd.earlier, rd.fresh = request.EarlierAnswers, request.FreshAnswers
	return op
}

// update changes the task's state, unless the task has ended or a later run has taken over.
func (run *taskRun) update(ctx context.Context, change func(*taskstate.State)) (*taskstate.State, error) {
	return run.tasks.update(ctx, run.id, func(state *taskstate.State, _ *time.Time) {
		if !state.Done() && state.Runs == run.number {
			change(state)
		}
	})
}

// finish stores the JSON-RPC reply that the handler's request got.
func (run *taskRun) finish(ctx context.Context, reply rawjson.Value) error {
	run.progress.stop()
	result, failure := reply.Get("result"), reply.Get("error")
	if ctx.Err() != nil && (failure != nil || result.Get("isError").IsTrue()) {
		return run.interrupted(ctx)
	}
	end := func(state *taskstate.State) { state.End(taskstate.Completed, "", result, nil) }
	// The reply to tasks/get has the task's other fields around the result.
	const roomForSummary = 512
	switch limit := run.tasks.server.opts.MaxReplyBytes; {
	case failure != nil:
		end = func(state *taskstate.State) { state.End(taskstate.Failed, failure.Get("message").Str(), nil, failure) }
	case len(reply)+roomForSummary > limit:
		end = func(state *taskstate.State) { failTask(state, replyTooLarge(limit).Error()) }
	}
	err := run.store(ctx, end)
	if refusal, ok := errors.AsType[*ProtocolError](err); ok && refusal.Code == CodeBusy {
		return run.store(ctx, func(state *taskstate.State) {
			failTask(state, "the tool finished, but its result was lost: "+refusal.Message)
		})
	}
	return err
}

// interrupted returns nil if the task was cancelled. Otherwise the server is
// stopping, and it returns an error so that the store passes the task on.
func (run *taskRun) interrupted(ctx context.Context) error {
	state, err := run.tasks.get(context.WithoutCancel(ctx), run.id)
	if errors.Is(err, ErrNotFound) || err == nil && state.Done() {
		return nil
	}
	return fmt.Errorf("the task was interrupted: %w", context.Cause(ctx))
}

// store is like update, but outlasts a failure of the store. It tries at least once, even if ctx has ended.
func (run *taskRun) store(ctx context.Context, change func(*taskstate.State)) error {
	err := whileStoreIsDown(ctx, func() error {
		_, err := run.update(context.WithoutCancel(ctx), change)
		return err
	})
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// whileStoreIsDown repeats an operation until the store answers it, or ctx ends.
func whileStoreIsDown(ctx context.Context, operation func() error) error {
	for pause := 250 * time.Millisecond; ; pause = min(2*pause, 5*time.Second) {
		err := operation()
		if !errors.Is(err, errTaskStoreDown) {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return err
		}
	}
}
