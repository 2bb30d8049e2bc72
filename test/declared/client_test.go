package declared

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/command/serveconfig"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

// header names the server as the example does, whose main function one test borrows.
const header = "server = { name = 'parts', version = '1.0.0' }\n"

// tool declares a tool. Each parameter is the inside of an inline table.
func tool(name, kind string, params ...string) string {
	text := fmt.Sprintf("[[tools]]\nname = %q\ndescription = 'A test.'\n%s\n", name, kind)
	if len(params) > 0 {
		text += "parameters = [{" + strings.Join(params, "}, {") + "}]\n"
	}
	return text
}

// server is a running config, seen through the official Go client.
type server struct {
	*mcp.ClientSession
	router runtime.Router
}

func serve(t *testing.T, config string, opts declared.Options) *server {
	t.Helper()
	s, err := open(t, t.TempDir(), config, opts)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func writeConfig(t *testing.T, dir, config string) string {
	testenv.Write(t, dir, map[string]string{"tools.toml": header + config})
	return filepath.Join(dir, "tools.toml")
}

func open(t *testing.T, dir, config string, opts declared.Options) (*server, error) {
	t.Helper()
	return openFile(t, writeConfig(t, dir, config), opts)
}

func openFile(t *testing.T, path string, opts declared.Options) (*server, error) {
	t.Helper()
	config, problems := serveconfig.Load(path)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	if opts.LookupEnv == nil {
		opts.LookupEnv = func(string) (string, bool) { return "", false }
	}
	router, closer, err := config.Open(t.Context(), opts)
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() {
		if err := closer.Close(); err != nil {
			t.Error(err)
		}
	})
	return serveRouter(t, runtime.Options{}, router), nil
}

func serveRouter(t *testing.T, opts runtime.Options, router runtime.Router) *server {
	t.Helper()
	srv, err := runtime.NewServer(opts, router)
	if err != nil {
		t.Fatal(err)
	}
	requests, toServer := io.Pipe()
	replies, toClient := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer toClient.Close()
		_ = srv.Serve(t.Context(), requests, toClient) // ends when the test does
	}()
	t.Cleanup(func() { <-done })
	s := connect(t, &mcp.IOTransport{Reader: replies, Writer: toServer})
	s.router = router
	return s
}

func connect(t *testing.T, transport mcp.Transport) *server {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return &server{ClientSession: session}
}

type reply struct {
	text, notice, structured string
	failed                   bool
}

func (s *server) try(ctx context.Context, name, args string) (reply, error) {
	result, err := s.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(args)})
	if err != nil {
		return reply{}, err
	}
	r := reply{text: result.Content[0].(*mcp.TextContent).Text, failed: result.IsError}
	if len(result.Content) > 1 {
		r.notice = result.Content[1].(*mcp.TextContent).Text
	}
	if result.StructuredContent != nil {
		r.structured = toJSON(result.StructuredContent)
	}
	return r, nil
}

func toJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (s *server) call(t *testing.T, name, args string) reply {
	t.Helper()
	r, err := s.try(t.Context(), name, args)
	if err != nil {
		t.Fatalf("%s %.100s: %v", name, args, err)
	}
	return r
}

// want checks that a call gives that text, and nothing else.
func (s *server) want(t *testing.T, name, args, text string) {
	t.Helper()
	if r := s.call(t, name, args); r != (reply{text: text}) {
		t.Errorf("%s %.100s:\n got %+v\nwant %s", name, args, r, text)
	}
}

func (s *server) fails(t *testing.T, name, args, cause string) {
	t.Helper()
	if r := s.call(t, name, args); !r.failed || !strings.Contains(r.text, cause) {
		t.Errorf("%s %.100s:\n got %+v\nwant a failure with %q", name, args, r, cause)
	}
}

func eventually(done func() bool) bool {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if done() {
			return true
		}
	}
	return false
}
