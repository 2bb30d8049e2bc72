package mcptest_test

import (
	"context"
	"fmt"
	"io"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

func router() runtime.Router {
	return runtime.Router{Tools: []runtime.Tool{
		{Name: "echo", Handler: func(ctx context.Context, call *runtime.Call) error {
			runtime.Progress(ctx, 1, 1, "")
			call.SetResult(&runtime.Result{Structured: string(call.Arguments())})
			return nil
		}},
		{Name: "roots", Handler: func(ctx context.Context, call *runtime.Call) error {
			roots, err := runtime.Roots(ctx, "where")
			call.SetText(fmt.Sprint(roots))
			return err
		}},
		{Name: "fail", Handler: func(context.Context, *runtime.Call) error { return io.EOF }},
	}}
}

func TestCall(t *testing.T) {
	client := mcptest.New(t, router())
	for _, arguments := range []any{"{\n\"N\": 1}", struct{ N int }{1}} {
		var got struct{ N int }
		result := client.Call("echo", arguments)
		result.Decode(&got)
		if got.N != 1 || result.Text != `{"N":1}` {
			t.Errorf("got %+v from %+v", got, result)
		}
		if notes := client.Notifications(); len(notes) != 1 || notes[0].Method != "notifications/progress" {
			t.Errorf("got %s", notes)
		}
	}
	client.Answer("where", `{"roots":[{"uri":"file:///a","name":"a"}]}`)
	if got := client.Call("roots", nil).Text; got != "[{file:///a a}]" {
		t.Errorf("got %q", got)
	}
}

// doomed is a test that is meant to fail.
type doomed struct {
	testing.TB
	failure chan string
}

func (d doomed) Fatalf(format string, args ...any) {
	d.failure <- fmt.Sprintf(format, args...)
	goruntime.Goexit()
}

func TestMistakesFailTheTest(t *testing.T) {
	for want, mistake := range map[string]func(*mcptest.Client){
		`unknown tool "absent"`:    func(c *mcptest.Client) { c.Call("absent", nil) },
		`the handler asks "where"`: func(c *mcptest.Client) { c.Call("roots", nil) },
		"the tool failed: EOF":     func(c *mcptest.Client) { c.Call("fail", nil).Decode(new(int)) },
		"encoding the request":     func(c *mcptest.Client) { c.Call("echo", "{") },
	} {
		test := doomed{t, make(chan string, 1)}
		go func() {
			defer close(test.failure)
			mistake(mcptest.New(test, router()))
		}()
		if got := <-test.failure; !strings.Contains(got, want) {
			t.Errorf("got the failure %q, want %q", got, want)
		}
	}
}
