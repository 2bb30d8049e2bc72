package worker

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/dop251/goja"
)

// TooMuchMemory returns the error of a script that was stopped at its memory limit.
func TooMuchMemory(maxBytes int) error {
	return fmt.Errorf("the script was stopped at its limit of %.6g MiB of memory", float64(maxBytes)/(1<<20))
}

// RunInProcess runs a script in the server's own process, for a program that cannot have a worker.
//
// It contains less than a worker does. Memory is measured on the server's heap, and a built-in
// function cannot be stopped once it has started, so [guards] checks the arguments of the riskiest.
func RunInProcess(ctx context.Context, program *goja.Program, args string, maxBytes int, fetch Fetch) (Report, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	vm := goja.New()
	defer vm.Interrupt(nil)
	stop := func(cause error) {
		cancel(cause)
		vm.Interrupt(nil)
	}
	heap := &sharedHeap{limit: uint64(maxBytes), start: readUsage()}
	script := script{vm: vm, program: program, fetch: heap.excusing(fetch), guards: &guards{maxBytes, stop}}
	done := make(chan Report, 1)
	go func() { done <- script.report(args) }()
	checks := time.NewTicker(checkInterval)
	defer checks.Stop()
	for {
		select {
		case report := <-done:
			return report, context.Cause(ctx)
		case <-ctx.Done():
			return Report{}, context.Cause(ctx)
		case <-checks.C:
			if heap.exceeded() {
				return Report{}, TooMuchMemory(maxBytes)
			}
		}
	}
}

// sharedHeap notices a script that holds too much of a heap that other calls use too.
// It blames the script only for what the process allocated while the script was computing.
type sharedHeap struct {
	limit uint64
	start usage

	mu sync.Mutex
	// waiting is true while the script waits for the backend. excused is what was allocated during such waits.
	waiting bool
	excused uint64
}

// excusing returns a fetch during which the script is not blamed.
func (h *sharedHeap) excusing(fetch Fetch) Fetch {
	return func(request Report) Response {
		h.mu.Lock()
		h.waiting = true
		h.mu.Unlock()
		before := readUsage().everAllocated
		response := fetch(request)
		h.mu.Lock()
		defer h.mu.Unlock()
		h.waiting = false
		h.excused += readUsage().everAllocated - before
		return response
	}
}

func (h *sharedHeap) exceeded() bool {
	ceiling := h.start.allocated + h.limit
	h.mu.Lock()
	now := readUsage()
	suspect := !h.waiting && now.everAllocated-h.start.everAllocated-h.excused > h.limit
	h.mu.Unlock()
	if !suspect || now.allocated <= ceiling {
		return false
	}
	runtime.GC() // Garbage does not count, and the server's next collection may be far off.
	return readUsage().live > ceiling
}
