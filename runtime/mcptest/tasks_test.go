package mcptest_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

func TestTasksEndWithTheirTest(t *testing.T) {
	started := make(chan struct{})
	var returned atomic.Bool
	endless := func(ctx context.Context, _ *runtime.Call) error {
		defer returned.Store(true)
		close(started)
		<-ctx.Done()
		return ctx.Err()
	}
	t.Run("leaves a task running", func(t *testing.T) {
		client := mcptest.New(t, runtime.Router{Tools: []runtime.Tool{
			{Name: "job", Task: runtime.TaskPoll, Handler: endless}, {Name: "job_status", Task: runtime.TaskPollStatus},
		}})
		if _, err := client.CallTool(t.Context(), "job", []byte(`{}`)); err != nil {
			t.Fatal(err)
		}
		<-started
	})
	if !returned.Load() {
		t.Error("the task outlived its test")
	}
}
