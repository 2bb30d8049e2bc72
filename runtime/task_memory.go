package runtime

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"
)

// NewMemoryTaskStore returns a store that keeps tasks in this process, and starts
// each at once. It refuses new tasks while it holds maxTasks of them, or maxBytes
// of their arguments and results. Zero means the default: 10,000 tasks and 256 MiB.
func NewMemoryTaskStore(maxTasks, maxBytes int) TaskStore {
	return &memoryStore{
		maxTasks: cmp.Or(maxTasks, 10_000), maxBytes: cmp.Or(maxBytes, 256<<20),
		tasks: map[string]*memoryTask{},
	}
}

type memoryStore struct {
	maxTasks, maxBytes int
	running            sync.WaitGroup

	mu      sync.Mutex
	run     func(context.Context, string, []byte) error
	tasks   map[string]*memoryTask
	bytes   int
	stopped bool
}

type memoryTask struct {
	StoredTask
	// requestBytes and cancel are set until the task's run returns.
	requestBytes int
	cancel       context.CancelFunc
	expiry       *time.Timer
}

func (m *memoryStore) Start(run func(context.Context, string, []byte) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.maxTasks < 0 || m.maxBytes < 0:
		return errors.New("one of its limits is negative; leave it zero for the default")
	case m.run != nil:
		return errors.New("another server uses it; give each server a store of its own")
	}
	m.run = run
	return nil
}

func (m *memoryStore) Create(ctx context.Context, id string, request []byte, stored StoredTask) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	size := len(request) + len(stored.State)
	switch {
	case m.stopped:
		return errors.New("the server has stopped")
	case len(m.tasks) >= m.maxTasks:
		return busy("stored tasks", m.maxTasks)
	case m.bytes+size > m.maxBytes:
		return m.outOfBytes()
	}
	// The run keeps the values of the call's context, but outlives the call.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	task := &memoryTask{StoredTask: stored, requestBytes: len(request), cancel: cancel}
	task.expiry = time.AfterFunc(time.Until(stored.Expires), func() { m.expire(id) })
	m.tasks[id], m.bytes = task, m.bytes+size
	m.running.Go(func() {
		defer m.endRun(task)
		_ = m.run(ctx, id, request) // It fails only when the server stops, so there is no point in a retry.
	})
	return nil
}

func (m *memoryStore) outOfBytes() error { return busy("bytes of stored tasks", m.maxBytes) }

func (m *memoryStore) endRun(task *memoryTask) {
	m.mu.Lock()
	defer m.mu.Unlock()
	task.cancel()
	m.bytes -= task.requestBytes
	task.requestBytes, task.cancel = 0, nil
}

func (t *memoryTask) cancelRun() {
	if t.cancel != nil {
		t.cancel()
	}
}

func (m *memoryStore) Get(_ context.Context, id string) (StoredTask, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	task := m.tasks[id]
	if task == nil {
		return StoredTask{}, ErrNotFound
	}
	return task.StoredTask, nil
}

func (m *memoryStore) Update(_ context.Context, id string, change func(*StoredTask) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	task := m.tasks[id]
	if task == nil {
		return ErrNotFound
	}
	next := task.StoredTask
	if err := change(&next); err != nil {
		return err
	}
	// Even in a full store, a task must be able to end and to say why.
	const smallState = 2048
	growth := len(next.State) - len(task.State)
	if growth > 0 && len(next.State) > smallState && m.bytes+growth > m.maxBytes {
		return m.outOfBytes()
	}
	task.StoredTask, m.bytes = next, m.bytes+growth
	if next.Done {
		task.cancelRun()
	}
	m.scheduleExpiry(id, task)
	return nil
}

func (m *memoryStore) expire(id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if task := m.tasks[id]; task != nil {
		m.scheduleExpiry(id, task)
	}
}

// scheduleExpiry forgets a task if its time has come, and otherwise sets its timer. The caller holds m.mu.
func (m *memoryStore) scheduleExpiry(id string, task *memoryTask) {
	if left := time.Until(task.Expires); left > 0 {
		task.expiry.Reset(left)
		return
	}
	task.expiry.Stop()
	task.cancelRun()
	m.bytes -= len(task.State)
	delete(m.tasks, id)
}

// stop gives the running tasks time to finish, and then ends their contexts.
func (m *memoryStore) stop(grace time.Duration) {
	m.mu.Lock()
	m.stopped = true
	m.mu.Unlock()
	finished := make(chan struct{})
	go func() {
		m.running.Wait()
		close(finished)
	}()
	if waitFor(finished, grace) {
		return
	}
	m.mu.Lock()
	for _, task := range m.tasks {
		task.cancelRun()
	}
	m.mu.Unlock()
	waitFor(finished, cancelTimeout)
}
