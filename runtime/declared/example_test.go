package declared_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/httptool"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// A test points a compiled config at a mock of its backend, and gives it its secrets.
func Example() {
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.URL.Path, " with ", r.Header.Get("Authorization"))
	}))
	defer mock.Close()

	ctx := context.Background()
	router, closer, err := MCPConfigRouter(ctx, declared.Options{
		BaseURL:   mock.URL,
		LookupEnv: func(string) (string, bool) { return "test-token", true },
	})
	if err != nil {
		panic(err)
	}
	defer closer.Close()

	server, err := runtime.NewServer(runtime.Options{}, router)
	if err != nil {
		panic(err)
	}
	result, err := server.CallTool(ctx, runtime.Peer{}, "status", nil)
	fmt.Println(string(result), err)
	// Output: {"content":[{"type":"text","text":"/status with Bearer [redacted]"}]} <nil>
}

// MCPConfigRouter is, in short, what mcpgen writes for a config of one HTTP tool.
func MCPConfigRouter(ctx context.Context, options declared.Options) (runtime.Router, io.Closer, error) {
	listing := runtime.Router{Name: "tools.toml", Tools: []runtime.Tool{{Name: "status", InputSchema: `{"type":"object"}`}}}
	return declared.Open(ctx, options, listing, &spec.Config{
		Backend: spec.Backend{Auth: spec.Auth{Type: spec.Bearer, Secret: spec.Setting{Env: "TOKEN"}}, Timeout: 30 * time.Second},
		Tools:   []spec.Tool{{Name: "status", Method: http.MethodGet, Path: "/status"}},
	}, httptool.Open)
}
