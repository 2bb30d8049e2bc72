package runtime

import (
	"errors"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/taskstate"
)

const tasksExtension = "io.modelcontextprotocol/tasks"

// declaresTasks reports whether this very request declares the extension. In a session the declaration is ignored.
func declaresTasks(r *Request) bool {
	return r.revision.Has(protocol.Stateless) && r.capabilities.Get("extensions", tasksExtension).IsObject()
}

func missingTasksExtension(why string) *ProtocolError {
	err := refuse(0, codeMissingCapability, "%s, so the client must declare the extension %s", why, tasksExtension)
	err.Data = `{"requiredCapabilities":{"extensions":{"` + tasksExtension + `":{}}}}`
	return err
}

// requestedTask returns the task that a tasks/ method names.
func requestedTask(r *Request) (tasks *taskTable, id string, state *taskstate.State, err error) {
	if !declaresTasks(r) {
		return nil, "", nil, missingTasksExtension(r.Method() + " is about a task")
	}
	target := r.target()
	if !target.IsString() {
		return nil, "", nil, invalidParams("the request needs a taskId, which is a string")
	}
	tasks, id = r.server.catalog.Load().tasks, target.Str()
	state, err = tasks.getFor(&r.ctx, r, id)
	return tasks, id, state, err
}

func getTask(r *Request, w *reply) error {
	tasks, id, state, err := requestedTask(r)
	if err != nil {
		return err
	}
	tasks.writeSummary(w, id, state)
	if len(state.Questions) > 0 {
		w.Key("inputRequests").Raw(sortedObject(state.Questions))
	}
	w.OptionalJSON("result", state.Result)
	w.OptionalJSON("error", state.Error)
	return nil
}

func updateTask(r *Request, _ *reply) error {
	tasks, id, _, err := requestedTask(r)
	if err != nil {
		return err
	}
	if !r.inputResponses.IsObject() {
		return invalidParams("inputResponses must be an object")
	}
	_, err = tasks.update(&r.ctx, id, func(state *taskstate.State, _ *time.Time) {
		for key, answer := range r.inputResponses.Members() {
			state.Answer(string(key), answer)
		}
	})
	return orUnknownTask(err, id)
}

func cancelTask(r *Request, _ *reply) error {
	tasks, id, _, err := requestedTask(r)
	if err != nil {
		return err
	}
	_, err = tasks.cancel(&r.ctx, id)
	return orUnknownTask(err, id)
}

// orUnknownTask covers a task that expires while a request is using it.
func orUnknownTask(err error, id string) error {
	if errors.Is(err, ErrNotFound) {
		return unknownTask(id)
	}
	return err
}

// writeSummary writes the members that a task has in every status.
func (t *taskTable) writeSummary(w *reply, id string, state *taskstate.State) {
	const layout = "2006-01-02T15:04:05.000Z"
	w.Key("taskId").String(id)
	w.Key("status").String(string(state.Status()))
	w.OptionalString("statusMessage", state.Message)
	w.Key("createdAt").String(state.Created.UTC().Format(layout))
	w.Key("lastUpdatedAt").String(state.Updated.UTC().Format(layout))
	// The protocol counts the time to live from creation, so it grows until the task ends.
	end := time.Now()
	if state.Done() {
		end = state.Updated
	}
	w.Key("ttlMs").Int(max(0, end.Sub(state.Created).Milliseconds()) + max(1, t.server.opts.TaskTTL.Milliseconds()))
	w.Key("pollIntervalMs").Int(taskPollInterval.Milliseconds())
}
