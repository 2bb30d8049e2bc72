package gosdk_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"
	"golang.org/x/oauth2"

	"github.com/mcpgen/mcpgen/internal/testing/testtools"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/gosdk"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// newServer returns an SDK server with one tool of its own, and the generated ones.
func newServer(tb testing.TB, opts runtime.Options, tools *testtools.Tools) *mcp.Server {
	tb.Helper()
	server := mcp.NewServer(&mcp.Implementation{Name: "existing", Version: "1.0.0"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "greet"}, greet)
	opts.Logger = slog.New(slog.DiscardHandler)
	if err := gosdk.Mount(server, opts, tools.MCPRouter()); err != nil {
		tb.Fatal(err)
	}
	return server
}

func inMemory(tb testing.TB, server *mcp.Server) mcp.Transport {
	tb.Helper()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := server.Connect(tb.Context(), serverEnd, nil); err != nil {
		tb.Fatal(err)
	}
	return clientEnd
}

func connect(tb testing.TB, transport mcp.Transport, revision string) *mcp.ClientSession {
	tb.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "client", Version: "1.0.0"}, nil)
	session, err := client.Connect(tb.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = session.Close() })
	return session
}

func list(t *testing.T, session *mcp.ClientSession) (names []string, result *mcp.ListToolsResult) {
	t.Helper()
	result, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range result.Tools {
		names = append(names, tool.Name)
	}
	return names, result
}

// wantCall checks that the result as JSON, or "error CODE: message", holds each of wants.
func wantCall(t *testing.T, session *mcp.ClientSession, name, arguments string, wants ...string) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	encoded, _ := json.Marshal(result)
	got := fmt.Sprintf("%s %v", encoded, err)
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok {
		got = fmt.Sprintf("error %d: %s", rpc.Code, rpc.Message)
	}
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%s %s: got %s, want %s in it", name, arguments, got, want)
		}
	}
}

func TestOneServerServesBothKindsOfTool(t *testing.T) {
	server := newServer(t, runtime.Options{}, &testtools.Tools{Name: "a"})
	for revision, invalid := range map[string]string{
		"2025-06-18": "error -32602", "2025-11-25": `"isError":true`, "2026-07-28": `"isError":true`,
	} {
		t.Run(revision, func(t *testing.T) {
			session := connect(t, inMemory(t, server), revision)
			want := []string{"add", "echo", "fail", "greet", "panic", "picture", "slow", "wait", "whoami"}
			names, listed := list(t, session)
			if !slices.Equal(names, want) {
				t.Fatalf("listed %q, want %q", names, want)
			}
			if echo, fail := listed.Tools[1], listed.Tools[2]; echo.Description != "Echo returns its number." ||
				!echo.Annotations.ReadOnlyHint || echo.OutputSchema == nil || fail.OutputSchema != nil {
				t.Errorf("listed %+v and %+v", echo, fail)
			}
			wantCall(t, session, "greet", `{"name":"reader"}`, "hello, reader")
			wantCall(t, session, "panic", `{}`, "panic")
			wantCall(t, session, "echo", `{"n":9007199254740995}`, `{\"n\":9007199254740995,`)
			wantCall(t, session, "repeat", `{"n":"5"}`, `"structuredContent":{"n":5,`)
			wantCall(t, session, "echo", `{"n":-1}`, invalid)
			wantCall(t, session, "fail", `{"n":7}`, `"text":"failure 7"`, `"isError":true`)
			wantCall(t, session, "slow", `{"n":1}`, `"structuredContent":{"n":1,`)
			wantCall(t, session, "add", `{"n":1}`, "elicitation is not available to a tool that another SDK")
			wantCall(t, session, "picture", `{}`,
				`"content":[{"type":"text","text":"a picture"},{"type":"image","mimeType":"image/png","data":"AQID"}]`)
		})
	}
}

func TestMetaKeepsItsLargeNumbers(t *testing.T) {
	const meta = `{"id":9007199254740993}`
	tool := runtime.Tool{Name: "t", Meta: meta, Handler: func(_ context.Context, call *runtime.Call) error {
		call.SetResult(&runtime.Result{Meta: meta, Content: []runtime.Content{runtime.ResourceLink{URI: "test://a"}}})
		return nil
	}}
	server := mcp.NewServer(&mcp.Implementation{Name: "existing"}, nil)
	if err := gosdk.Mount(server, runtime.Options{}, runtime.Router{Tools: []runtime.Tool{tool}}); err != nil {
		t.Fatal(err)
	}
	// The SDK's client would round the number itself.
	var traffic strings.Builder
	session := connect(t, &mcp.LoggingTransport{Transport: inMemory(t, server), Writer: &traffic}, "2025-11-25")
	list(t, session)
	wantCall(t, session, "t", `{}`, "test://a")
	session.Close()
	if strings.Count(traffic.String(), meta) != 2 {
		t.Errorf("want %s in the list and in the result, got\n%s", meta, &traffic)
	}
}

