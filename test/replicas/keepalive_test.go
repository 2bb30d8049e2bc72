//go:build external && unix

package replicas

import (
	"context"
	"fmt"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/test/internal/daemon"
)

// quietCall outlasts nginx's read timeout, which is 3 seconds here.
const quietCall = 5 * time.Second

// serveQuietTool returns the URL of nginx in front of a server whose one tool sends nothing until it is done.
func serveQuietTool(t *testing.T, keepAlive, duration time.Duration) string {
	quiet := func(ctx context.Context, call *runtime.Call) error {
		select {
		case <-time.After(duration):
		case <-t.Context().Done():
		}
		call.SetText("finished")
		return ctx.Err()
	}
	router := runtime.Router{Tools: []runtime.Tool{{Name: "quiet", Handler: quiet}}}
	server, err := runtime.NewServer(runtime.Options{KeepAlive: keepAlive}, router)
	if err != nil {
		t.Fatal(err)
	}
	backend := httptest.NewServer(server.Handler())
	t.Cleanup(func() { server.Drain(); backend.Close() })
	return daemon.NginxWith(t, "server "+backend.Listener.Addr().String()+";", "proxy_read_timeout 3s;")
}

func TestAQuietCallOutlastsTheReadTimeout(t *testing.T) {
	url, withoutKeepAlive := serveQuietTool(t, 100*time.Millisecond, quietCall), serveQuietTool(t, -1, time.Hour)
	params := &mcp.CallToolParams{Name: "quiet"}
	// The calls only wait, so they all run at once, whatever -parallel is.
	var calls sync.WaitGroup
	defer calls.Wait()
	for _, revision := range []string{stateless, withSessions} {
		kept, dropped := mustConnect(t, url, revision), mustConnect(t, withoutKeepAlive, revision)
		calls.Go(func() {
			result, err := kept.CallTool(t.Context(), params)
			if err != nil || result.Content[0].(*mcp.TextContent).Text != "finished" {
				t.Errorf("the Go client, %s: got %+v, %v", revision, result, err)
			}
		})
		calls.Go(func() {
			if _, err := dropped.CallTool(t.Context(), params); !strings.Contains(fmt.Sprint(err), "Gateway Timeout") {
				t.Errorf("without KeepAlive, %s: got %v, want nginx's 504", revision, err)
			}
		})
	}
	for _, job := range []struct{ client, revision string }{
		{"client-2", stateless}, {"client-2", withSessions}, {"sdk-1", withSessions},
	} {
		node := testenv.Node(t, "clients.mjs")
		node.Stdin = strings.NewReader(fmt.Sprintf(
			`{"client":%q,"revision":%q,"server":{"url":%q},"script":[{"method":"tools/call","params":{"name":"quiet"}}]}`,
			job.client, job.revision, url))
		calls.Go(func() {
			output, err := node.CombinedOutput()
			for _, want := range []string{`"text":"finished"`, `"errors":[]`, `"revision":"` + job.revision + `"`} {
				if err != nil || !strings.Contains(string(output), want) {
					t.Errorf("the TypeScript client %s: got %s, %v; want %s in it", job.client, output, err, want)
				}
			}
		})
	}
}
