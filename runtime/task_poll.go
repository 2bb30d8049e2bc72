package runtime

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/mcpgen/mcpgen/internal/shared/polltool"
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
	"github.com/mcpgen/mcpgen/runtime/internal/taskstate"
	"github.com/mcpgen/mcpgen/runtime/wire"
)

func (c *catalog) checkStatusTool(e *entry) error {
	name := e.Name + polltool.StatusSuffix
	if status := c.byName[KindTool][name]; status == nil || status.Tool.Task != TaskPollStatus {
		return fmt.Errorf("it has TaskPoll, so it needs a tool %q with TaskPollStatus; keep both tools that mcpgen writes", name)
	}
	return nil
}

// withoutOutputSchema returns a TaskPoll tool as its handler sees it. The listed
// schema describes the task around the handler's result, and not that result.
func withoutOutputSchema(e *entry) *entry {
	inner, tool := *e, *e.Tool
	inner.Tool, tool.OutputSchema = &tool, ""
	return &inner
}

// pollStatus is the handler of every TaskPollStatus tool.
func pollStatus(ctx context.Context, call *Call) error {
	r := call.request
	args, err := readStatusArguments(call.Decoder())
	if err != nil {
		return InvalidArguments(err)
	}
	tasks := r.server.catalog.Load().tasks
	state, err := tasks.getFor(ctx, r, args.id)
	if err == nil && r.server.catalog.Load().byName[KindTool][state.Tool+polltool.StatusSuffix] != r.entry {
		err = unknownTask(args.id)
	}
	switch {
	case err != nil:
	case args.cancel:
		state, err = tasks.cancel(ctx, args.id)
	default:
		state, err = tasks.awaitForClient(ctx, r, args, state)
	}
	err = orUnknownTask(err, args.id)
	if refusal, ok := errors.AsType[*ProtocolError](err); ok && refusal.Code == CodeInvalidParams {
		return errors.New(refusal.Message) // The model chose the id, so it must be able to read the error.
	}
	if err == nil {
		call.SetResult(pollResult(r, args.id, state))
	}
	return err
}

type statusArguments struct {
	id     string
	wait   time.Duration
	cancel bool
}

var statusFields = []wire.Field{
	{Name: polltool.TaskID, Required: true},
	{Name: polltool.WaitSeconds, NotString: true},
	{Name: polltool.Cancel, NotString: true},
}

func readStatusArguments(d *wire.Decoder) (args statusArguments, err error) {
	seconds := polltool.DefaultWaitSeconds
	for o := d.Object(statusFields); o.Next(); {
		switch o.Key {
		case polltool.TaskID:
			wire.DecodeString(d, &args.id)
		case polltool.WaitSeconds:
			wire.DecodeInt(d, &seconds).Minimum("0").Maximum(strconv.Itoa(polltool.MaxWaitSeconds))
		case polltool.Cancel:
			wire.DecodeBool(d, &args.cancel)
		}
	}
	args.wait = time.Duration(seconds) * time.Second
	return args, d.Err()
}

// awaitForClient waits for a task to end, and passes its questions on to the client meanwhile.
func (t *taskTable) awaitForClient(
	ctx context.Context, r *Request, args statusArguments, state *taskstate.State,
) (_ *taskstate.State, err error) {
	for deadline := time.Now().Add(args.wait); !state.Done(); {
		if len(state.Questions) > 0 {
			if state, err = t.relayQuestions(ctx, r, args.id, state); err != nil {
				return nil, err
			}
		}
		// The wait is cut into steps so that it does not hold up a server that is stopping.
		left := time.Until(deadline)
		if left <= 0 || isClosed(r.transport.draining()) || isClosed(r.transport.gone()) {
			break
		}
		if state, err = t.await(ctx, args.id, min(left, taskPollInterval), needsClient); err != nil {
			return nil, err
		}
	}
	return state, nil
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// relayQuestions asks the client of r a task's open questions, and stores the answers.
func (t *taskTable) relayQuestions(
	ctx context.Context, r *Request, id string, state *taskstate.State,
) (*taskstate.State, error) {
	answers := map[string]rawjson.Value{}
	var unanswered error
	for key, question := range sortedObject(state.Questions).Members() {
		answer, err := relayQuestion(ctx, r, string(key), question)
		if err != nil {
			unanswered = err
			continue
		}
		answers[string(key)] = answer
	}
	state, err := t.update(ctx, id, func(state *taskstate.State, _ *time.Time) {
		for key, answer := range answers {
			state.Answer(key, answer)
		}
	})
	return state, errors.Join(err, unanswered)
}

// relayQuestion asks a stored question, which has the form of the latest revision, in the form of r's.
func relayQuestion(ctx context.Context, r *Request, key string, question rawjson.Value) (rawjson.Value, error) {
	kind, params := questionKind(question.Get("method").Str()), question.Get("params")
	isURL, check := params.Get("mode").Str() == "url", requestToAsk
	if isURL {
		check = askingRequest // A client may open URLs and show no forms.
	}
	if _, err := check(ctx, kind); err != nil {
		return nil, err
	}
	var w rawjson.Writer
	switch form := params.Get("requestedSchema"); {
	case isURL && !opensURLs(r):
		return nil, cannotOpenURLs(r)
	case isURL && r.revision.Has(protocol.ElicitationIDs):
		w.Object().MembersExcept(params, "elicitationId")
		w.Key("elicitationId").String(rand.Text())
		params = w.Close()
	case form != nil && !r.revision.Has(protocol.FormChoices):
		older, err := olderForm(form, r.revision)
		if err != nil {
			return nil, err
		}
		w.Object().MembersExcept(params, "requestedSchema")
		w.Key("requestedSchema").Raw(older)
		params = w.Close()
	}
	return ask(ctx, r, key, kind, params)
}