func TestOptionsChooseToolsAndSchemas(t *testing.T) {
	tool := runtime.Tool{
		Name: "projected", InputSchema: `{"type":"object","description":"exact"}`,
		Projections: []runtime.Projection{
			{Profile: runtime.ProfilePortable, InputSchema: `{"type":"object","description":"portable"}`},
		},
		Annotations: runtime.Annotations{ReadOnly: runtime.HintTrue},
		Handler:     func(context.Context, *runtime.Call) error { return nil },
	}
	router := runtime.Router{
		Profiles: []runtime.Profile{runtime.ProfileExact, runtime.ProfilePortable},
		Tools:    []runtime.Tool{tool, {Name: "writes", InputSchema: tool.InputSchema, Handler: tool.Handler}},
	}
	for profile, want := range map[runtime.Profile]string{"": "portable", runtime.ProfileExact: "exact"} {
		server := mcp.NewServer(&mcp.Implementation{Name: "existing"}, nil)
		if err := gosdk.Mount(server, runtime.Options{Profile: profile, ReadOnly: true}, router); err != nil {
			t.Fatal(err)
		}
		names, listed := list(t, connect(t, inMemory(t, server), ""))
		if len(names) != 1 || !strings.Contains(fmt.Sprint(listed.Tools[0].InputSchema), want) {
			t.Errorf("profile %q listed %q, first with %v", profile, names, listed.Tools[0].InputSchema)
		}
	}
}

func TestTheSDKsCallerMeetsScopesAndTheFilter(t *testing.T) {
	server := newServer(t, runtime.Options{Filter: func(r *runtime.Request, item runtime.Item) bool {
		return item.Name != "echo" || r.Caller().HasScope("echo")
	}}, &testtools.Tools{})
	// Each token is its own list of scopes.
	verify := func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{UserID: "user-1", Scopes: strings.Split(token, "+"), Expiration: time.Now().Add(time.Hour)}, nil
	}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true})
	web := httptest.NewServer(auth.RequireBearerToken(verify, nil)(handler))
	t.Cleanup(web.Close)
	as := func(token string) *mcp.ClientSession {
		client := oauth2.NewClient(t.Context(), oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token}))
		return connect(t, &mcp.StreamableClientTransport{Endpoint: web.URL, HTTPClient: client}, "")
	}

	admin := as("echo+profile")
	if names, listed := list(t, admin); !slices.Contains(names, "echo") || listed.CacheScope != "private" {
		t.Errorf("listed %q, with the cache scope %q", names, listed.CacheScope)
	}
	wantCall(t, admin, "repeat", `{"n":1}`, `"structuredContent"`)
	wantCall(t, admin, "whoami", `{}`, `"text":"user-1"`)

	guest := as("none")
	if names, _ := list(t, guest); slices.Contains(names, "echo") || !slices.Contains(names, "greet") {
		t.Errorf("listed %q", names)
	}
	wantCall(t, guest, "echo", `{"n":1}`, "error -32602: unknown tool")
	wantCall(t, guest, "repeat", `{"n":1}`, "error -32602: unknown tool")
	wantCall(t, guest, "whoami", `{}`, "insufficient_scope")
}

func TestCancellationReachesTheHandler(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 1)
	server := newServer(t, runtime.Options{Middleware: []runtime.Middleware{func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, call *runtime.Call) error {
			err := next(ctx, call)
			ended <- err
			return err
		}
	}}}, &testtools.Tools{Waiting: func(int64) { cancel() }})
	_, _ = connect(t, inMemory(t, server), "").CallTool(ctx, &mcp.CallToolParams{Name: "wait", Arguments: testtools.Number{}})
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the handler returned %v", err)
	}
}

func TestWhatCannotBeMountedIsReported(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "existing"}, nil)
	router := new(testtools.Tools).MCPRouter()
	if err := gosdk.Mount(server, runtime.Options{Verifier: runtime.StaticToken("token")}, router); err == nil ||
		!strings.Contains(err.Error(), "RequireBearerToken") {
		t.Errorf("a verifier: %v", err)
	}
	if err := gosdk.Mount(server, runtime.Options{}, router, router); err == nil || !strings.Contains(err.Error(), "testtools.Tools") {
		t.Errorf("the same router twice: %v", err)
	}
}

// BenchmarkCall times a whole call, with the SDK's client and transport, to a
// mounted tool and to the same function added with the SDK's own AddTool.
func BenchmarkCall(b *testing.B) {
	tools := &testtools.Tools{}
	server := newServer(b, runtime.Options{}, tools)
	mcp.AddTool(server, &mcp.Tool{Name: "native"}, func(
		_ context.Context, _ *mcp.CallToolRequest, args testtools.Number,
	) (*mcp.CallToolResult, testtools.Answer, error) {
		return nil, tools.Echo(args), nil
	})
	session := connect(b, inMemory(b, server), "")
	for label, name := range map[string]string{"mounted": "echo", "native": "native"} {
		b.Run(label, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				result, err := session.CallTool(b.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(`{"n":1}`)})
				if err != nil || result.IsError {
					b.Fatal(result, err)
				}
			}
		})
	}
}
