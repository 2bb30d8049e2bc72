package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/mcpgen/mcpgen/runtime"
)

// roleVariable makes the test binary act as a server, or as that server's child.
const roleVariable = "RUNTIME_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "server":
		runtime.Main(runtime.Options{}, fixture(), tools(tool("noisy", noisy)))
	case "child":
		input, _ := io.ReadAll(os.Stdin)
		fmt.Printf("the child read %q\n", input)
	default:
		goleak.VerifyTestMain(m)
	}
}

func inRole(ctx context.Context, role string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, os.Args[0], args...)
	cmd.Env = append(os.Environ(), roleVariable+"="+role, "GORACE=atexit_sleep_ms=0")
	return cmd
}

func noisy(ctx context.Context, _ *runtime.Call) error {
	fmt.Println("the handler printed")
	child := inRole(ctx, "child")
	child.Stdin, child.Stdout = os.Stdin, os.Stdout
	return child.Run()
}

func TestMainKeepsStdioForTheProtocol(t *testing.T) {
	t.Parallel()
	c := newClient(t, modern)
	var stderr strings.Builder
	cmd := inRole(t.Context(), "server", "--groups", "math")
	cmd.Stderr = &stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	go c.receive(stdout)
	c.write = func(line string) { fmt.Fprintln(stdin, line) }
	c.call("noisy", "{}").want(t, firstText, "ok")
	c.call("panic", "{}").want(t, "result.isError", "true")
	c.call("admin", "{}").want(t, "error.code", "-32602")
	if err := errors.Join(stdin.Close(), cmd.Wait()); err != nil {
		t.Error(err)
	}
	for _, want := range []string{"the handler printed", `the child read ""`, "private detail", "fixture_test.go"} {
		if !strings.Contains(stderr.String(), want) {
			t.Errorf("stderr lacks %q:\n%s", want, &stderr)
		}
	}
}

func TestMainReportsABadFlag(t *testing.T) {
	t.Parallel()
	output, err := inRole(t.Context(), "server", "--profile", "draft07").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "//mcp:package profiles=draft07") {
		t.Errorf("got %v: %s", err, output)
	}
}

func TestARequestNeedsARevision(t *testing.T) {
	t.Parallel()
	c := pipeClient(t, newServer(t, runtime.Options{}), legacy)
	c.request("ping", "").want(t, "result", "{}")
	c.request("tools/list", "").want(t, "error.code", "-32602", "error.message", "~initialize")
	c.request("tools/list", "", `"io.modelcontextprotocol/protocolVersion":"2099-01-01"`).want(t,
		"error.code", "-32022", "error.data.requested", "2099-01-01", "error.data.supported.0", modern)
	c.request("initialize", `"protocolVersion":"2099-01-01"`).want(t, "result.protocolVersion", legacy)
}

func TestLongLinesAreRefusedByTheirID(t *testing.T) {
	t.Parallel()
	const limit = 200_000
	c := connectPipe(t, newServer(t, runtime.Options{MaxRequestBytes: limit}), legacy)
	padded := func(size int) string {
		line := c.toolCall("nothing", "{}")
		return "{" + strings.Repeat(" ", size-len(line)) + line[1:]
	}
	c.roundTrip("\n\r\n"+padded(limit)+"\r").want(t, firstText, "ok")
	for _, size := range []int{limit + 1, 4<<16 + 3, 10 * limit} {
		c.roundTrip(padded(size)).want(t, "error.message", "~limit of 200000 bytes", "id", strconv.Itoa(c.lastID))
	}
	c.roundTrip(`{"id":"early","x":"`+strings.Repeat("x", limit)+`"}`).want(t, "id", "early")
	c.call("exit", "{}").want(t, "error.code", "-32603")
	c.call("nothing", "{}").want(t, firstText, "ok")
}

func TestAFullServerStillReadsCancellations(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connectPipe(t, newServer(t, runtime.Options{MaxInFlight: 2}), legacy)
		first := c.startWaiting()
		c.lastID--
		c.call("echo", "{}").want(t, "error.message", "~still in flight")
		second := c.startWaiting()
		c.call("echo", "{}").want(t, "error.code", "-31000")
		c.request("ping", "").want(t, "result", "{}")
		c.write(cancellation(first))
		c.write(cancellation(second))
		synctest.Wait()
		c.call("echo", "{}").want(t, firstText, "{}")
		_ = c.hangUp()
		for extra := range c.incoming {
			t.Errorf("a cancelled call was answered: %s", extra)
		}
	})
}

func TestAToolThatTurnsSlowHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fickle := func(_ context.Context, call *runtime.Call) error {
			if len(call.Arguments()) > 2 {
				time.Sleep(time.Second)
			}
			return nil
		}
		c := connectPipe(t, newServer(t, runtime.Options{}, tools(tool("fickle", fickle))), modern)
		c.call("fickle", "{}")
		start := time.Now()
		for range 50 {
			c.write(c.toolCall("fickle", `{"slow":true}`))
			c.call("fickle", "{}").want(t, "id", strconv.Itoa(c.lastID))
		}
		if held := time.Since(start); held > 0 {
			t.Errorf("50 slow calls held the others up for %s on the test's clock", held)
		}
		for range 50 {
			c.next().want(t, firstText, "ok")
		}
	})
}

