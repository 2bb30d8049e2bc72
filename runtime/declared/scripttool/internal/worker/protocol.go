package worker

import "github.com/mcpgen/mcpgen/runtime/declared/internal/run"

const (
	// Variable is set in a process's environment to make it a worker.
	Variable = "MCPGEN_SCRIPT_WORKER"
	// Ready is the line that a worker prints first. All that follows, in both directions, is gob.
	Ready = "mcpgen script worker 1\n"
	// OutOfMemory is what a worker prints to stderr before it exits at its memory
	// limit. The Go runtime prints the same words if the system refuses an allocation.
	OutOfMemory = "out of memory"
)

// Setup is the server's first message.
type Setup struct {
	// Scripts holds the source of each tool's script, by tool name.
	Scripts map[string]string
	// MaxBytes is the memory that one script may hold.
	MaxBytes int
}

// Input is a later message from the server: a Job or a Response. The worker answers each with one Report.
type Input interface{ input() }

// Job asks an idle worker to run a script.
type Job struct {
	Tool string
	// Args is a JSON object.
	Args string
}

// Response answers a Report's Request.
type Response struct {
	Result run.Result
	Error  string
}

// Fetch makes the request in a Report.
type Fetch func(Report) Response

func (Job) input()      {}
func (Response) input() {}

// Report is a message from the worker. Exactly one of Request, JSON and Error is set.
type Report struct {
	// Request is an HTTP request that the script is waiting for. The server
	// makes it, so that only the server has the backend's address and credentials.
	Request *run.Request
	// UnknownOptions names the options of that request that were ignored.
	UnknownOptions []string
	// JSON is the result of a script that has ended, and Error says why one failed.
	JSON  []byte
	Error string
}
