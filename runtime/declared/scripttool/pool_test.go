package scripttool

import (
	"log"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/declared/scripttool/internal/worker"
)

func TestSpareWorkersEndAndTheLastIsKept(t *testing.T) {
	const size = 3
	p := newPool(worker.Setup{Scripts: map[string]string{"t": "return 1"}, MaxBytes: 16 << 20}, size)
	p.idleTimeout = time.Millisecond
	p.open(t.Context())
	defer p.Close()
	take := func() *process {
		taken, err := p.take(t.Context(), time.Minute)
		if err != nil {
			t.Fatal(err)
		}
		return taken
	}
	exits := make(chan *process, size)
	for _, taken := range [size]*process{take(), take(), take()} {
		p.release(taken, true)
		go func() {
			<-taken.exited
			exits <- taken
		}()
	}
	for range size - 1 {
		select {
		case <-exits:
		case <-time.After(time.Minute):
			t.Fatal("a spare worker is still running")
		}
	}

	// The timer of the last one may fire at any time, and must change nothing.
	last := take()
	p.release(last, true)
	p.expire(last)
	if again := take(); again != last {
		t.Error("the last idle worker was replaced")
	}
	if report, err := last.exchange(worker.Job{Tool: "t", Args: "{}"}); err != nil || string(report.JSON) != "1" {
		t.Errorf("the last worker answered %+v, %v", report, err)
	}
}

func TestWorkersAreUsedOnceOneStarts(t *testing.T) {
	withoutWorkers(t)
	// The warning comes between the first attempt and the second, from the goroutine that makes both.
	var warned atomic.Bool
	defer log.SetOutput(log.Writer())
	log.SetOutput(onWrite(func() {
		startTimeout = time.Minute
		warned.Store(true)
	}))
	p := newPool(worker.Setup{MaxBytes: 16 << 20}, 1)
	p.retryPause = time.Millisecond
	p.open(t.Context())
	defer p.Close()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		taken, err := p.take(t.Context(), time.Minute)
		if err != nil || !warned.Load() {
			t.Fatalf("warned: %v, error: %v", warned.Load(), err)
		}
		p.release(taken, true)
		if taken != nil {
			return
		}
	}
	t.Error("scripts still run inside the server")
}

type onWrite func()

func (f onWrite) Write(data []byte) (int, error) {
	f()
	return len(data), nil
}

func TestVariablesThatAWorkerInherits(t *testing.T) {
	for variable, want := range map[string]bool{
		"TZ=UTC":                true,
		"Path=/opt/node@22/bin": true,
		"REGION=north":          false,
		"API_KEY=x":             false,
	} {
		if got := isPassed(variable); got != want {
			t.Errorf("%s is passed: %v", variable, got)
		}
	}
}
