package scripttool

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
)

func TestLimitsHoldWithoutAWorker(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent()) // A script that was stopped must not run on.
	defer func(usual time.Duration) { startTimeout = usual }(startTimeout)
	startTimeout = 0 // Every worker seems to hang.
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "7") }))
	defer mock.Close()

	for _, c := range []struct {
		script string
		opts   declared.Options
		want   string
	}{
		{"return await api.get('/a') * 6", declared.Options{}, "42<nil>"},
		{"null.x", declared.Options{}, "the script failed: TypeError"},
		{"for (;;) try { for (;;) {} } catch {}", declared.Options{ScriptTimeout: time.Millisecond}, "time limit of 1ms"},
		{"for (;;) try { await api.get('/a') } catch {}", declared.Options{MaxScriptCalls: 2}, "limit of 2 API calls"},
		{"for (const a = [];;) a.push('x'.repeat(1e5))", declared.Options{MaxScriptBytes: 8 << 20}, "limit of 8 MiB"},
		{"(function f() { f() })()", declared.Options{}, "limit of 1000 nested calls"},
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
