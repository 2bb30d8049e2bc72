package limits

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	goruntime "runtime"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/test/internal/rig"
	"github.com/mcpgen/mcpgen/test/limits/rich"
)

var long = flag.Bool("long", false, "use larger inputs, and check CPU time too")

const (
	kib = 1 << 10
	mib = 1 << 20
)

// A client talks to a server. connect runs that in this process, so that its allocations can be measured.
type client struct {
	requests io.Writer
	replies  *bufio.Reader
	buffer   []byte
	// giveUp makes a blocked send or receive fail.
	giveUp func()
}

// stuckAfter is how long a test waits for the server before it fails.
const stuckAfter = 2 * time.Minute

func connect(tb testing.TB) client {
	tb.Helper()
	return connectWith(tb, runtime.Options{})
}

func connectWith(tb testing.TB, opts runtime.Options) client {
	tb.Helper()
	opts.GracePeriod = time.Nanosecond
	server, err := runtime.NewServer(opts, rich.MCPRouter())
	if err != nil {
		tb.Fatal(err)
	}
	serverIn, requests := io.Pipe()
	replies, serverOut := io.Pipe()
	done := make(chan error, 1)
	go func() { done <- server.Serve(context.Background(), serverIn, serverOut) }()
	tb.Cleanup(func() {
		requests.Close()
		replies.Close()
		select {
		case err := <-done:
			if err != nil {
				tb.Error(err)
			}
		case <-time.After(stuckAfter):
			tb.Error("the server did not stop")
		}
	})
	c := client{requests, bufio.NewReader(replies), make([]byte, 64*kib), func() {
		stuck := fmt.Errorf("the server neither read nor replied for %v", stuckAfter)
		serverIn.CloseWithError(stuck)
		serverOut.CloseWithError(stuck)
	}}
	c.send(tb, strings.NewReader(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":`+rig.Initialize+"}\n"))
	c.receive(tb)
	return c
}

func request(id int, tool string, arguments io.Reader) io.Reader {
	head := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":`, id, tool)
	return io.MultiReader(strings.NewReader(head), arguments, strings.NewReader("}}\n"))
}

func (c client) send(tb testing.TB, message io.Reader) {
	tb.Helper()
	defer time.AfterFunc(stuckAfter, c.giveUp).Stop()
	// Hiding WriteTo keeps the client's buffers out of the measurements.
	if _, err := io.CopyBuffer(c.requests, struct{ io.Reader }{message}, c.buffer); err != nil {
		tb.Fatal(err)
	}
}

func (c client) receive(tb testing.TB) rig.Reply {
	tb.Helper()
	defer time.AfterFunc(stuckAfter, c.giveUp).Stop()
	line, err := c.replies.ReadBytes('\n')
	if err != nil {
		tb.Fatal(err)
	}
	reply, err := jsontree.Parse(line)
	if err != nil {
		tb.Fatalf("%v in %.200s", err, line)
	}
	return rig.ToolReply(reply)
}

func (c client) call(tb testing.TB, tool, arguments string) rig.Reply {
	tb.Helper()
	c.send(tb, request(1, tool, strings.NewReader(arguments)))
	return c.receive(tb)
}

// A cost is what the whole process spent.
type cost struct {
	allocated uint64
	cpu       time.Duration
}

func (c cost) String() string {
	return fmt.Sprintf("%.1f MiB allocated in %v", float64(c.allocated)/mib, c.cpu.Round(100*time.Microsecond))
}

func measure(work func()) cost {
	var before, after goruntime.MemStats
	goruntime.GC()
	goruntime.ReadMemStats(&before)
	start := cpuTime()
	work()
	cpu := cpuTime() - start
	goruntime.ReadMemStats(&after)
	return cost{after.TotalAlloc - before.TotalAlloc, cpu}
}

// within fails the test if work allocates more than the cap or, in the long form, takes too long.
func within(t *testing.T, memory uint64, work func()) {
	t.Helper()
	const patience = 3 * time.Second
	spent := measure(work)
	t.Log(spent)
	if spent.allocated > memory || *long && spent.cpu > patience {
		t.Errorf("the cap is %v", cost{memory, patience})
	}
}
