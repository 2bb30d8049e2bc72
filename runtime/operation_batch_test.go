package runtime_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/mcpgen/mcpgen/runtime"
)

// A call holds its whole result until its reply is built, so the number that run at once decides the memory.
func TestABatchRunsFewCallsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var started atomic.Int64
		finish := make(chan struct{})
		large := tool("large", func(_ context.Context, call *runtime.Call) error {
			started.Add(1)
			<-finish
			call.SetText(strings.Repeat("x", 3000))
			return nil
		})
		c := pipeClient(t, newServer(t, runtime.Options{MaxReplyBytes: 8000}, tools(large)), "2025-03-26").initialize()
		var calls []string
		for range 100 {
			calls = append(calls, c.toolCall("large", "{}"))
		}
		c.write("[" + strings.Join(calls, ",") + "]")
		synctest.Wait()
		if n := started.Load(); n != 16 {
			t.Errorf("%d calls run at once, want 16", n)
		}
		close(finish)
		replies := string(c.next())
		if results, errors := strings.Count(replies, `"result"`), strings.Count(replies, `"error"`); results != 2 || errors != 98 {
			t.Errorf("got %d results and %d errors, want 2 and 98", results, errors)
		}
	})
}
