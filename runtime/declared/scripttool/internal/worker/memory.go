package worker

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// maxStack is far more than maxCallDepth calls need. Go's default would let a recursion take 1 GB.
	maxStack      = 32 << 20
	checkInterval = 2 * time.Millisecond
	// slack is memory that is not worth acting on: garbage on top of a small limit, or left by a script.
	slack = 32 << 20
)

// memoryLimit ends the process when its script holds too much. The process runs
// nothing else, so all that its heap has grown by belongs to that script.
type memoryLimit struct {
	limit  uint64
	start  usage
	ticker *time.Ticker
}

// usage is in bytes.
type usage struct {
	live      uint64 // found by the last garbage collection
	allocated uint64 // live or not
	fromOS    uint64
	// everAllocated includes what has been freed.
	everAllocated uint64
}

func readUsage() usage {
	samples := [...]metrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/gc/heap/allocs:bytes"},
	}
	metrics.Read(samples[:])
	value := func(i int) uint64 { return samples[i].Value.Uint64() }
	return usage{live: value(0), allocated: value(1), fromOS: value(2) - value(3), everAllocated: value(4)}
}

func limitMemory(maxBytes int) *memoryLimit {
	if runtime.GOOS == "linux" {
		// If the machine runs out of memory, the kernel should kill a worker, not the server.
		_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // only a hint
	}
	const noOverflow = math.MaxInt64 / 4
	m := &memoryLimit{limit: min(uint64(maxBytes), noOverflow), start: readUsage(), ticker: time.NewTicker(checkInterval)}
	m.pause()
	debug.SetMaxStack(maxStack)
	// This makes the collector run before garbage can add up to the limit.
	debug.SetMemoryLimit(int64(m.start.fromOS + m.limit))
	go func() {
		for range m.ticker.C {
			if m.exceeded() {
				exit(OutOfMemory)
			}
		}
	}()
	return m
}

func (m *memoryLimit) exceeded() bool {
	now := readUsage()
	// The second test catches one huge allocation without waiting for the collector to scan it.
	return now.live > m.start.allocated+m.limit || now.allocated > m.start.allocated+2*m.limit+slack
}

func (m *memoryLimit) watch() { m.ticker.Reset(checkInterval) }
func (m *memoryLimit) pause() { m.ticker.Stop() }

// release gives a finished script's memory back to the system, if there is much of it.
func (m *memoryLimit) release() {
	if readUsage().fromOS > m.start.fromOS+min(slack, m.limit/2) {
		debug.FreeOSMemory()
	}
}
