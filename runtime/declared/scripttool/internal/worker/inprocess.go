package worker

import (
	"context"
	"fmt"
	"time"

	"github.com/dop251/goja"
)

// TooMuchMemory returns the error of a script that was stopped at its memory limit.
func TooMuchMemory(maxBytes int) error {
	return fmt.Errorf("the script was stopped at its limit of %.6g MiB of memory", float64(maxBytes)/(1<<20))
}

// RunInProcess runs a script in the server's own process, for a program that cannot have a worker.
//
// It contains less than a worker does. All that the heap grows by counts as the script's, and a
// built-in function cannot be stopped: it can run on after the call, or overflow the Go stack.
func RunInProcess(ctx context.Context, program *goja.Program, args string, maxBytes int, fetch Fetch) (Report, error) {
	script := script{vm: goja.New(), program: program, fetch: fetch}
	defer script.vm.Interrupt(nil)
	limit := readUsage().allocated + uint64(maxBytes)
	done := make(chan Report, 1)
	go func() { done <- script.report(args) }()
	checks := time.NewTicker(checkInterval)
	defer checks.Stop()
	for {
		select {
		case report := <-done:
			return report, nil
		case <-ctx.Done():
			return Report{}, context.Cause(ctx)
		case <-checks.C:
			if readUsage().live > limit {
				return Report{}, TooMuchMemory(maxBytes)
			}
		}
	}
}