// The calls arrive in one read, so they wait in the queue together. The last ones leave no call behind them.
func TestNoReplyWaitsForACallThatBlocks(t *testing.T) {
	for _, names := range []string{"echo nap", "nap echo", "exit nap", "nap exit", "nap nap echo exit echo nap nap", "exit exit"} {
		synctest.Test(t, func(t *testing.T) {
			nap := func(context.Context, *runtime.Call) error { time.Sleep(time.Second); return nil }
			c := connectPipe(t, newServer(t, runtime.Options{}, tools(tool("nap", nap))), modern)
			for range 3 { // Later rounds find idle workers.
				var lines []string
				due := map[string]time.Duration{}
				for name := range strings.FieldsSeq(names) {
					lines = append(lines, c.toolCall(name, "{}"))
					if name == "nap" {
						due[strconv.Itoa(c.lastID)] = time.Second
					}
				}
				start := time.Now()
				c.write(strings.Join(lines, "\n"))
				for range lines {
					id := c.next().at("id")
					if got := time.Since(start); got != due[id] {
						t.Errorf("%s: reply %s came after %s on the test's clock, want %s", names, id, got, due[id])
					}
				}
			}
		})
	}
}

func TestEndOfInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := func(ctx context.Context, _ *runtime.Call) error { time.Sleep(time.Second); return ctx.Err() }
		c := connectPipe(t, newServer(t, runtime.Options{}, tools(tool("slow", slow))), legacy)
		c.startWaiting()
		c.call("ask_twice", "{}")
		c.write(c.toolCall("slow", "{}"))
		start := time.Now()
		go func() { _ = c.hangUp() }()
		for _, want := range []struct {
			after time.Duration
			text  string
		}{{0, "~no longer listening"}, {time.Second, "ok"}, {10 * time.Second, "context canceled"}} {
			c.next().want(t, firstText, want.text)
			if got := time.Since(start); got != want.after {
				t.Errorf("%q came after %s on the test's clock, want %s", want.text, got, want.after)
			}
		}
	})
}

func TestAClientThatDoesNotReadIsHeldBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ran atomic.Int64
		large := func(_ context.Context, call *runtime.Call) error {
			ran.Add(1)
			call.SetText(strings.Repeat("x", 100_000))
			return nil
		}
		server := newServer(t, runtime.Options{MaxInFlight: 4}, tools(tool("large", large)))
		c := newClient(t, modern)
		var input strings.Builder
		for range 200 {
			input.WriteString(c.toolCall("large", "{}") + "\n")
		}
		unread, output := io.Pipe()
		go func() { output.CloseWithError(server.Serve(t.Context(), strings.NewReader(input.String()), output)) }()
		time.Sleep(time.Second)
		if n := ran.Load(); n > 12 {
			t.Errorf("%d results are held for a client that reads none", n)
		}
		replies, err := io.ReadAll(unread)
		if n := strings.Count(string(replies), "\n"); n != 200 || err != nil {
			t.Errorf("got %d replies to 200 requests: %v", n, err)
		}
	})
}

type brokenWriter struct{ err error }

func (w brokenWriter) Write([]byte) (int, error) { return 0, w.err }

func TestServeEndsWhenItCannotWrite(t *testing.T) {
	t.Parallel()
	input, client := io.Pipe()
	defer client.Close()
	go fmt.Fprintln(client, newClient(t, modern).toolCall("wait", "{}", `"progressToken":1`))
	full := errors.New("disk full")
	patient := newServer(t, runtime.Options{GracePeriod: time.Hour})
	if err := patient.Serve(t.Context(), input, brokenWriter{full}); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}

func TestEveryCallGetsItsOwnReply(t *testing.T) {
	t.Parallel()
	const calls = 1000
	c := connectPipe(t, newServer(t, runtime.Options{}), modern)
	for i := range calls {
		c.write(c.toolCall("add", fmt.Sprintf(`{"a":%d,"b":1}`, i)))
	}
	_ = c.hangUp()
	seen := map[string]bool{}
	for reply := range c.incoming {
		reply.want(t, "result.structuredContent.sum", reply.at("id"))
		seen[reply.at("id")] = true
	}
	if len(seen) != calls {
		t.Errorf("got %d replies to %d calls", len(seen), calls)
	}
}

func TestAContextOutlivesItsCallSafely(t *testing.T) {
	t.Parallel()
	kept := make(chan context.Context, 1)
	keep := func(ctx context.Context, _ *runtime.Call) error { kept <- ctx; return nil }
	c := connectPipe(t, newServer(t, runtime.Options{}, tools(tool("keep", keep))), legacy)
	c.call("keep", "{}", `"progressToken":1`, `"traceparent":"00-ab"`)
	ctx := await(t, kept, "the handler's context")
	runtime.Progress(ctx, 1, 0, "too late")
	c.call("echo", "{}").want(t, firstText, "{}")
	r := runtime.RequestFrom(ctx)
	got := fmt.Sprintf("%v %s %s %s %+v", ctx.Err(), r.Method(), r.Revision(), r.Meta("traceparent"), r.Client())
	want := `context canceled tools/call 2025-11-25 "00-ab" ` +
		`{Name:test Version:1 Elicitation:true Sampling:true Roots:true URLElicitation:true Apps:false Capabilities:` + everyAbility + "}"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestACancellationFindsOnlyItsOwnID(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connectPipe(t, newServer(t, runtime.Options{}), legacy)
		const prefix = `"a-long-id-that-differs-at-its-end-`
		for _, id := range []string{prefix + `1"`, prefix + `2"`, `"7"`} {
			c.write(`{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call","params":{"name":"wait"}}`)
		}
		c.write(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":` + prefix + `\u0031"}}`)
		c.write(cancellation(7))
		_ = c.hangUp()
		var answered []string
		for reply := range c.incoming {
			answered = append(answered, reply.at("id"))
		}
		slices.Sort(answered)
		if !slices.Equal(answered, []string{"7", prefix[1:] + "2"}) {
			t.Errorf("got replies to %q", answered)
		}
	})
}
