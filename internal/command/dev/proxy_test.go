package dev

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// lines collects the messages that one side receives.
type lines chan string

func (l lines) Write(p []byte) (int, error) {
	l <- strings.TrimSpace(string(p))
	return len(p), nil
}

// want checks that exactly these messages have arrived, each containing its text.
func (l lines) want(t *testing.T, texts ...string) {
	t.Helper()
	synctest.Wait()
	var got []string
	for len(l) > 0 {
		got = append(got, <-l)
	}
	for i := range max(len(got), len(texts)) {
		if i >= len(got) || i >= len(texts) || !strings.Contains(got[i], texts[i]) {
			t.Fatalf("got  %q\nwant %q", got, texts)
		}
	}
}

// fakeServer is a server whose messages the test writes.
type fakeServer struct {
	*server
	received lines
	output   io.Writer
}

func startFake(p *proxy) *fakeServer {
	stdout, output := io.Pipe()
	f := &fakeServer{received: make(lines, 100), output: output}
	f.server = newServer(f.received, stdout, func(time.Duration) error { return output.Close() })
	p.swap(f.server)
	return f
}

func message(members string) []byte { return []byte(`{"jsonrpc":"2.0",` + members + `}`) }

func (f *fakeServer) say(members string) {
	fmt.Fprintf(f.output, "%s\n", message(members))
	synctest.Wait()
}

func (f *fakeServer) wantRunning(t *testing.T, want bool) {
	t.Helper()
	synctest.Wait()
	running := true
	select {
	case <-f.done:
		running = false
	default:
	}
	if running != want {
		t.Fatalf("running is %t", running)
	}
}

func withProxy(t *testing.T, test func(t *testing.T, p *proxy, host lines)) {
	synctest.Test(t, func(t *testing.T) {
		host := make(lines, 100)
		p := newProxy(host, log.New(io.Discard, "", 0))
		defer p.close(t.Context())
		test(t, p, host)
	})
}

func TestSessionIsReplayed(t *testing.T) {
	withProxy(t, func(t *testing.T, p *proxy, host lines) {
		old := startFake(p)
		p.fromHost(message(`"id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}`))
		old.say(`"id":1,"result":{"capabilities":{"resources":{"subscribe":true}}}`)
		host.want(t, `{"resources":{"subscribe":true,"listChanged":true},"tools":{"listChanged":true},"prompts":{`)
		for _, members := range []string{
			`"method":"notifications/initialized"`,
			`"id":2,"method":"logging/setLevel","params":{"level":"info"}`,
			`"id":3,"method":"resources/subscribe","params":{"uri":"a:kept"}`,
			`"id":4,"method":"resources/subscribe","params":{"uri":"a:dropped"}`,
			`"id":5,"method":"resources/unsubscribe","params":{"uri":"a:dropped"}`,
			`"id":6,"method":"logging/setLevel","params":{"level":"debug"}`,
		} {
			p.fromHost(message(members))
		}

		next := startFake(p)
		next.received.want(t, "2025-06-18", "notifications/initialized", "a:kept", "debug")
		next.say(`"id":"mcpgen-dev-1","result":{}`)
		host.want(t, "tools/list_changed", "prompts/list_changed", "resources/list_changed")
	})
}

func TestSubscriptionOutlivesItsServer(t *testing.T) {
	withProxy(t, func(t *testing.T, p *proxy, host lines) {
		old := startFake(p)
		p.fromHost(message(`"id":7,"method":"subscriptions/listen","params":{"notifications":{"promptsListChanged":true}}`))
		old.say(`"method":"notifications/subscriptions/acknowledged","params":{"notifications":{}}`)
		old.say(`"id":7,"result":{}`)
		host.want(t, `subscriptionId":7},"notifications":{"promptsListChanged":true}`)

		startFake(p).received.want(t, `"id":7,"method":"subscriptions/listen"`)
		host.want(t, `prompts/list_changed","params":{"_meta":{"io.modelcontextprotocol/subscriptionId":7}}`)
		old.wantRunning(t, false)

		p.fromHost(message(`"method":"notifications/cancelled","params":{"requestId":7}`))
		startFake(p).received.want(t)
		host.want(t)
	})
}

func TestTwoServersAskWithOneID(t *testing.T) {
	withProxy(t, func(t *testing.T, p *proxy, host lines) {
		old := startFake(p)
		p.fromHost(message(`"id":"a","method":"tools/call"`))
		next := startFake(p)
		old.say(`"id":1,"method":"elicitation/create"`)
		next.say(`"id":1,"method":"elicitation/create"`)
		next.say(`"method":"notifications/cancelled","params":{"requestId":1}`)
		host.want(t, `"id":"mcpgen-dev-1"`, `"id":"mcpgen-dev-2"`, `"requestId":"mcpgen-dev-2"`)

		p.fromHost(message(`"id":"mcpgen-dev-1","result":{}`))
		old.wantRunning(t, true)
		p.fromHost(message(`"method":"notifications/cancelled","params":{"requestId":"a"}`))
		old.received.want(t, "tools/call", `"id":1,"result"`, "cancelled")
		next.received.want(t)
		old.wantRunning(t, false)
		host.want(t)
	})
}

func TestTaskStaysWithItsServer(t *testing.T) {
	withProxy(t, func(t *testing.T, p *proxy, host lines) {
		old := startFake(p)
		p.fromHost(message(`"id":1,"method":"tools/call"`))
		old.say(`"id":1,"result":{"resultType":"task","taskId":"t","status":"working"}`)
		next := startFake(p)
		for _, status := range []string{"working", "completed"} {
			old.wantRunning(t, true)
			p.fromHost(message(`"id":2,"method":"tasks/get","params":{"taskId":"t"}`))
			old.say(`"id":2,"result":{"status":"` + status + `"}`)
		}
		old.wantRunning(t, false)
		next.received.want(t)
		host.want(t, `"task"`, "working", "completed")
	})
}

func TestReplacedServerIsStoppedInTheEnd(t *testing.T) {
	withProxy(t, func(t *testing.T, p *proxy, host lines) {
		old := startFake(p)
		p.fromHost(message(`"id":1,"method":"tools/call"`))
		startFake(p)
		fmt.Fprintln(old.output, "a stray line")
		time.Sleep(drainLimit)
		old.wantRunning(t, false)
		host.want(t, `"id":1,"error"`)
	})
}

func TestReadLine(t *testing.T) {
	reader := bufio.NewReader(strings.NewReader("\r\na\r\n\nb"))
	for _, want := range []string{"a", "b", ""} {
		if line, err := readLine(reader); string(line) != want || (err != nil) != (want == "") {
			t.Errorf("got %q, %v; want %q", line, err, want)
		}
	}
}
