package runtime

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/taskstate"
)

const (
	// taskStoreTimeout limits one operation on the store.
	taskStoreTimeout = 10 * time.Second
	// taskPollInterval is how often clients are asked to poll, and the longest
	// that a server takes to notice what another replica has done to a task.
	taskPollInterval = time.Second
)

// errTaskStoreDown stands for every failure of the store. The cause may name hosts and users, so it is only logged.
var errTaskStoreDown = refuse(http.StatusServiceUnavailable, CodeInternalError,
	"the task store is unavailable; the server's log has the cause")

// taskTable reads and changes a server's tasks. A server has one only if it has a task tool or Options.Tasks.
type taskTable struct {
	server *Server
	store  TaskStore

	mu sync.Mutex
	// watchers holds, by task id, the channels that are signalled when this process changes the task.
	watchers map[string][]chan struct{}
}

func newTaskTable(s *Server, store TaskStore) *taskTable {
	return &taskTable{server: s, store: store, watchers: map[string][]chan struct{}{}}
}

func (t *taskTable) start() error {
	if err := t.store.Start(t.run); err != nil {
		return fmt.Errorf("starting the task store: %w", err)
	}
	return nil
}

func hasTasks(c *catalog) bool { return c.tasks != nil }

// prepareTasks checks the task tools of a catalog that is not in use yet. It gives
// the catalog the default store if it needs one.
func (c *catalog) prepareTasks(s *Server) error {
	needed := false
	for _, e := range c.entries[KindTool] {
		needed = needed || e.Tool.Task != ""
		if err := c.checkTaskMode(e); err != nil {
			return fmt.Errorf("tool %q of %s: %w", e.Name, e.router, err)
		}
	}
	if !needed || c.tasks != nil {
		return nil
	}
	c.tasks = newTaskTable(s, NewMemoryTaskStore(0, 0))
	return c.tasks.start()
}

func (c *catalog) checkTaskMode(e *entry) error {
	switch e.Tool.Task {
	case "", TaskOptional, TaskRequired, TaskPollStatus:
		return nil
	case TaskPoll:
		return c.checkStatusTool(e)
	}
	return fmt.Errorf("its Task is %q; use TaskOptional, TaskRequired or TaskPoll", e.Tool.Task)
}

// checkTaskStore returns an error if the server has a task store, and cannot read from it.
func (s *Server) checkTaskStore(ctx context.Context) error {
	tasks := s.catalog.Load().tasks
	if tasks == nil {
		return nil
	}
	_, err := tasks.store.Get(ctx, "")
	if err != nil && !errors.Is(err, ErrNotFound) {
		return fmt.Errorf("the task store is unavailable: %w", err)
	}
	return nil
}

// stopTasks lets the tasks in memory finish, since they end with the process.
// Any other store belongs to the program, which closes it.
func (s *Server) stopTasks() {
	if tasks := s.catalog.Load().tasks; tasks != nil {
		if store, ok := tasks.store.(*memoryStore); ok {
			store.stop(s.opts.GracePeriod)
		}
	}
}

// use runs one operation on the store, and returns an error that a client may see.
func (t *taskTable) use(ctx context.Context, operation func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, taskStoreTimeout)
	defer cancel()
	err := operation(limited)
	refusal, refused := errors.AsType[*ProtocolError](err)
	switch {
	case refused && refusal.Code == CodeBusy:
		return refuse(http.StatusServiceUnavailable, CodeBusy, "%s", refusal.Message)
	case refused:
		return refusal
	case err == nil, errors.Is(err, ErrNotFound):
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	}
	t.server.opts.Logger.Error("the task store failed", "error", err)
	return errTaskStoreDown
}

func decodeTaskState(data []byte) (*taskstate.State, error) {
	state, err := taskstate.Decode(data)
	if err != nil {
		return nil, asProtocolError(err)
	}
	return state, nil
}

// get returns a task's state, or ErrNotFound.
func (t *taskTable) get(ctx context.Context, id string) (*taskstate.State, error) {
	var stored StoredTask
	err := t.use(ctx, func(ctx context.Context) (err error) {
		stored, err = t.store.Get(ctx, id)
		return err
	})
	if err != nil {
		return nil, err
	}
	return decodeTaskState(stored.State)
}

