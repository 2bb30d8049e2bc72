//go:build external && unix

package declared

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// collector is a mock of an OTLP/HTTP collector. It keeps the bodies that it gets, by path.
type collector struct {
	mu     sync.Mutex
	bodies map[string]string
}

func (c *collector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if r.Header.Get("Content-Type") != "application/x-protobuf" || r.Header.Get("Api-Key") != "key" {
		// An exporter retries after this status, as if the collector were down, so only a time limit lets mcpserve exit.
		http.Error(w, "wrong headers", http.StatusServiceUnavailable)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bodies[r.URL.Path] += string(body)
}

func TestCommandExportsTelemetry(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"tools.toml": `server = {name = "the-shop", version = "1.0.0"}
		[[tools]]
		name = "count"
		description = "Counts."
		script = "1"
		parameters = [{name = "up_to", type = "integer"}]`})
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"count","arguments":{"up_to":"private"},` +
		`"_meta":{"traceparent":"00-41414141414141414141414141414141-4242424242424242-01",` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`
	// Protobuf holds strings and ids as they are, and the ids above are the letters A and B.
	spans := []string{"tools/call count", "tool_error", "AAAAAAAAAAAAAAAA", "BBBBBBBB"}
	metrics := []string{"mcp.server.operation.duration", "mcpgen.tool.invalid_arguments", "up_to"}
	const endpoint = "OTEL_EXPORTER_OTLP_ENDPOINT=MOCK "
	for _, test := range []struct {
		env, logged string
		want        map[string][]string
	}{
		{endpoint, "", map[string][]string{"/v1/traces": append(spans, "the-shop"), "/v1/metrics": metrics}},
		{"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=MOCK/spans OTEL_SERVICE_NAME=renamed", "", map[string][]string{"/spans": {"renamed"}}},
		{endpoint + "OTEL_TRACES_EXPORTER=None", "", map[string][]string{"/v1/metrics": metrics}},
		{endpoint + "OTEL_METRICS_EXPORTER=prometheus", "only the exporter otlp", map[string][]string{"/v1/traces": spans}},
		{endpoint + "OTEL_SDK_DISABLED=TRUE", "", nil},
		{endpoint + "OTEL_EXPORTER_OTLP_PROTOCOL=grpc", "does not export over gRPC", nil},
		{endpoint + "OTEL_EXPORTER_OTLP_HEADERS=api-key=wrong", "telemetry failed", nil},
	} {
		t.Run(test.env, func(t *testing.T) {
			got := &collector{bodies: map[string]string{}}
			mock := httptest.NewServer(got)
			defer mock.Close()
			cmd := mcpserve(t, filepath.Join(dir, "tools.toml"), "--base-url", mock.URL, "--log-level", "warn")
			cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OTEL_") })
			cmd.Env = append(cmd.Env, "OTEL_EXPORTER_OTLP_HEADERS=api-key=key")
			cmd.Env = append(cmd.Env, strings.Fields(strings.ReplaceAll(test.env, "MOCK", mock.URL))...)
			var log strings.Builder
			cmd.Stdin, cmd.Stderr = strings.NewReader(call), &log
			reply, err := cmd.Output()
			if err != nil || !strings.Contains(string(reply), "invalid arguments") {
				t.Fatalf("got %s, %v\n%s", reply, err, &log)
			}
			if !strings.Contains(log.String(), test.logged) || test.logged == "" && log.Len() > 0 {
				t.Errorf("want %q in the log:\n%s", test.logged, &log)
			}
			got.mu.Lock()
			defer got.mu.Unlock()
			if paths := slices.Sorted(maps.Keys(got.bodies)); !slices.Equal(paths, slices.Sorted(maps.Keys(test.want))) {
				t.Fatalf("the collector got %q", paths)
			}
			for path, words := range test.want {
				for _, word := range words {
					if body := got.bodies[path]; !strings.Contains(body, word) || strings.Contains(body, "private") {
						t.Errorf("%s must have %q, and no argument: %q", path, word, body)
					}
				}
			}
		})
	}
}

func TestCommandPrintsItsVersion(t *testing.T) {
	got := testenv.Output(t, mcpserve(t, "--version"))
	if !regexp.MustCompile(`^mcpserve (v\S+|\(devel\))\n$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
}
