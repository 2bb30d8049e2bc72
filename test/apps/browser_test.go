//go:build external

// Package apps loads MCP Apps in a real browser, under the host in test/node/apps-host.mjs.
package apps

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/internal/testing/clients"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/runtime"
)

type report struct {
	Error               string
	Polls               []pollReport
	WithCSP, WithoutCSP string
}

type pollReport struct {
	Revision string
	Shown    []string
	Votes    []int
	Border   bool
}

func TestAppsInABrowser(t *testing.T) {
	script := filepath.Join(t.TempDir(), "host.js")
	testenv.Output(t, testenv.Node(t,
		"node_modules/rolldown/bin/cli.mjs", "apps-host.mjs", "--platform", "browser", "--file", script))
	program := testenv.Build(t, testenv.Root(), "./examples/poll")
	poll := clients.StartHTTP(t, testenv.Command(t, testenv.Root(), program))
	declared, _ := assetServer(t)
	undeclared, strayRequests := assetServer(t)

	reports := make(chan report, 1)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `<!doctype html><meta charset="utf-8"><body><script type="module" src="/host.js"></script>`)
	})
	mux.HandleFunc("GET /host.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, script) })
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: poll.Address})
	mux.Handle("/poll/mcp", http.StripPrefix("/poll", clients.Buffered(proxy)))
	mux.Handle("/probe/mcp", probeServer(t, declared, undeclared).Handler())
	mux.HandleFunc("POST /report", func(_ http.ResponseWriter, r *http.Request) {
		var got report
		if err := json.NewDecoder(r.Body).Decode(&got); err != nil {
			got.Error = err.Error()
		}
		reports <- got
	})
	host := httptest.NewServer(mux)
	t.Cleanup(host.Close)

	shown := []string{"Lunch?", "<b>soup</b>: 0", "salad: 1", ""}
	want := report{
		Polls:      []pollReport{{"2025-11-25", shown, []int{0, 1}, true}, {"2026-07-28", shown, []int{0, 1}, true}},
		WithCSP:    "loaded loaded blocked blocked",
		WithoutCSP: "blocked blocked blocked blocked",
	}
	if diff := cmp.Diff(want, browse(t, host.URL, reports)); diff != "" {
		t.Errorf("the host's report (-want +got):\n%s", diff)
	}
	if n := strayRequests.Load(); n != 0 {
		t.Errorf("the origin that no page declared got %d requests", n)
	}
}

// assetServer serves an empty script to any page, and counts its requests.
func assetServer(t *testing.T) (origin string, requests *atomic.Int64) {
	requests = new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Content-Type", "text/javascript")
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

// probeServer serves a page that loads a script from each origin, and then fetches from it.
// At one URI it declares the first origin, and at the other it declares nothing.
func probeServer(t *testing.T, declared, undeclared string) *runtime.Server {
	page := func(_ context.Context, call *runtime.Call) error {
		call.SetText(fmt.Sprintf(`<!doctype html><body><script>
			const script = (src) => new Promise((onload, onerror) =>
				document.body.append(Object.assign(document.createElement("script"), { src, onload, onerror })));
			const attempts = [%q, %q].flatMap((origin) => [script(origin), fetch(origin)]);
			Promise.all(attempts.map((attempt) => attempt.then(() => "loaded", () => "blocked")))
				.then((outcomes) => (document.title = outcomes.join(" ")));
			</script>`, declared, undeclared))
		return nil
	}
	const pageType = "text/html;profile=mcp-app"
	meta := fmt.Sprintf(`{"ui":{"csp":{"connectDomains":[%q],"resourceDomains":[%[1]q]}}}`, declared)
	server, err := runtime.NewServer(runtime.Options{}, runtime.Router{Resources: []runtime.Resource{
		{URI: "ui://probe/declared", MIMEType: pageType, Meta: meta, Handler: page},
		{URI: "ui://probe/silent", MIMEType: pageType, Handler: page},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return server
}

// browse opens a page in headless Chromium, and closes the browser once the page has reported.
func browse(t *testing.T, page string, reports <-chan report) report {
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--user-data-dir=" + t.TempDir(), "--enable-logging=stderr",
		// The browser must reach nothing but the test's own servers.
		"--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root with its sandbox.
	}
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	defer stop()
	var log strings.Builder
	browser := exec.CommandContext(ctx, "chromium", append(args, page)...)
	browser.Stderr, browser.WaitDelay = &log, 30*time.Second
	browser.Cancel = func() error { return browser.Process.Signal(syscall.SIGTERM) }
	exited := make(chan error)
	go func() { exited <- browser.Run() }()
	select {
	case got := <-reports:
		stop()
		<-exited
		return got
	case err := <-exited:
		t.Fatalf("chromium ended before the page reported: %v\n%s", err, &log)
		return report{}
	}
}
