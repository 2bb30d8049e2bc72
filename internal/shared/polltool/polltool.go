// Package polltool has the names and limits of the two tools that task=poll
// makes. The generator writes their schemas, and the runtime answers them.
package polltool

// StatusSuffix follows a tool's name to make the name of its status tool.
const StatusSuffix = "_status"

// The arguments of the status tool.
const (
	TaskID      = "task_id"
	WaitSeconds = "wait_seconds"
	Cancel      = "cancel"
)

// The members of both tools' results, besides TaskID.
const (
	Status  = "status"
	Message = "message"
	Result  = "result"
	Error   = "error"
)

// The status tool waits by default, because a model cannot pause between two calls.
// The limit is below the 60 seconds after which the TypeScript SDK's client gives up.
const (
	DefaultWaitSeconds = 20
	MaxWaitSeconds     = 50
)
