package runtime

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/taskstate"
)

// taskProgress saves the handler's latest progress report in the background, so
// that the handler never waits for the store, and may report in a tight loop.
type taskProgress struct {
	mu                sync.Mutex
	message           string
	reported, stopped bool
	// timer is not nil while a report is waiting to be saved, or has just been saved.
	timer *time.Timer
	saved bool
}

// report makes a progress report the task's status message.
func (run *taskRun) report(done, total float64, message string) {
	switch {
	case message != "":
	case total > 0:
		message = fmt.Sprintf("%.10g of %.10g", done, total)
	default:
		message = fmt.Sprintf("%.10g done", done)
	}
	const maxMessageBytes = 1024
	p := &run.progress
	p.mu.Lock()
	defer p.mu.Unlock()
	p.message, p.reported, p.saved = truncate(message, maxMessageBytes), true, false
	if p.timer == nil {
		p.timer = time.AfterFunc(0, run.saveProgress)
	}
}

func (run *taskRun) saveProgress() {
	p := &run.progress
	p.mu.Lock()
	message, idle := p.message, p.saved || p.stopped
	p.saved = true
	if idle {
		p.timer = nil
	}
	p.mu.Unlock()
	if idle {
		return
	}
	// A failure has been logged, and the task does not depend on its status message.
	_, _ = run.update(context.Background(), func(state *taskstate.State) { state.Message = message })
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer.Reset(taskPollInterval / 2)
}

func (p *taskProgress) hasReported() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.reported
}

func (p *taskProgress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
}
