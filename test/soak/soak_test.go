// Package soak sends a long mixed stream of requests over each transport.
//
//	go test ./test/soak -v -timeout 30m -calls 1000000
package soak

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/mcpgen/mcpgen/internal/testing/testtools"
	"github.com/mcpgen/mcpgen/runtime"
)

var (
	calls = flag.Int64("calls", 5000, "how many requests to send over each transport")
	seed  = flag.Uint64("seed", 1, "chooses the order of the requests")
)

const (
	clientCount     = 8
	sessionLength   = 250
	warmUpCalls     = 2000
	maxRequestBytes = 32 << 10
	// sessionTimeout is how long one session may take before it counts as hung.
	sessionTimeout = time.Minute
	// heapSlack allows for tables that have grown to their working size. In a
	// million calls, it is less than a byte each.
	heapSlack = 512 << 10
)

// outcome is what the client does after sending a request, which decides how many replies it expects.
type outcome int

const (
	answered       outcome = iota // exactly one reply
	answeredNoID                  // exactly one reply, which may lack the id
	cancelled                     // cancelled while its handler runs: no reply
	cancelledEarly                // cancelled at once: at most one reply
	dropped                       // the connection is cut in mid-request: no reply
)

// kind is a kind of request. In arguments and want, # stands for its number.
type kind struct {
	name, method, tool, arguments string
	outcome                       outcome
	want                          string // text that the reply must contain
	weight                        int
}

var kinds = []kind{
	{"echo", "tools/call", "echo", `{"n":#}`, answered, `"structuredContent":{"n":#,`, 1120},
	{"large", "tools/call", "echo", `{"n":#,"_pad":"` + strings.Repeat("é", 8000) + `"}`,
		answered, `"structuredContent":{"n":#,`, 20},
	{"progress", "tools/call", "slow", `{"n":#}`, answered, `"structuredContent":{"n":#,`, 40},
	{"list", "tools/list", "", `{}`, answered, `"name":"whoami"`, 60},
	{"tool error", "tools/call", "fail", `{"n":#}`, answered, `"text":"failure #"`, 120},
	{"panic", "tools/call", "panic", `{}`, answered, `panic`, 80},
	{"bad arguments", "tools/call", "echo", `{"n":"x#"}`, answered, `"isError":true`, 120},
	{"unknown tool", "tools/call", "absent", `{}`, answered, `"code":-32602`, 60},
	{"unknown method", "absent/method", "", `{}`, answered, `"code":-32601`, 60},
	{"malformed", "tools/call", "echo", `{"n":#,,}`, answeredNoID, `"code":-32700`, 60},
	{"too deep", "tools/call", "echo", `{"n":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + `}`,
		answeredNoID, `"error":`, 30},
	{"too large", "tools/call", "echo", `{"n":#,"_pad":"` + strings.Repeat("x", maxRequestBytes) + `"}`,
		answeredNoID, `"code":-32600`, 20},
	{"cancelled", "tools/call", "wait", `{"n":#}`, cancelled, "", 80},
	{"cancelled early", "tools/call", "echo", `{"n":#}`, cancelledEarly, `"structuredContent":{"n":#,`, 40},
	{"dropped", "tools/call", "echo", `{"n":#}`, dropped, "", 10},

	{"script", "tools/call", "script", `{"n":#}`, answered, `"structuredContent":{"n":#}`, 40},
	{"script with a request", "tools/call", "script_fetch", `{"n":#}`, answered, `"structuredContent":{"n":#}`, 20},
	{"script that throws", "tools/call", "script_throw", `{"n":#}`, answered, `Error: failure #"`, 10},
	// Each of these ends a worker, or may. Starting the next one is slow, so they are rare.
	{"script out of time", "tools/call", "script_spin", `{"n":#}`, answered, `time limit`, 1},
	{"script out of memory", "tools/call", "script_hoard", `{"n":#}`, answered, `limit of 16 MiB`, 1},
	{"script out of requests", "tools/call", "script_flood", `{"n":#}`, answered, `limit of 2 API calls`, 1},
	{"script cancelled", "tools/call", "script_wait", `{"n":#}`, cancelled, "", 1},
	{"script cancelled early", "tools/call", "script", `{"n":#}`, cancelledEarly, `"structuredContent":{"n":#}`, 1},
}

// request is one request. Its number is also its id.
type request struct {
	*kind
	n int64
}

func (r request) fill(text string) string { return strings.ReplaceAll(text, "#", fmt.Sprint(r.n)) }

func (r request) encode(stateless bool) string {
	meta := `"progressToken":#`
	if stateless {
		meta += `,"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}`
	}
	return r.fill(`{"jsonrpc":"2.0","id":#,"method":"` + r.method + `","params":{"_meta":{` + meta + `},` +
		`"name":"` + r.tool + `","arguments":` + r.arguments + `}}`)
}

