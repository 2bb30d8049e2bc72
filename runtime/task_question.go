package runtime

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
	"github.com/mcpgen/mcpgen/runtime/internal/taskstate"
)

// taskQuestions holds what one run has asked.
type taskQuestions struct {
	mu sync.Mutex
	// byRoundTrip is nil until the first question that has no answer decides it for the whole run.
	byRoundTrip *bool
	// times counts how often each question has been asked.
	times map[string]int
}

// ask returns the client's answer to a question of a task's handler. A question at
// the very start is a round trip, as in any other call. A later one waits for its
// answer, because running the handler again from its start would repeat its work.
func (run *taskRun) ask(ctx context.Context, r *Request, name string, question rawjson.Value) (rawjson.Value, error) {
	rd := roundOf(r)
	answer, err := rd.lookUp(name, question)
	if !errors.Is(err, ErrInputRequired) {
		return answer, err
	}
	byRoundTrip, err := run.asksByRoundTrip(ctx)
	if byRoundTrip {
		return nil, ErrInputRequired
	}
	rd.mu.Lock()
	rd.pending = false
	delete(rd.asked, name)
	rd.mu.Unlock()
	if err != nil {
		return nil, err
	}
	return askUntilComplete(question.Get("params"), func() (rawjson.Value, error) {
		return run.askAndWait(ctx, run.questions.nextKey(name, question), question)
	})
}

// asksByRoundTrip reports whether the handler has only just started: the client has
// no id for the task, and the handler has reported no progress.
func (run *taskRun) asksByRoundTrip(ctx context.Context) (bool, error) {
	q := &run.questions
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.byRoundTrip != nil {
		return *q.byRoundTrip, nil
	}
	atStart, chosen := run.number == 1 && !run.progress.hasReported(), false
	err := run.store(ctx, func(state *taskstate.State) {
		chosen = atStart && !state.Announced
		state.RoundTrip = chosen
	})
	if err != nil {
		return false, err
	}
	q.byRoundTrip = &chosen
	return chosen, nil
}

// nextKey returns a question's key. No two questions of a task may share one, so it
// includes the question's digest and how often it has been asked. A run after a crash
// gets the same keys, and so finds the answers that the client has already given.
func (q *taskQuestions) nextKey(name string, question rawjson.Value) string {
	digest := question.Digest()
	key := fmt.Sprintf("%s-%x", name, digest[:12])
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.times == nil {
		q.times = map[string]int{}
	}
	q.times[key]++
	return fmt.Sprintf("%s-%d", key, q.times[key])
}

func (run *taskRun) askAndWait(ctx context.Context, key string, question rawjson.Value) (rawjson.Value, error) {
	err := run.store(ctx, func(state *taskstate.State) {
		if state.Answers[key] == nil {
			state.Questions[key] = question
		}
	})
	if err != nil {
		return nil, err
	}
	limit := run.tasks.server.opts.StateTTL
	var state *taskstate.State
	err = whileStoreIsDown(ctx, func() (err error) {
		state, err = run.tasks.await(ctx, run.id, limit, func(state *taskstate.State) bool { return state.Questions[key] == nil })
		return err
	})
	switch {
	case err != nil:
	case state.Answers[key] != nil:
		return state.Answers[key], nil
	case state.Questions[key] == nil:
		return nil, context.Canceled // The task has ended, or a later run has taken over.
	default:
		err = fmt.Errorf("the client did not answer %s within %s", question.Get("method").Text(), limit)
	}
	return nil, errors.Join(err, run.store(ctx, func(state *taskstate.State) { delete(state.Questions, key) }))
}
