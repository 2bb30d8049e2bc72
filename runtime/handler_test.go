package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
)

func TestAHandlerThatEndsItsGoroutineIsAnswered(t *testing.T) {
	everywhere(t, []string{"2025-03-26", modern}, func(t *testing.T, connect connector, revision string) {
		contexts := make(chan context.Context, 1)
		exit := func(ctx context.Context, _ *runtime.Call) error { contexts <- ctx; goruntime.Goexit(); return nil }
		c := connect(t, newServer(t, runtime.Options{MaxInFlight: 2}, tools(tool("leave", exit))), revision)
		c.call("leave", "{}").want(t, "error.code", "-32603")
		if ctx := await(t, contexts, "the handler's context"); ctx.Err() == nil {
			t.Error("the handler's context lives on")
		}
		if revision != modern {
			c.roundTrip("["+c.toolCall("exit", "{}")+"]").want(t, "0.error.code", "-32603")
		}
	})
}

func TestAPanicLogsNoArguments(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	panicking := func(context.Context, *runtime.Call) error { panic("broken") }
	broken := runtime.Router{Resources: []runtime.Resource{{URI: "vault://{key}", Handler: panicking}}}
	c := connectPipe(t, newServer(t, runtime.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}, broken), modern)
	c.request("resources/read", `"uri":"vault://secret"`).want(t, "error.code", "-32603")
	_ = c.hangUp()
	if strings.Contains(log.String(), "secret") || !strings.Contains(log.String(), "vault://{key}") {
		t.Errorf("the log must name the template alone:\n%s", &log)
	}
}

func TestNoErrorIsNoInvalidArguments(t *testing.T) {
	if err := runtime.InvalidArguments(nil); err != nil {
		t.Errorf("got %#v", err)
	}
}

func TestAnOutputSchemaNeedsAStructuredResult(t *testing.T) {
	everywhere(t, revisions, func(t *testing.T, connect connector, revision string) {
		const missing = "~neither a structured result nor an error"
		for _, test := range []struct {
			handler       runtime.Handler
			isError, text string
		}{
			{failing(nil), "true", missing},
			{echo, "true", missing},
			{giving(nil), "true", missing},
			{giving(runtime.NewResult(runtime.Text("cached"))), "true", missing},
			{giving(&runtime.Result{IsError: true, Content: []runtime.Content{runtime.Text("denied")}}), "true", "denied"},
			{giving(&runtime.Result{Structured: `{"sum":3}`}), "", `{"sum":3}`},
		} {
			replace := func(runtime.Handler) runtime.Handler { return test.handler }
			c := connect(t, newServer(t, runtime.Options{Middleware: []runtime.Middleware{replace}}), revision)
			c.call("add", `{"a":3}`).want(t, "result.isError", test.isError, firstText, test.text)
		}
	})
}

func TestAnErrorAlwaysHasText(t *testing.T) {
	t.Parallel()
	c := connectPipe(t, newServer(t, runtime.Options{}, tools(tool("mute", failing(errors.New("\n"))))), modern)
	c.call("mute", "{}").want(t, "result.isError", "true", firstText, "the handler failed, and its error has no text")
}

func TestMiddleware(t *testing.T) {
	t.Parallel()
	var seen []string
	watch := func(label string) runtime.Middleware {
		return func(next runtime.Handler) runtime.Handler {
			return func(ctx context.Context, call *runtime.Call) error {
				err := next(ctx, call)
				seen = append(seen, fmt.Sprintf("%s %s %s %t %t",
					label, call.Item().Name, call.Arguments(), err != nil, errors.Is(err, fs.ErrPermission)))
				if call.Item().Name == "half" {
					return nil
				}
				return err
			}
		}
	}
	half := func(_ context.Context, call *runtime.Call) error { call.Structured().Object(); panic("halfway") }
	opts := runtime.Options{Middleware: []runtime.Middleware{watch("outer"), watch("inner")}}
	c := connectPipe(t, newServer(t, opts, tools(tool("half", half))), modern)
	c.call("fail", `{"x": 1}`)
	c.call("half", "{}").want(t, firstText, "ok", "result.structuredContent", "")
	want := []string{`inner fail {"x": 1} true true`, `outer fail {"x": 1} true true`, "inner half {} true false", "outer half {} false false"}
	if !slices.Equal(seen, want) {
		t.Errorf("got %q", seen)
	}
}

func TestAnEncoderReplacesTheResultOnlyIfItIsWritten(t *testing.T) {
	t.Parallel()
	const original = `{"sum":3,"label":""}`
	for _, test := range []struct {
		name, tool, want string
		after            func(*runtime.Call)
	}{
		{"Structured", "add", original, func(call *runtime.Call) { call.Structured().Bytes() }},
		{"both, twice", "add", original, func(call *runtime.Call) { call.Structured(); call.JSONText(); call.Structured() }},
		{"after a text", "echo", `{"a":3}`, func(call *runtime.Call) { call.Structured() }},
		{"written", "add", "{}", func(call *runtime.Call) {
			e := call.Structured()
			e.Object()
			e.EndObject()
			call.Structured()
		}},
	} {
		wrap := func(next runtime.Handler) runtime.Handler {
			return func(ctx context.Context, call *runtime.Call) error {
				defer test.after(call)
				return next(ctx, call)
			}
		}
		t.Run(test.name, func(t *testing.T) {
			c := connectPipe(t, newServer(t, runtime.Options{Middleware: []runtime.Middleware{wrap}}), modern)
			c.call(test.tool, `{"a":3}`).want(t, firstText, test.want, "result.isError", "")
		})
	}
}