func (r request) cancellation() string {
	return r.fill(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":#}}`)
}

// check compares a request's replies with those that it expects.
func (r request) check(replies []string) error {
	least, most := 1, 1
	switch r.outcome {
	case cancelled, dropped:
		least, most = 0, 0
	case cancelledEarly:
		least = 0
	default:
	}
	if len(replies) < least || len(replies) > most || len(replies) == 1 && !strings.Contains(replies[0], r.fill(r.want)) {
		return fmt.Errorf("request %d (%s) got %.300q, want %d to %d with %s", r.n, r.name, replies, least, most, r.fill(r.want))
	}
	return nil
}

const (
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
		`"capabilities":{},"clientInfo":{"name":"soak","version":"1"}}}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	noID        = -1
)

// readReply returns the id of a message from the server, or false for a notification.
func readReply(line string) (id int64, isReply bool, err error) {
	message := struct {
		ID     int64
		Method string
	}{ID: noID}
	if err := json.Unmarshal([]byte(line), &message); err != nil {
		return 0, false, fmt.Errorf("%w in %.300q", err, line)
	}
	return message.ID, message.Method == "", nil
}

// soak is one server under test.
type soak struct {
	server   *runtime.Server
	numbered atomic.Int64
	started  sync.Map // maps a request's number to the channel that its handler closes
}

func newSoak(t *testing.T) *soak {
	t.Helper()
	checkLeftovers(t)
	s := new(soak)
	tools := &testtools.Tools{Waiting: s.markStarted}
	var err error
	s.server, err = runtime.NewServer(runtime.Options{
		MaxRequestBytes: maxRequestBytes,
		GracePeriod:     sessionTimeout,
		Logger:          slog.New(slog.DiscardHandler),
	}, append(s.scriptRouters(t), tools.MCPRouter())...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// expectStart returns a channel that is closed once the handler of r has started waiting.
func (s *soak) expectStart(r request) <-chan struct{} {
	started := make(chan struct{})
	s.started.Store(r.n, started)
	return started
}

func (s *soak) markStarted(n int64) {
	if started, ok := s.started.LoadAndDelete(n); ok {
		close(started.(chan struct{}))
	}
}

// session sends requests as one client, and checks what comes back.
type session func(ctx context.Context, stateless bool, requests []request) error

// send sends count requests, from several clients at once. Half of the
// clients use the stateless revision, and half use sessions.
func (s *soak) send(t *testing.T, count int64, run session) {
	t.Helper()
	var weighted []*kind
	for i := range kinds {
		weighted = append(weighted, slices.Repeat([]*kind{&kinds[i]}, kinds[i].weight)...)
	}
	var clients sync.WaitGroup
	var taken atomic.Int64
	for range clientCount {
		clients.Go(func() {
			for !t.Failed() {
				length := min(sessionLength, count+sessionLength-taken.Add(sessionLength))
				if length <= 0 {
					return
				}
				last := s.numbered.Add(length)
				random := rand.New(rand.NewPCG(*seed, uint64(last)))
				requests := make([]request, length)
				for i := range requests {
					requests[i] = request{weighted[random.IntN(len(weighted))], last - length + 1 + int64(i)}
					// One session in each revision starts with every kind, so that a short run has the rare ones too.
					if last <= 2*sessionLength && i < len(kinds) {
						requests[i].kind = &kinds[i]
					}
				}
				ctx, cancel := context.WithTimeout(t.Context(), sessionTimeout)
				if err := run(ctx, last/sessionLength%2 == 0, requests); err != nil {
					t.Error(err)
				}
				cancel()
			}
		})
	}
	clients.Wait()
}

// eventually repeats a check until it passes, and returns its last error if it never does.
func eventually(t *testing.T, check func() error) error {
	for deadline := time.Now().Add(sessionTimeout); ; goruntime.Gosched() {
		if err := check(); err == nil || t.Failed() || time.Now().After(deadline) {
			return err
		}
	}
}

// measure warms the server up, sends it the requests, and checks that it leaked no goroutines, workers or memory.
func (s *soak) measure(t *testing.T, run session) {
	t.Helper()
	atRest := append([]goleak.Option{goleak.IgnoreCurrent()}, workerGoroutines...)
	settle := func() int64 {
		if err := eventually(t, func() error { return errors.Join(goleak.Find(atRest...), checkIdleWorkers()) }); err != nil {
			t.Error(err)
		}
		goruntime.GC()
		goruntime.GC() // The second empties the pools.
		var stats goruntime.MemStats
		goruntime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	s.send(t, warmUpCalls, run)
	before, start := settle(), time.Now()
	s.send(t, *calls, run)
	took, after := time.Since(start), settle()
	goruntime.KeepAlive(s.server)

	t.Logf("%d requests in %s; the heap went from %d to %d KiB",
		s.numbered.Load()-warmUpCalls, took.Round(time.Millisecond), before>>10, after>>10)
	if after > before+heapSlack {
		t.Errorf("the heap grew by %d KiB", (after-before)>>10)
	}
}
