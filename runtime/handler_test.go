package runtime_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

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
	want := []string{`inner fail {"x": 1} true true`, `outer fail {"x": 1} true true`,
		"inner half {} true false", "outer half {} false false"}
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

func TestRetiredErrorCodesAreNotSent(t *testing.T) {
	t.Parallel()
	server := newServer(t, runtime.Options{}, tools(
		tool("missing", failing(&runtime.ProtocolError{Code: -32002, Message: "no such file", Data: `{"uri":"a"}`})),
		tool("sign_in", failing(&runtime.ProtocolError{Code: -32042, Message: "sign in"})),
	))
	for _, revision := range []string{modern, legacy} {
		c := connectPipe(t, server, revision)
		c.call("missing", "{}").want(t, "error.code", c.since(modern, "-32602", "-32002"), "error.data.uri", "a")
		c.call("sign_in", "{}").want(t, "error.code", c.since(modern, "-32603", "-32042"))
	}
}

func TestAFloodOfProgressIsCoalesced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		flood := func(ctx context.Context, _ *runtime.Call) error {
			for i := 1; i <= 20_000; i++ {
				runtime.Progress(ctx, float64(i), 20_000, "")
				if i == 10_000 {
					time.Sleep(time.Second)
				}
			}
			return nil
		}
		c := connectPipe(t, newServer(t, runtime.Options{}, tools(tool("flood", flood))), modern)
		var reports []string
		for d := c.call("flood", "{}", `"progressToken":1`); d.at("result") == ""; d = c.next() {
			reports = append(reports, d.at("params.progress"))
		}
		if len(reports) != 34 || !slices.Equal(reports[31:], []string{"32", "10000", "20000"}) {
			t.Errorf("got the reports %q", reports)
		}
	})
}

func TestAHandlerOutwaitsAStalledClientOnlyUntilItsTimeout(t *testing.T) {
	for name, send := range map[string]func(context.Context, int){
		"Progress": func(ctx context.Context, i int) { runtime.Progress(ctx, float64(i), 0, "") },
		"Log":      func(ctx context.Context, _ int) { runtime.Log(ctx, runtime.LevelError, "text") },
		"Roots":    func(ctx context.Context, _ int) { _, _ = runtime.Roots(ctx, "roots") },
	} {
		synctest.Test(t, func(t *testing.T) {
			returned := make(chan struct{})
			chatty := runtime.Tool{Name: "chatty", Timeout: time.Second, Handler: func(ctx context.Context, _ *runtime.Call) error {
				defer close(returned)
				for i := range 20_000 {
					send(ctx, i)
				}
				return ctx.Err()
			}}
			serverIn, toServer := io.Pipe()
			fromServer, serverOut := io.Pipe()
			server := newServer(t, runtime.Options{}, tools(chatty))
			go func() { serverOut.CloseWithError(server.Serve(t.Context(), serverIn, serverOut)) }()
			c, output := newClient(t, legacy), bufio.NewReader(fromServer)
			fmt.Fprintln(toServer, c.message("initialize", `"protocolVersion":"2025-11-25","capabilities":`+everyAbility))
			_, _ = output.ReadString('\n')
			synctest.Wait()

			start := time.Now()
			fmt.Fprintln(toServer, c.toolCall("chatty", "{}", `"progressToken":1`))
			await(t, returned, name+" to return")
			if waited := time.Since(start); waited != time.Second {
				t.Errorf("%s: the handler returned after %s on the test's clock", name, waited)
			}
			toServer.Close()
			rest, _ := io.ReadAll(output)
			lines := strings.Split(strings.TrimSpace(string(rest)), "\n")
			doc(lines[len(lines)-1]).want(t, firstText, "~timed out")
			if len(lines) > 40 {
				t.Errorf("%s: %d messages were kept for the client", name, len(lines))
			}
		})
	}
}
