package runtime

import (
	"context"
	"crypto/rand"
	"strconv"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
	"github.com/mcpgen/mcpgen/runtime/internal/taskstate"
)

// promptTime is how long a call waits for its task to finish before it answers with the task's id.
const promptTime = 400 * time.Millisecond

// callTaskTool answers a call of a tool that has a task mode.
func callTaskTool(r *Request, w *reply, arguments rawjson.Value) error {
	switch mode := r.entry.Tool.Task; {
	case mode == TaskPollStatus, mode == TaskOptional && !declaresTasks(r):
		return runTool(r, w, arguments)
	case mode == TaskRequired && !declaresTasks(r):
		return missingTasksExtension("the tool " + quote(r.entry.Name) + " runs only as a task")
	}
	if err := checkRate(r); err != nil {
		return err
	}
	if err := readAnswers(r); err != nil {
		return err
	}
	tasks := r.server.catalog.Load().tasks
	id, state, err := tasks.create(r, arguments)
	if err != nil {
		return err
	}
	// The task exists from here on. So if the store fails, the client still gets the
	// id: an error would make it call again, and the tool would run twice.
	if later, err := tasks.await(&r.ctx, id, promptTime, needsClient); err == nil {
		state = later
	}
	if err := r.ctx.Err(); err != nil {
		tasks.discard(&r.ctx, id)
		return err
	}
	if r.entry.Tool.Task == TaskPoll {
		return writeToolResult(r, w, &outcome{shape: shapeResult, result: pollResult(r, id, state)})
	}
	return tasks.announce(r, w, id, state)
}

// taskCallKey is the context key of the request that made the task with this id. The key
// includes the id, so a store that runs one task in the context of another cannot mix up their callers.
type taskCallKey string

func (t *taskTable) create(r *Request, arguments rawjson.Value) (id string, state *taskstate.State, err error) {
	request := taskstate.Request{Message: taskMessage(r, arguments)}
	if c := r.Caller(); c != nil {
		request.Caller = &taskstate.Caller{Subject: c.Subject, Scopes: c.Scopes, AllScopes: c.unrestricted}
	}
	if rd := r.round.Load(); rd != nil {
		request.EarlierAnswers, request.FreshAnswers = rd.earlier, rd.fresh
	}
	id, now := rand.Text(), time.Now()
	state = &taskstate.State{
		Owner: r.caller.identity(), Tool: r.entry.Name, Created: now, Updated: now,
		ReadOnly: r.entry.Tool.Annotations.ReadOnly == HintTrue, Announced: r.entry.Tool.Task == TaskPoll,
	}
	stored := StoredTask{State: state.Encode(), Expires: t.latestExpiry(r.entry.Tool)}
	// A client that leaves must not interrupt this, or nobody would know whether there is a task to discard.
	ctx := context.WithValue(context.WithoutCancel(&r.ctx), taskCallKey(id), r)
	err = t.use(ctx, func(ctx context.Context) error {
		return t.store.Create(ctx, id, request.Encode(), stored)
	})
	return id, state, err
}

// taskMessage returns the call as a stateless request, which any server can run without the client's session.
func taskMessage(r *Request, arguments rawjson.Value) rawjson.Value {
	meta := map[string]rawjson.Value{}
	for _, key := range []string{"traceparent", "tracestate", "baggage"} {
		if value := r.Header().Get(key); value != "" && r.Meta("traceparent") == nil {
			meta[key] = rawjson.Quote(value)
		}
	}
	for key, value := range r.param("_meta").Members() {
		meta[string(key)] = value
	}
	if o := r.observation; o != nil && o.Traceparent != "" {
		meta["traceparent"] = rawjson.Quote(o.Traceparent)
	}
	meta[protocol.MetaRevision] = rawjson.Quote(protocol.Latest.String())
	meta[protocol.MetaClientInfo], meta[protocol.MetaCapabilities] = clientOfTask(r)
	var w rawjson.Writer
	openMessage(&w).Key("id").Int(0)
	w.Key("method").String("tools/call")
	w.Key("params").Object().Key("name").Raw(r.name)
	if arguments != nil {
		w.Key("arguments").Raw(arguments)
	}
	w.Key("_meta").Raw(sortedObject(meta))
	return w.Close()
}

// clientOfTask returns the client's name and capabilities, as the task's handler will see them.
func clientOfTask(r *Request) (info, capabilities rawjson.Value) {
	client := r.Client()
	info = r.param("_meta", protocol.MetaClientInfo)
	if info == nil || r.inSession() {
		var w rawjson.Writer
		w.Object().Key("name").String(client.Name)
		w.Key("version").String(client.Version)
		info = w.Close()
	}
	declared, _ := resultObject("Capabilities", client.Capabilities) // A Peer's may be invalid, and then count as none.
	kept := map[string]rawjson.Value{}
	for name, value := range declared.Members() {
		kept[string(name)] = value
	}
	// Through another SDK's server no question reaches the client, so the task would wait in vain.
	if _, local := r.transport.(localTransport); local {
		for _, kind := range []questionKind{askElicitation, askSampling, askRoots} {
			delete(kept, kind.capability())
		}
	}
	return info, sortedObject(kept)
}

// announce answers the call that made a task. The answer is the task, unless the
// handler has already finished or asked a question, and the client can do without one.
func (t *taskTable) announce(r *Request, w *reply, id string, state *taskstate.State) error {
	skipsTask := func(state *taskstate.State) bool {
		return state.RoundTrip || state.Done() && r.entry.Tool.Task == TaskOptional
	}
	if !state.Done() {
		// The run may ask its first question at this very moment, so the store decides which comes first.
		later, err := t.update(&r.ctx, id, func(state *taskstate.State, _ *time.Time) { state.Announced = !skipsTask(state) })
		if err == nil {
			state = later
		}
	}
	if !skipsTask(state) {
		if needsClient(state) {
			// This reply has no room for a result or a question, so the client must be sent to tasks/get.
			state = &taskstate.State{Created: state.Created, Updated: state.Created}
		}
		w.resultType("task")
		t.writeSummary(w, id, state)
		return nil
	}
	defer t.discard(&r.ctx, id)
	if !state.Done() {
		var err error
		if state, err = t.await(&r.ctx, id, runLimit(r.entry.Tool), (*taskstate.State).Done); err != nil {
			return err
		}
	}
	return writeOutcome(w, state)
}

// writeOutcome answers a call with the result or the error of a task that has ended.
func writeOutcome(w *reply, state *taskstate.State) error {
	if state.Result == nil {
		code, _ := strconv.Atoi(string(state.Error.Get("code"))) // The server wrote it as an integer.
		return &ProtocolError{Code: code, Message: state.Error.Get("message").Str(), Data: string(state.Error.Get("data"))}
	}
	for key, value := range state.Result.Members() {
		switch name := string(key); name {
		case "resultType":
			w.resultType(value.Str())
		case "_meta":
			w.meta = value
		default:
			w.EscapedKey(name).Raw(value)
		}
	}
	return nil
}
