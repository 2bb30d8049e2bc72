package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

const devMain = `package main

//go:generate go tool mcpgen

import (
	"context"
	"os"

	"github.com/mcpgen/mcpgen/runtime"
)

//mcp:form
type Reply struct {
	Text string ` + "`json:\"text\"`" + `
}

// Ask waits for the user, and then says which build it is.
//
//mcp:tool
func Ask(ctx context.Context) (string, error) {
	var reply Reply
	_, err := runtime.Elicit(ctx, "reply", "Go on?", &reply)
	return reply.Text + " " + build, err
}

// Crash ends the process.
//
//mcp:tool
func Crash() error {
	os.Exit(3)
	return nil
}

func main() { runtime.Main(runtime.Options{Name: "dev", Version: "1"}, MCPRouter()) }
`

// devTool returns a file with one tool, which returns its own name.
func devTool(name string) string {
	return fmt.Sprintf("package main\n\nconst build = %q\n\n// Answers.\n//\n//mcp:tool name=%[1]s\n"+
		"func Tool() string { return build }\n", name)
}

// devHost is the official client, connected to mcpgen dev.
type devHost struct {
	testing.TB
	*mcp.ClientSession
	dir, stderr, temp string
	changed           chan struct{}
	asked             chan chan string // gives the way to answer each question
}

func startDev(tb testing.TB, revision string, files map[string]string) *devHost {
	h := &devHost{
		TB: tb, dir: testenv.Module(tb, files), stderr: filepath.Join(tb.TempDir(), "stderr"), temp: tb.TempDir(),
		changed: make(chan struct{}, 100), asked: make(chan chan string),
	}
	stderr, err := os.Create(h.stderr)
	h.must(err)
	defer stderr.Close()
	cmd := testenv.Command(tb, h.dir, "mcpgen", "dev")
	cmd.Stderr, cmd.Env = stderr, append(cmd.Environ(), "GOTMPDIR="+h.temp)

	client := mcp.NewClient(&mcp.Implementation{Name: "host", Version: "1"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { h.changed <- struct{}{} },
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			answer := make(chan string)
			h.asked <- answer
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"text": <-answer}}, nil
		},
	})
	transport := &mcp.CommandTransport{Command: cmd, TerminateDuration: time.Minute}
	h.ClientSession, err = client.Connect(tb.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	h.must(err)
	if got := h.InitializeResult().ProtocolVersion; got != revision {
		tb.Fatalf("the session speaks %s", got)
	}
	return h
}

func (h *devHost) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatalf("%v\n%s", err, testenv.Read(h, h.stderr))
	}
}

// save writes a file as many editors do, by renaming a temporary file over it.
func (h *devHost) save(name, content string) {
	temporary := filepath.Join(filepath.Dir(name), ".saving")
	testenv.Write(h, h.dir, map[string]string{temporary: content})
	h.must(os.Rename(filepath.Join(h.dir, temporary), filepath.Join(h.dir, name)))
}

func (h *devHost) call(tool string) string {
	result, err := h.CallTool(h.Context(), &mcp.CallToolParams{Name: tool})
	if err != nil {
		return err.Error()
	}
	return result.Content[0].(*mcp.TextContent).Text
}

func (h *devHost) wantCall(tool, want string) {
	h.Helper()
	if got := h.call(tool); !strings.Contains(got, want) {
		h.Fatalf("%s gave %q, want %q\n%s", tool, got, want, testenv.Read(h, h.stderr))
	}
}

// awaitTool lists the tools each time that it is told of a change, until the tool is there.
func (h *devHost) awaitTool(name string) {
	h.Helper()
	for {
		select {
		case <-h.changed:
		case <-time.After(5 * time.Minute):
			h.must(fmt.Errorf("the host was not told of %s", name))
		}
		listed, err := h.ListTools(h.Context(), nil)
		h.must(err)
		if slices.ContainsFunc(listed.Tools, func(tool *mcp.Tool) bool { return tool.Name == name }) {
			return
		}
	}
}

func (h *devHost) awaitStderr(want string) {
	h.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !strings.Contains(testenv.Read(h, h.stderr), want); {
		if time.Now().After(deadline) {
			h.must(fmt.Errorf("stderr never showed %q", want))
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestDev(t *testing.T) {
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			// The host connects even though the first build fails.
			h := startDev(t, revision, map[string]string{"main.go": devMain})
			h.awaitStderr("undefined: build")
			h.save("tool.go", devTool("first"))
			h.awaitTool("first")
			h.wantCall("first", "first")
			prompts, err := h.ListPrompts(t.Context(), nil)
			if err != nil || len(prompts.Prompts) > 0 {
				t.Errorf("got the prompts %v, %v", prompts, err)
			}

			// A call that is in flight during a reload finishes on the old process.
			inFlight := make(chan string)
			go func() { inFlight <- h.call("ask") }()
			answer := <-h.asked
			h.save("tool.go", devTool("second"))
			h.awaitTool("second")
			h.wantCall("second", "second")
			h.awaitStderr("additive  tool second")
			answer <- "answered by"
			if got := <-inFlight; got != "answered by first" {
				t.Errorf("the call in flight gave %q", got)
			}

			// The last good server outlives errors of the generator and of the compiler, and its own crash.
			h.save("tool.go", strings.Replace(devTool("third"), "//mcp:tool", "//mcp:tool readonyl", 1))
			h.awaitStderr("tool.go:7:12: ")
			h.wantCall("second", "second")
			h.save("tool.go", strings.Replace(devTool("third"), "\n\n", "\n\nimport _ \"example.com/user/later\"\n\n", 1))
			h.awaitStderr("example.com/user/later")
			h.wantCall("crash", "the server exited")
			h.wantCall("second", "second")

			// Creating the missing package fixes the build.
			h.save("later/later.go", "package later\n")
			h.awaitTool("third")
			h.wantCall("third", "third")

			h.must(h.Close())
			if left, _ := os.ReadDir(h.temp); len(left) > 0 {
				t.Errorf("temporary files are left: %v", left)
			}
		})
	}
}

// BenchmarkDevSaveToCall measures the time from a save until the host has called the
// new tool, and beside it go generate plus go build for the same edit in another module.
func BenchmarkDevSaveToCall(b *testing.B) {
	files := map[string]string{"main.go": devMain, "tool.go": devTool("first")}
	h := startDev(b, "2026-07-28", files)
	defer h.Close()
	plain := testenv.Module(b, files)
	generateAndBuild := func() {
		testenv.Go(b, plain, "generate")
		testenv.Go(b, plain, "build")
	}
	generateAndBuild() // The first run also builds mcpgen.

	var dev, manual time.Duration
	for b.Loop() {
		name := fmt.Sprint("tool_", time.Now().UnixNano()) // never in the build cache
		start := time.Now()
		h.save("tool.go", devTool(name))
		h.awaitTool(name)
		h.wantCall(name, name)
		dev += time.Since(start)

		start = time.Now()
		testenv.Write(b, plain, map[string]string{"tool.go": devTool(name)})
		generateAndBuild()
		manual += time.Since(start)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(dev.Seconds()/float64(b.N), "dev-sec/op")
	b.ReportMetric(manual.Seconds()/float64(b.N), "generate+build-sec/op")
	b.ReportMetric(float64(dev)/float64(manual), "ratio")
}
