package scripttool

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"runtime"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dlclark/regexp2/v2"
	"go.uber.org/goleak"

	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
)

// withoutWorkers makes every worker seem to hang, and fails the test if a script that was stopped runs on.
func withoutWorkers(t *testing.T) {
	usual, before := startTimeout, goleak.IgnoreCurrent()
	startTimeout = 0
	clock := goleak.IgnoreAnyFunction("github.com/dlclark/regexp2/v2.runClock") // It runs until the last match's deadline.
	t.Cleanup(func() {
		startTimeout = usual
		deadline := time.Now().Add(time.Minute)
		for goleak.Find(before, clock) != nil && time.Now().Before(deadline) {
			runtime.Gosched()
		}
		goleak.VerifyNone(t, before, clock)
	})
}

func TestLimitsHoldWithoutAWorker(t *testing.T) {
	withoutWorkers(t)
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // The limit on memory must not wait for a collection.
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "7") }))
	defer mock.Close()

	small := declared.Options{MaxScriptBytes: 8 << 20}
	for _, c := range []struct {
		script string
		opts   declared.Options
		want   string
	}{
		{"return await api.get('/a') * 6", declared.Options{}, "42<nil>"},
		{"null.x", declared.Options{}, "the script failed: TypeError"},
		{"for (;;) try { for (;;) {} } catch {}", declared.Options{ScriptTimeout: time.Millisecond}, "time limit of 1ms"},
		{"for (;;) try { await api.get('/a') } catch {}", declared.Options{MaxScriptCalls: 2}, "limit of 2 API calls"},
		{"(function f() { f() })()", declared.Options{}, "limit of 1000 nested calls"},
		{"const a = []; while (a.length < 2000) a.push('x'.repeat(1e5)); for (;;) a[0]", small, "limit of 8 MiB"},

		// goja refuses an infinite size with a RangeError, so these fail safely if a guard is missing.
		{"try { 'x'.repeat(Infinity) } catch {}", small, "limit of 8 MiB"},
		{"try { new Uint8Array(Infinity) } catch {}", small, "limit of 8 MiB"},
		{"try { new ArrayBuffer(Infinity) } catch {}", small, "limit of 8 MiB"},
		{"''.padEnd(9 << 20, '')", small, "limit of 8 MiB"},
		{"Array(1e6).fill(0, 0, 1)", small, "limit of 8 MiB"},
		{"try { JSON.parse('['.repeat(1001)) } catch {}", small, "1000 levels of nesting"},
		{"new RegExp('a'.repeat(1e5))", small, "characters in a regular expression"},
		{
			`return [JSON.parse('"\\"' + '['.repeat(1001) + '"').length, Array.from(Uint16Array.of(1, 2)).join('-'),
				new Uint8Array(new ArrayBuffer(4), 1).length, RegExp('a', 'i').test('A'), /a/ instanceof RegExp]`,
			small, `[1002,"1-2",3,true,true]<nil>`,
		},
	} {
		c.opts.BaseURL = mock.URL
		call, closer := openScript(t, c.script, c.opts)
		result, err := call(t.Context(), run.Input{})
		if got := fmt.Sprintf("%s%v", result.JSON, err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.script, got, c.want)
		}
		closer.Close()
		if _, err := call(t.Context(), run.Input{}); !errors.Is(err, errClosed) {
			t.Errorf("after Close, a call gave %v", err)
		}
	}
}

func TestAScriptIsNotBlamedForMemoryWhileItWaits(t *testing.T) {
	withoutWorkers(t)
	var held atomic.Pointer[[64 << 20]byte]
	mock := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		held.Store(new([64 << 20]byte))
		runtime.GC()
		time.Sleep(20 * time.Millisecond) // Memory is checked meanwhile.
	}))
	defer mock.Close()
	call, closer := openScript(t, "await api.get('/a'); for (let i = 0; i < 1e5; i++) {}",
		declared.Options{BaseURL: mock.URL, MaxScriptBytes: 16 << 20})
	defer closer.Close()
	if _, err := call(t.Context(), run.Input{}); err != nil {
		t.Error(err)
	}
}

func TestARunawayRegexpEndsWithoutAWorker(t *testing.T) {
	withoutWorkers(t)
	regexp2.DefaultMatchTimeout = math.MaxInt64 // Other tests have set it to half a minute.
	// With no limit, this match would take centuries. The script makes no request.
	call, closer := openScript(t, `/^(?=a)(a+)+$/.test("a".repeat(64) + "b")`,
		declared.Options{BaseURL: "http://backend.invalid", ScriptTimeout: 100 * time.Millisecond})
	defer closer.Close()
	if _, err := call(t.Context(), run.Input{}); err == nil || !strings.Contains(err.Error(), "time limit") {
		t.Errorf("got %v", err)
	}
}

func TestAScriptInAWorkerLeavesTheRegexpTimeoutAlone(t *testing.T) {
	regexp2.DefaultMatchTimeout = math.MaxInt64
	call, closer := openScript(t, `return /(?=a)a/.test("a")`, declared.Options{BaseURL: "http://backend.invalid"})
	defer closer.Close()
	if _, err := call(t.Context(), run.Input{}); err != nil || regexp2.DefaultMatchTimeout != math.MaxInt64 {
		t.Errorf("the timeout is %v; error: %v", regexp2.DefaultMatchTimeout, err)
	}
}
