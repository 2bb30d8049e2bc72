package model

// TaskMode says whether a tool's calls run as tasks. The values are those of runtime.TaskMode.
type TaskMode string

// The modes. A tool that never runs as a task has none.
const (
	TaskOptional TaskMode = "optional"
	TaskRequired TaskMode = "required"
	TaskPoll     TaskMode = "poll"
	// TaskPollStatus marks the tool that compiling adds for each TaskPoll tool. It has no handler.
	TaskPollStatus TaskMode = "poll-status"
)

// ParseTaskMode returns the mode for a valid value of the key task: true, false, required or poll.
func ParseTaskMode(value string) TaskMode {
	switch value {
	case "true":
		return TaskOptional
	case "false":
		return ""
	}
	return TaskMode(value)
}
