package runtime_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

func hundredTools(tb testing.TB) *runtime.Server {
	many := slices.Repeat(fixture().Tools[:1], 100)
	for i := range many {
		many[i].Name, many[i].Aliases = fmt.Sprint("add_", i), nil
	}
	return newServer(tb, runtime.Options{}, tools(many...))
}

func smallCall() string {
	return newClient(nil, modern).toolCall("add", `{"a":1,"b":2,"label":"small"}`,
		`"io.modelcontextprotocol/clientInfo":{"name":"bench","version":"1"}`)
}

// roundTripper returns a function that sends a request over pipes and waits for its result, without allocating.
func roundTripper(tb testing.TB, request string) func() {
	serverIn, toServer := io.Pipe()
	fromServer, serverOut := io.Pipe()
	server, served := hundredTools(tb), make(chan error)
	go func() { served <- server.Serve(tb.Context(), serverIn, serverOut) }()
	tb.Cleanup(func() {
		if err := errors.Join(toServer.Close(), <-served); err != nil {
			tb.Error(err)
		}
	})
	line, replies := []byte(request+"\n"), bufio.NewReaderSize(fromServer, 1<<20)
	return func() {
		_, _ = toServer.Write(line)
		reply, err := replies.ReadSlice('\n')
		if err != nil || !bytes.Contains(reply[:40], []byte(`"result"`)) ||
			bytes.Contains(reply[max(0, len(reply)-200):], []byte("isError")) {
			tb.Fatalf("got %s, %v", reply, err)
		}
	}
}

func TestAllocations(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector empties pools at random")
	}
	// These are the input line, the request, and the call's string argument.
	for request, limit := range map[string]float64{smallCall(): 3, newClient(t, modern).message("tools/list", ""): 2} {
		if got := testing.AllocsPerRun(500, roundTripper(t, request)); got > limit {
			t.Errorf("%v allocations, want at most %v: %s", got, limit, request)
		}
	}
}

func BenchmarkCall(b *testing.B) { benchmark(b, roundTripper(b, smallCall())) }

func BenchmarkList(b *testing.B) {
	benchmark(b, roundTripper(b, newClient(nil, modern).message("tools/list", "")))
}

// discard is a response that costs nothing, so that only the handler is measured.
type discard struct {
	header http.Header
	status int
}

func (d *discard) Header() http.Header              { return d.header }
func (d *discard) WriteHeader(status int)           { d.status = status }
func (d *discard) Write(p []byte) (int, error)      { return len(p), nil }
func (d *discard) SetReadDeadline(time.Time) error  { return nil }
func (d *discard) SetWriteDeadline(time.Time) error { return nil }

func BenchmarkHTTPHandler(b *testing.B) {
	handler, call := hundredTools(b).Handler(), smallCall()
	body := strings.NewReader(call)
	request, _ := http.NewRequest(http.MethodPost, "http://127.0.0.1:8080/mcp", body)
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {modern}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"add"},
	}
	response := &discard{header: http.Header{}}
	benchmark(b, func() {
		body.Reset(call)
		handler.ServeHTTP(response, request)
		if response.status != http.StatusOK {
			b.Fatal(response.status)
		}
	})
}

func benchmark(b *testing.B, run func()) {
	b.ReportAllocs()
	for b.Loop() {
		run()
	}
}
