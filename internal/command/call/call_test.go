package call_test

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/command/call"
	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/clients"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// outcome is what one run printed and returned.
type outcome struct {
	stdout, stderr string
	err            error
}

// run runs one command line, on a terminal where the user types answers.
func run(t *testing.T, opts call.Options, line, answers string) outcome {
	var stdout, stderr strings.Builder
	if words := strings.Fields(line); len(words) > 0 {
		opts.Tool, opts.Arguments = words[0], words[1:]
	}
	opts.Stdin, opts.Stdout, opts.Stderr = strings.NewReader(answers), &stdout, &stderr
	opts.Interactive, opts.ShowProgress = true, true
	err := call.Run(t.Context(), opts)
	return outcome{stdout.String(), stderr.String(), err}
}

func wantIn(t *testing.T, got outcome, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in %q\nerror: %v\nstderr: %s", part, text, got.err, got.stderr)
		}
	}
}

func (o outcome) wantStdout(t *testing.T, parts ...string) {
	t.Helper()
	if o.err != nil {
		t.Error(o.err)
	}
	wantIn(t, o, o.stdout, parts...)
}

func (o outcome) wantError(t *testing.T, parts ...string) {
	t.Helper()
	wantIn(t, o, cmp.Or(o.err, errors.New("no error")).Error(), parts...)
}

func onCommand(command ...string) call.Options {
	return call.Options{Source: source.Spec{Command: command}}
}

// olderRevisions returns the URL of a proxy that hides that a server speaks the stateless revision.
func olderRevisions(t *testing.T, address string) string {
	server := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	server.ErrorLog = log.New(io.Discard, "", 0) // It logs each stream that the client closes.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") == "server/discover" {
			http.NotFound(w, r)
			return
		}
		clients.Buffered(server).ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL + "/mcp"
}

func TestExample(t *testing.T) {
	t.Parallel()
	program := testenv.Build(t, testenv.Root(), "./examples/everything")
	address := clients.StartHTTP(t, testenv.Command(t, "", program)).Address
	for name, opts := range map[string]call.Options{
		"stdio":               onCommand(program),
		"HTTP":                {On: "http://" + address + "/mcp"},
		"HTTP with a session": {On: olderRevisions(t, address)},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, opts, "", "").wantStdout(t, "test_simple_text")
			run(t, opts, "test_image_content", "").wantStdout(t, "[image, image/png, ")
			run(t, opts, "test_header_param region=zürich", "").wantStdout(t, "zürich")
			run(t, opts, "test_header_param regoin=x", "").wantError(t, "did you mean region?", "nothing was sent")

			got := run(t, opts, "test_tool_with_progress", "")
			wantIn(t, got, got.stderr, "[50/100]")
			got = run(t, opts, "test_error_handling", "")
			if !errors.Is(got.err, call.ErrTool) || got.stdout != "" || !strings.Contains(got.stderr, "intentionally") {
				t.Errorf("a tool error gave %+v", got)
			}

			// An empty line and a wrong value are asked for again, unless the field has a default.
			run(t, opts, "test_elicitation message=Who", "\ny\n\nann\na@example.com\n").wantStdout(t, "accept", "ann")
			got = run(t, opts, "test_elicitation_sep1034_defaults", "y\n\nold\n41\n\n\nn\n")
			got.wantStdout(t, "41", "95.5", "false")
			wantIn(t, got, got.stderr, "got string, want integer")
			got = run(t, opts, "test_elicitation_sep1330_enums", "y\noption1\nvalue2\nopt3\noption1, option2\nvalue1\n")
			got.wantStdout(t, "option2", "opt3")
			wantIn(t, got, got.stderr, "value2 (Second Option)", "opt3 (Option Three)")
			run(t, opts, "test_elicitation message=Who", "n\n").wantStdout(t, "decline")
			run(t, opts, "test_elicitation message=Who", "y\nann\n").wantStdout(t, "cancel")

			opts.NoCheck = true
			got = run(t, opts, "test_elicitation", "")
			wantIn(t, got, got.stderr, "$.message: is required")
			run(t, opts, "unlisted", "").wantError(t, "(code -32602)")
		})
	}
}

func TestTasks(t *testing.T) {
	t.Parallel()
	opts := onCommand(testServer()...)
	opts.Verbose = true
	got := run(t, opts, "task", "y\n")
	got.wantStdout(t, "done")
	wantIn(t, got, got.stderr, "[task] warming up", "Open https://example.com/in",
		`tasks/update {"taskId":"t1","inputResponses":{"q":{"action":"accept"}}}`)
	if n := strings.Count(got.stderr, "Sign in"); n != 1 {
		t.Errorf("the question was asked %d times", n)
	}
	if got := run(t, opts, "task_error", ""); !errors.Is(got.err, call.ErrTool) {
		t.Errorf("a task with a tool error gave %+v", got)
	}
	run(t, opts, "task_failed", "").wantError(t, `"failed"`, "out of order")
	run(t, opts, "task_cancelled", "").wantError(t, `"cancelled"`, "by an operator")
}

// trigger is a writer that calls a function when it is given some text.
type trigger struct {
	text string
	call func()
}

func (w trigger) Write(p []byte) (int, error) {
	if strings.Contains(string(p), w.text) {
		w.call()
	}
	return len(p), nil
}

func TestInterruptCancelsTheWork(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ tool, running, want string }{
		{"task_endless", "forever", `tasks/cancel {"taskId":"t1"}`},
		{"hang", "stuck", `notifications/cancelled {"requestId":3}`},
	} {
		ctx, interrupt := context.WithCancel(t.Context())
		opts := onCommand(testServer()...)
		opts.Tool, opts.Stdout, opts.Stderr = c.tool, io.Discard, trigger{c.running, interrupt}
		opts.ShowProgress, opts.Verbose = true, true
		outcome{err: call.Run(ctx, opts)}.wantError(t, c.want)
		interrupt()
	}
}

func TestServerThatExitsOrHangs(t *testing.T) {
	t.Parallel()
	opts := onCommand(testServer()...)
	run(t, opts, "exit", "").wantError(t, "exit status 3", "fatal error")
	// The timeout grows until the server has had time to reach the tool.
	for opts.Source.Timeout = 100 * time.Millisecond; !t.Failed(); opts.Source.Timeout *= 2 {
		got := run(t, opts, "hang", "")
		got.wantError(t, "timed out after "+opts.Source.Timeout.String())
		if got.err != nil && strings.Contains(got.err.Error(), `stuck \u001b[2J`) {
			return
		}
	}
}

// A request for something that call does not offer is refused, and the call goes on.
func TestUnofferedRequest(t *testing.T) {
	t.Parallel()
	run(t, onCommand(testServer()...), "roots", "").wantStdout(t, "code -32601")
}

func TestControlCodesAreEscaped(t *testing.T) {
	t.Parallel()
	opts := onCommand(testServer()...)
	run(t, opts, "", "").wantStdout(t, `\u001b[2J`)
	run(t, opts, "codes", "").wantStdout(t, `a\u001b[2J\u009b\u000db`+"\n\tc\uFFFD\n")

	opts.JSON = true
	got := run(t, opts, "codes", "")
	got.wantStdout(t, `\u009b`)
	text := jsontree.MustParse(got.stdout).Get("content").Items()[0].Get("text").Text()
	if text != "a\x1b[2J\u009b\rb\r\n\tc\uFFFD" {
		t.Errorf("--json changed the text to %q", text)
	}
}