// getFor returns the state of a task that belongs to r's caller. Anyone else's task is reported as unknown.
func (t *taskTable) getFor(ctx context.Context, r *Request, id string) (*taskstate.State, error) {
	// A store never sees text that could not be an id, which a database might refuse.
	const maxIDLength = 64
	if len(id) > maxIDLength || strings.ContainsFunc(id, func(c rune) bool { return c < '0' || c > 'Z' }) {
		return nil, unknownTask(id)
	}
	state, err := t.get(ctx, id)
	switch {
	case errors.Is(err, ErrNotFound), err == nil && state.Owner != r.caller.identity():
		return nil, unknownTask(id)
	case err != nil:
		return nil, err
	}
	if e := r.server.catalog.Load().byName[KindTool][state.Tool]; e != nil {
		err = checkScopes(r.caller, e.Tool.Scopes)
	}
	return state, err
}

func unknownTask(id string) error {
	return invalidParams("unknown task %s: it does not exist, or has expired", quote(id))
}

// update changes a task's state, and returns the new one. change may also move the time when the task expires.
func (t *taskTable) update(
	ctx context.Context, id string, change func(state *taskstate.State, expires *time.Time),
) (state *taskstate.State, err error) {
	apply := func(stored *StoredTask) (err error) {
		if state, err = decodeTaskState(stored.State); err != nil {
			return err
		}
		change(state, &stored.Expires)
		if !stored.Done {
			state.Updated = time.Now()
		}
		// A task is kept for TaskTTL after it ends, unless change has just made it expire.
		if !stored.Done && state.Done() && stored.Expires.After(state.Updated) {
			stored.Expires = state.Updated.Add(t.server.opts.TaskTTL)
		}
		stored.State, stored.Done = state.Encode(), state.Done()
		return nil
	}
	err = t.use(ctx, func(ctx context.Context) error { return t.store.Update(ctx, id, apply) })
	if err != nil {
		return nil, err
	}
	t.wake(id)
	return state, nil
}

// cancel ends a task, unless it has ended.
func (t *taskTable) cancel(ctx context.Context, id string) (*taskstate.State, error) {
	return t.update(ctx, id, func(state *taskstate.State, _ *time.Time) {
		state.End(taskstate.Cancelled, "", nil, nil)
	})
}

// discard cancels and forgets a task whose id no client will get.
func (t *taskTable) discard(ctx context.Context, id string) {
	// If this fails, the cause has been logged, and the task expires later.
	_, _ = t.update(context.WithoutCancel(ctx), id, func(state *taskstate.State, expires *time.Time) {
		state.End(taskstate.Cancelled, "", nil, nil)
		*expires = time.Unix(0, 0)
	})
}

// await returns a task's state once ready accepts it, or else the state that it has at the timeout.
func (t *taskTable) await(
	ctx context.Context, id string, timeout time.Duration, ready func(*taskstate.State) bool,
) (*taskstate.State, error) {
	changed, unwatch := t.watch(id)
	defer unwatch()
	deadline := time.Now().Add(timeout)
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, taskPollInterval) {
		state, err := t.get(ctx, id)
		left := time.Until(deadline)
		if err != nil || ready(state) || left <= 0 {
			return state, err
		}
		select {
		case <-changed:
		case <-time.After(min(pause, left)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// needsClient reports whether a task has something for its client: an ending or a question.
func needsClient(state *taskstate.State) bool { return state.Status() != taskstate.Working }

func (t *taskTable) watch(id string) (changed <-chan struct{}, unwatch func()) {
	watcher := make(chan struct{}, 1)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watchers[id] = append(t.watchers[id], watcher)
	return watcher, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.watchers[id] = slices.DeleteFunc(t.watchers[id], func(other chan struct{}) bool { return other == watcher })
		if len(t.watchers[id]) == 0 {
			delete(t.watchers, id)
		}
	}
}

func (t *taskTable) wake(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, watcher := range t.watchers[id] {
		select {
		case watcher <- struct{}{}:
		default:
		}
	}
}
