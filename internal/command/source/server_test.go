package source_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// TestMain lets a copy of the test program be a stdio server.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "serve" {
		serve(os.Args[2], os.Args[3:])
		return
	}
	m.Run()
}

func command(behavior string, args ...string) []string {
	self, _ := os.Executable()
	return append([]string{self, "serve", behavior}, args...)
}

func serve(behavior string, args []string) {
	switch behavior {
	case "crash":
		fmt.Fprintln(os.Stderr, "no API key")
		os.Exit(3)
	case "chatty":
		fmt.Println("Listening...")
	case "parent":
		child := command("child", args...)
		_ = exec.Command(child[0], child[1:]...).Run()
		return
	case "child":
		if conn, err := net.Dial("tcp", args[0]); err == nil {
			_, _ = conn.Read(make([]byte, 1))
		}
		return
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := jsontree.MustParse(lines.Text())
		switch discover := request.Get("method").Text() == "server/discover"; {
		case discover && behavior == "exits on discover":
			os.Exit(1)
		case discover && behavior == "ignores discover":
		case request.Has("id"):
			fmt.Println(reply(request, behavior))
		}
	}
}

// reply answers like a server of revision 2025-06-18 that does not support resources/templates/list.
func reply(request *jsontree.Value, behavior string) string {
	outcome := `"error":{"code":-32601,"message":"method not found"}`
	switch method := request.Get("method").Text(); {
	case method == "initialize":
		outcome = `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{},"resources":{}},"serverInfo":{"name":"odd","version":"1"}}`
	case method == "tools/list" && behavior == "fails":
		outcome = `"error":{"code":-32603,"message":"out of order"}`
	case method == "tools/list" && (behavior == "loops" || !request.Get("params").Has("cursor")):
		outcome = `"result":{"tools":[` + oddTool + `],"nextCursor":"2"}`
	case method == "tools/list":
		outcome = `"result":{"tools":[{"name":"second"}]}`
	case method == "resources/list":
		outcome = `"result":{"resources":[{"name":"readme","uri":"file:///readme"}]}`
	}
	return `{"jsonrpc":"2.0","id":` + request.Get("id").String() + `,` + outcome + `}`
}

func wantNames(t *testing.T, c *contract.Contract, err error, want string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, entry := range slices.Concat(c.Tools, c.Prompts, c.Resources, c.ResourceTemplates) {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func wantOddServer(t *testing.T, c *contract.Contract, err error) {
	t.Helper()
	wantNames(t, c, err, "é second readme")
	if got := c.Tools[0].JSON.String(); got != oddTool {
		t.Errorf("got  %s\nwant %s", got, oddTool)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func TestCommand(t *testing.T) {
	t.Parallel()
	for _, behavior := range []string{"plain", "exits on discover", "ignores discover"} {
		t.Run(behavior, func(t *testing.T) {
			t.Parallel()
			c, err := source.Read(t.Context(), source.Spec{Command: command(behavior), Timeout: 10 * time.Second})
			wantOddServer(t, c, err)
		})
	}
}

func TestCommandErrors(t *testing.T) {
	t.Parallel()
	for behavior, parts := range map[string][]string{
		"crash":  {"exit status 3", "no API key"},
		"chatty": {"only JSON-RPC to stdout"},
		"loops":  {"the list of tools never ends"},
		"fails":  {"tools/list", "out of order"},
	} {
		_, err := source.Read(t.Context(), source.Spec{Command: command(behavior)})
		wantError(t, err, parts...)
	}
	_, err := source.Read(t.Context(), source.Spec{Command: []string{"mcpgen-no-such-server"}})
	wantError(t, err, "mcpgen-no-such-server", "not found")
}

// The server's child holds a connection open for as long as it lives.
func TestHangingServerIsEndedWithItsChild(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	accepted := make(chan net.Conn, 1)
	go func() {
		conn, _ := listener.Accept()
		accepted <- conn
	}()
	for timeout := 100 * time.Millisecond; len(accepted) == 0 && !t.Failed(); timeout *= 2 {
		_, err = source.Read(t.Context(), source.Spec{Command: command("parent", listener.Addr().String()), Timeout: timeout})
		wantError(t, err, "timed out after "+timeout.String())
	}
	if t.Failed() {
		return
	}
	conn := <-accepted
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := conn.Read(make([]byte, 1)); os.IsTimeout(err) {
		t.Error("the server's child is still running")
	}
}

func listen(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestURLOfOfficialServer(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "paged", Version: "1"}, &mcp.ServerOptions{PageSize: 1})
	for _, name := range []string{"a", "b", "c"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: jsontree.MustParse(`{"type":"object"}`)}, nil)
	}
	server.AddPrompt(&mcp.Prompt{Name: "p"}, nil)
	server.AddResource(&mcp.Resource{Name: "r", URI: "file:///r"}, nil)
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "t", URITemplate: "file:///{t}"}, nil)
	get := func(*http.Request) *mcp.Server { return server }
	for path, handler := range map[string]http.Handler{
		"/stateful":  mcp.NewStreamableHTTPHandler(get, nil),
		"/stateless": mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}),
		"/sse":       mcp.NewSSEHandler(get, nil),
	} {
		t.Run(path, func(t *testing.T) {
			c, err := source.Read(t.Context(), source.Spec{Args: []string{listen(t, handler) + path}})
			wantNames(t, c, err, "a b c p r t")
		})
	}
}

