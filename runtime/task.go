package runtime

import (
	"context"
	"time"
)

// TaskMode says whether a tool's calls run as tasks, which outlive the request that starts them.
type TaskMode string

// The modes. A tool that leaves its mode empty never runs as a task.
const (
	// TaskOptional gives a client with the tasks extension a task, unless the call
	// finishes promptly. Any other client waits for the result.
	TaskOptional TaskMode = "optional"
	// TaskRequired always gives a task, and refuses a client without the extension.
	TaskRequired TaskMode = "required"
	// TaskPoll needs no extension. The tool's result has a task's id, which the
	// client passes to a second tool. mcpgen writes the schemas of both.
	TaskPoll TaskMode = "poll"
	// TaskPollStatus marks that second tool. Its name is that of the first, followed
	// by "_status", and the server supplies its handler.
	TaskPollStatus TaskMode = "poll-status"
)

// TaskStore keeps a server's tasks, and decides where and when each one runs. It
// does not look inside them. The stores that come with mcpgen are
// [NewMemoryTaskStore] and the module runtime/rivertasks.
//
// Get and Update return [ErrNotFound] for a task that is unknown or has expired. A store
// that is full returns a [*ProtocolError] with [CodeBusy], which the client sees. Any
// other error is logged, and the client is told that the store is unavailable.
type TaskStore interface {
	// Start is called once, by [NewServer], and does not wait. From then on the store
	// calls run for each task, and calls it again if it returns an error or its process
	// dies. A second call is safe: run knows whether the tool may be repeated.
	Start(run func(ctx context.Context, id string, request []byte) error) error
	// Create stores a new task, and queues it to run with request. The store may
	// forget the request once the task is done.
	Create(ctx context.Context, id string, request []byte, task StoredTask) error
	// Get returns a task.
	Get(ctx context.Context, id string) (StoredTask, error)
	// Update calls change with a task and stores the outcome, as one atomic step.
	// If change returns an error, Update stores nothing and returns that error.
	Update(ctx context.Context, id string, change func(*StoredTask) error) error
}

// StoredTask is the part of a task that changes.
type StoredTask struct {
	// State is read only by the server, which never writes into the slice.
	State []byte
	// Expires is when the store forgets the task.
	Expires time.Time
	// Done is true once the task has ended. When an update sets it, the store
	// ends the context of the task's run, in whichever process that is.
	Done bool
}

// TaskID returns the id of the task that the handler is running as, or "". The id
// stays the same if the task is run again after a crash, so it suits an idempotency key.
func (r *Request) TaskID() string {
	if run := taskRunOf(r); run != nil {
		return run.id
	}
	return ""
}
