package mcptest

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

// taskStopTimeout is how long the end of a test waits for a handler that ignores its context.
const taskStopTimeout = 10 * time.Second

func hasTasks(router runtime.Router) bool {
	return slices.ContainsFunc(router.Tools, func(tool runtime.Tool) bool { return tool.Task != "" })
}

// testStore is the memory store, with tasks that end with the test. A task that
// outlived its test would panic if it wrote to the test's log.
type testStore struct {
	runtime.TaskStore
	// test ends just before the test's cleanup functions run.
	test context.Context
	// running is read-locked by each run.
	running sync.RWMutex
}

func newTestStore(tb testing.TB) *testStore {
	s := &testStore{TaskStore: runtime.NewMemoryTaskStore(0, 0), test: tb.Context()}
	tb.Cleanup(func() {
		stopped := make(chan struct{})
		go func() {
			s.running.Lock()
			defer s.running.Unlock()
			close(stopped)
		}()
		select {
		case <-stopped:
		case <-time.After(taskStopTimeout):
			tb.Errorf("mcptest: a task is still running %s after its context ended", taskStopTimeout)
		}
	})
	return s
}

func (s *testStore) Start(run func(context.Context, string, []byte) error) error {
	return s.TaskStore.Start(func(ctx context.Context, id string, request []byte) error {
		s.running.RLock()
		defer s.running.RUnlock()
		if err := s.test.Err(); err != nil {
			return err
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		stop := context.AfterFunc(s.test, cancel)
		defer stop()
		return run(ctx, id, request)
	})
}