func TestAnEventMayBeLargerThanTheSDKsDefault(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "large", Version: "1"}, nil)
	description := strings.Repeat("x", mcp.DefaultMaxEventSize)
	server.AddTool(&mcp.Tool{Name: "a", Description: description, InputSchema: jsontree.MustParse(`{"type":"object"}`)}, nil)
	get := func(*http.Request) *mcp.Server { return server }
	for path, handler := range map[string]http.Handler{
		"/mcp": mcp.NewStreamableHTTPHandler(get, nil),
		"/sse": mcp.NewSSEHandler(get, nil),
	} {
		t.Run(path, func(t *testing.T) {
			c, err := source.Read(t.Context(), source.Spec{Args: []string{listen(t, handler) + path}})
			wantNames(t, c, err, "a")
		})
	}
}

func TestALongQuestionOnTheSessionsStream(t *testing.T) {
	message := strings.Repeat("x", 2*bufio.MaxScanTokenSize)
	server := mcp.NewServer(&mcp.Implementation{Name: "asks", Version: "1"}, nil)
	server.AddTool(&mcp.Tool{Name: "a", InputSchema: jsontree.MustParse(`{"type":"object"}`)},
		func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			// With a context that is not the call's, the SDK sends the question on the GET stream.
			_, err := request.Session.Elicit(t.Context(), &mcp.ElicitParams{Message: message})
			return &mcp.CallToolResult{}, err
		})
	url := listen(t, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	asked := ""
	spec := source.Spec{Client: source.Client{
		Capabilities: jsontree.MustParse(`{"elicitation":{}}`),
		Elicit: func(_ context.Context, params *jsontree.Value) (*jsontree.Value, error) {
			asked = params.Get("message").Text()
			return jsontree.MustParse(`{"action":"decline"}`), nil
		},
	}}
	session, err := spec.ConnectURL(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	_, err = session.Request(t.Context(), "tools/call", jsontree.MustParse(`{"name":"a"}`))
	if err != nil || asked != message {
		t.Errorf("got a question of %d bytes, and the error %v", len(asked), err)
	}
}

func TestURLWithHeaders(t *testing.T) {
	url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request := jsontree.MustParse(string(body))
		method := request.Get("method").Text()
		switch {
		case r.Header.Get("Authorization") != "Bearer token":
			w.WriteHeader(http.StatusUnauthorized)
		case method != "initialize" && r.Header.Get("Mcp-Protocol-Version") != "2025-06-18":
			w.WriteHeader(http.StatusBadRequest)
		case !request.Has("id"):
			w.WriteHeader(http.StatusAccepted)
		default:
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, reply(request, ""))
		}
	}))
	c, err := source.Read(t.Context(), source.Spec{Args: []string{url}, Header: http.Header{"Authorization": {"Bearer token"}}})
	wantOddServer(t, c, err)

	_, err = source.Read(t.Context(), source.Spec{Args: []string{strings.Replace(url, "//", "//reader:secret@", 1)}})
	wantError(t, err, "Unauthorized", "--header")
	if strings.Contains(err.Error(), "secret") {
		t.Errorf("the password shows in %q", err)
	}
}

func TestURLSaysWhyItWasRefused(t *testing.T) {
	for _, c := range []struct{ kind, body, want string }{
		{"application/json", `{"jsonrpc":"2.0","error":{"code":-32600,"message":"add profiles=gemini"}}`,
			"Bad Request: add profiles=gemini"},
		{"text/plain", "no such \x1b tenant\nmore", `Bad Request: no such \x1b tenant`},
		{"text/html", "<html>", "Bad Request"},
	} {
		url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.kind)
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprint(w, c.body)
		}))
		_, err := source.Read(t.Context(), source.Spec{Args: []string{url}})
		if err == nil || !strings.HasSuffix(err.Error(), c.want) {
			t.Errorf("%s: got %v, want it to end in %q", c.kind, err, c.want)
		}
	}
}

func TestURLWithoutScheme(t *testing.T) {
	_, err := source.Read(t.Context(), source.Spec{Args: []string{"localhost:8080/mcp"}})
	wantError(t, err, "write a server's URL as http://localhost:8080/mcp")
}

func TestURLWithTheWrongPath(t *testing.T) {
	server := listen(t, http.NotFoundHandler())
	for path, advised := range map[string]bool{"": true, "/api": true, "/mcp": false, "/sse": false} {
		_, err := source.Read(t.Context(), source.Spec{Args: []string{server + path}})
		wantError(t, err, server+path, "Not Found")
		if err != nil && strings.Contains(err.Error(), "ends in /mcp") != advised {
			t.Errorf("%q: got %v; want advice: %t", path, err, advised)
		}
	}
}

func TestHeadersStayWithTheirOrigin(t *testing.T) {
	other := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "" {
			t.Error("a redirect took the header to another origin")
		}
		http.NotFound(w, r)
	}))
	url := listen(t, http.RedirectHandler(other, http.StatusTemporaryRedirect))
	_, err := source.Read(t.Context(), source.Spec{Args: []string{url}, Header: http.Header{"X-Key": {"key"}}})
	wantError(t, err, url)
}

func TestHangingURL(t *testing.T) {
	url := listen(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	_, err := source.Read(t.Context(), source.Spec{Args: []string{url}, Timeout: 100 * time.Millisecond})
	wantError(t, err, url+": timed out after 100ms")
}
