package sdkhandlers

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/gosdk"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

var (
	identity = &mcp.Implementation{Name: "weather", Version: "1"}
	options  = runtime.Options{Name: "weather", Version: "1", Logger: slog.New(slog.DiscardHandler)}
)

func sdkServer() *mcp.Server {
	server := mcp.NewServer(identity, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "typed"}, Typed)
	mcp.AddTool(server, &mcp.Tool{Name: "nil_pointer"}, NilPointer)
	mcp.AddTool(server, &mcp.Tool{Name: "nil_map"}, NilMap)
	mcp.AddTool(server, &mcp.Tool{Name: "nil_lists"}, NilLists)
	mcp.AddTool(server, &mcp.Tool{Name: "nil_any"}, NilAny)
	mcp.AddTool(server, &mcp.Tool{Name: "object_in_any"}, ObjectInAny)
	mcp.AddTool(server, &mcp.Tool{Name: "string_in_any"}, StringInAny)
	mcp.AddTool(server, &mcp.Tool{Name: "list"}, List)
	mcp.AddTool(server, &mcp.Tool{Name: "untyped"}, NilAny) // AddTool takes no handler without an output
	mcp.AddTool(server, &mcp.Tool{Name: "echo"}, Echo)
	return server
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func inMemory(t *testing.T, server *mcp.Server) mcp.Transport {
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	must(server.Connect(t.Context(), serverEnd, nil))
	return clientEnd
}

func mounted(t *testing.T) mcp.Transport {
	server := mcp.NewServer(identity, nil)
	if err := gosdk.Mount(server, options, MCPRouter()); err != nil {
		t.Fatal(err)
	}
	return inMemory(t, server)
}

// standalone serves the handlers with mcpgen's own runtime.
func standalone(t *testing.T) mcp.Transport {
	server := must(runtime.NewServer(options, MCPRouter()))
	requests, toServer := io.Pipe()
	fromServer, replies := io.Pipe()
	go func() { _ = replies.CloseWithError(server.Serve(t.Context(), requests, replies)) }()
	return &mcp.IOTransport{Reader: fromServer, Writer: toServer}
}

func connect(t *testing.T, transport mcp.Transport, revision string) *mcp.ClientSession {
	client := mcp.NewClient(identity, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept"}, nil
		},
	})
	session := must(client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision}))
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// call returns a reply as plain data. A text that holds JSON is decoded too,
// since the SDK sorts the keys of a typed output.
func call(t *testing.T, session *mcp.ClientSession, tool string, arguments any) any {
	params := &mcp.CallToolParams{Name: tool, Arguments: arguments, Meta: mcp.Meta{"traceparent": "00-ab"}}
	result, err := session.CallTool(t.Context(), params)
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return *refusal
	}
	var reply map[string]any
	if err := json.Unmarshal(must(json.Marshal(must(result, err))), &reply); err != nil {
		t.Fatal(err)
	}
	for _, block := range reply["content"].([]any) {
		block := block.(map[string]any)
		var decoded map[string]any
		if text, ok := block["text"].(string); ok && json.Unmarshal([]byte(text), &decoded) == nil {
			block["text"] = decoded
		}
	}
	return reply
}

func TestSameRepliesAsTheSDK(t *testing.T) {
	tools := []string{"typed", "nil_pointer", "nil_map", "nil_lists", "nil_any", "object_in_any", "string_in_any", "list", "untyped"}
	for _, revision := range []string{"2025-06-18", "2025-11-25", "2026-07-28"} {
		for name, transport := range map[string]func(*testing.T) mcp.Transport{"standalone": standalone, "mounted": mounted} {
			t.Run(revision+"/"+name, func(t *testing.T) {
				sdk, ours := connect(t, inMemory(t, sdkServer()), revision), connect(t, transport(t), revision)
				compare := func(tool string, arguments any) {
					if diff := cmp.Diff(call(t, sdk, tool, arguments), call(t, ours, tool, arguments)); diff != "" {
						t.Errorf("%s %v (-SDK +mcpgen):\n%s", tool, arguments, diff)
					}
				}
				for _, tool := range tools {
					for outcome := range outcomes {
						compare(tool, Choice{outcome})
					}
				}
				compare("echo", nil)
				compare("echo", map[string]any{"n": 1.5, "list": []any{"a", nil}})
			})
		}
	}
}

func TestSameToolsHaveOutputSchemas(t *testing.T) {
	withSchemas := func(transport mcp.Transport) map[string]bool {
		has := map[string]bool{}
		for _, tool := range must(connect(t, transport, "").ListTools(t.Context(), nil)).Tools {
			if tool.OutputSchema != nil {
				has[tool.Name] = true
			}
		}
		return has
	}
	want := withSchemas(inMemory(t, sdkServer()))
	delete(want, "list") // its output is not an object
	if diff := cmp.Diff(want, withSchemas(standalone(t))); diff != "" || len(want) == 0 {
		t.Errorf("(-SDK +mcpgen):\n%s", diff)
	}
}

type bearer struct{}

func (bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer secret")
	return http.DefaultTransport.RoundTrip(r)
}

func TestRequestHasTheHeadersAndToken(t *testing.T) {
	echo := func(handler http.Handler) any {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		transport := &mcp.StreamableClientTransport{
			Endpoint: server.URL + "/mcp", HTTPClient: &http.Client{Transport: bearer{}}, DisableStandaloneSSE: true,
		}
		return call(t, connect(t, transport, "2025-11-25"), "echo", nil).(map[string]any)["structuredContent"]
	}
	expiry := time.Now().Add(time.Hour)
	verify := func(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{UserID: "u1", Scopes: []string{"read"}, Expiration: expiry, Extra: map[string]any{"team": "a"}}, nil
	}
	sdk := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return sdkServer() }, nil)
	want := echo(auth.RequireBearerToken(verify, nil)(sdk))

	opts := options
	opts.Verifier = func(context.Context, string) (*runtime.Caller, error) {
		return &runtime.Caller{Subject: "u1", Scopes: []string{"read"}, Expiry: expiry, Claims: []byte(`{"team":"a"}`)}, nil
	}
	got := echo(must(runtime.NewServer(opts, MCPRouter())).Handler())
	if diff := cmp.Diff(want, got); diff != "" || want.(map[string]any)["extra"] == nil {
		t.Errorf("%v (-SDK +mcpgen):\n%s", want, diff)
	}
}

func TestOnlyAMountedHandlerCanReturnAQuestion(t *testing.T) {
	confirm := func(transport mcp.Transport) (text string, isError bool) {
		result := must(connect(t, transport, "2026-07-28").CallTool(t.Context(), &mcp.CallToolParams{Name: "confirm"}))
		return result.Content[0].(*mcp.TextContent).Text, result.IsError
	}
	if text, _ := confirm(mounted(t)); text != "accept true" {
		t.Errorf("mounted: got %q, want the answer and a session", text)
	}
	if text, isError := confirm(standalone(t)); !isError || !strings.Contains(text, "Elicit") {
		t.Errorf("standalone: got %q, want an error that names Elicit", text)
	}
}

func TestMiddlewareSeesAHiddenCause(t *testing.T) {
	var seen error
	opts := options
	opts.Middleware = []runtime.Middleware{func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, call *runtime.Call) error {
			seen = next(ctx, call)
			return seen
		}
	}}
	mcptest.NewWithOptions(t, opts, MCPRouter()).Call("typed", Choice{"hidden cause"})
	if _, ok := errors.AsType[hiddenCause](seen); !ok || !errors.Is(seen, fs.ErrPermission) {
		t.Errorf("middleware cannot see into %#v", seen)
	}
}
