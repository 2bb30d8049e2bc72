package soak

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/scripttool"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// scriptWorkers is also the most that may run between calls, since script_spin never leaves a worker alive.
const scriptWorkers = 2

// workerGoroutines wait for a worker to exit and read its stderr. An idle worker has them too.
var workerGoroutines = []goleak.Option{
	goleak.IgnoreAnyFunction("os/exec.(*Cmd).Wait"), goleak.IgnoreAnyFunction("os/exec.(*Cmd).writerDescriptor.func1"),
}

// scriptRouters returns the script tools, whose workers end with the test.
func (s *soak) scriptRouters(t *testing.T) []runtime.Router {
	t.Helper()
	return []runtime.Router{
		s.openScripts(t, declared.Options{
			ScriptTimeout: sessionTimeout, MaxScriptWorkers: scriptWorkers, MaxScriptBytes: 16 << 20, MaxScriptCalls: 2,
		}, map[string]string{
			"script":       "return {n: args.n}",
			"script_fetch": "return await api.get('/echo/{n}', args)",
			"script_throw": "throw new Error('failure ' + args.n)",
			"script_hoard": "for (const kept = [];;) kept.push('x'.repeat(1 << 20))",
			"script_flood": "for (;;) await api.get('/echo/{n}', args)",
			"script_wait":  "await api.get('/started/{n}', args); for (;;) {}",
		}),
		// A time limit this short needs a pool of its own, or a slow machine would fail the other scripts.
		s.openScripts(t, declared.Options{ScriptTimeout: 5 * time.Millisecond, MaxScriptWorkers: clientCount * sessionLength},
			map[string]string{"script_spin": "for (;;) {}"}),
	}
}

func (s *soak) openScripts(t *testing.T, opts declared.Options, scripts map[string]string) runtime.Router {
	t.Helper()
	var config spec.Config
	var router runtime.Router
	for name, script := range scripts {
		params := []spec.Param{{Name: "n", Type: spec.Type{Kind: spec.Integer}}}
		config.Tools = append(config.Tools, spec.Tool{Name: name, Script: script, Params: params, Structured: true})
		router.Tools = append(router.Tools, runtime.Tool{Name: name})
	}
	opts.BaseURL, opts.HTTPClient = "http://backend.invalid", &http.Client{Transport: backend{s}}
	router, workers, err := declared.Open(t.Context(), opts, router, &config, scripttool.Open)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := workers.Close(); err != nil {
			t.Error(err)
		}
	})
	return router
}

// backend answers the scripts' requests in memory, with the number that ends the path.
type backend struct{ soak *soak }

func (b backend) RoundTrip(r *http.Request) (*http.Response, error) {
	folder, number := path.Split(r.URL.Path)
	n, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return nil, err
	}
	if folder == "/started/" {
		b.soak.markStarted(n)
	}
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Request: r,
		Body: io.NopCloser(strings.NewReader(`{"n":` + number + `}`)),
	}, nil
}

// children counts this process's children, zombies included. Only Linux has /proc; elsewhere it finds none.
func children() (count int) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, name := range stats {
		stat, _ := os.ReadFile(name) // The process may have exited.
		// The program's name is in parentheses. The state and the parent's id follow it.
		fields := strings.Fields(string(stat)[strings.LastIndex(string(stat), ")")+1:])
		if len(fields) > 1 && fields[1] == strconv.Itoa(os.Getpid()) {
			count++
		}
	}
	return count
}

// descriptors counts the open file descriptors. Like children, it needs /proc.
func descriptors() int {
	open, _ := os.ReadDir("/proc/self/fd")
	return len(open)
}

// checkLeftovers fails the test if a process, a goroutine or a file descriptor outlives the cleanups that follow it.
func checkLeftovers(t *testing.T) {
	t.Helper()
	before, current := descriptors(), goleak.IgnoreCurrent()
	t.Cleanup(func() {
		if err := eventually(t, func() error { return goleak.Find(current) }); err != nil {
			t.Error(err)
		}
		if left, open := children(), descriptors()-before; left > 0 || open > 0 {
			t.Errorf("%d processes and %d file descriptors are left over", left, open)
		}
	})
}

// checkIdleWorkers fails if a worker that should have been killed still runs, or was never waited for.
func checkIdleWorkers() error {
	if running := children(); running > scriptWorkers {
		return fmt.Errorf("%d workers are running between calls, want at most %d", running, scriptWorkers)
	}
	return nil
}
