// Package hosted has a router and a set of checks that every adapter for another SDK's server must pass.
// The checks use the official SDK's client.
package hosted

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/testing/testtools"
	"github.com/mcpgen/mcpgen/runtime"
)

// Host returns the HTTP handler of a server that has the routers mounted on it, beside its own tool "greet".
type Host func(t *testing.T, opts runtime.Options, routers ...runtime.Router) http.Handler

// Router has a prompt, resources, and tools that use the request. notified is read before the tool "notify" returns.
func Router(notified <-chan struct{}) runtime.Router {
	arguments := func(_ context.Context, call *runtime.Call) error {
		if strings.Contains(string(call.Arguments()), "missing") {
			return runtime.ErrNotFound
		}
		call.SetText(string(call.Arguments()))
		return nil
	}
	return runtime.Router{
		Name: "hosted",
		Tools: []runtime.Tool{
			{Name: "request", Meta: `{"id":9007199254740993}`, Handler: describeRequest},
			{Name: "notify", Group: "private", Handler: func(ctx context.Context, _ *runtime.Call) error {
				runtime.Log(ctx, runtime.LevelDebug, "unwanted")
				runtime.Log(ctx, runtime.LevelError, "wanted")
				runtime.Progress(ctx, 1, 2, "half way")
				<-notified
				return nil
			}},
		},
		Prompts: []runtime.Prompt{
			{Name: "review", Arguments: []runtime.Argument{{Name: "path", Required: true}}, Handler: arguments},
			{Name: "private_prompt", Group: "private", Handler: arguments},
		},
		Resources: []runtime.Resource{
			{URI: "files://dir/{name}", MIMEType: "text/plain", Handler: arguments},
			{URI: "files://logo", MIMEType: "image/png", Group: "private", Handler: func(_ context.Context, call *runtime.Call) error {
				call.SetBlob([]byte{1, 2, 3})
				return nil
			}},
			{URI: "files://empty", Handler: func(context.Context, *runtime.Call) error { return nil }},
		},
	}
}

func describeRequest(ctx context.Context, call *runtime.Call) error {
	r := runtime.RequestFrom(ctx)
	call.SetText(fmt.Sprintf("%s %s, trace %s, agent %t", r.Client().Name, r.Client().Version,
		strings.Trim(string(r.Meta("traceparent")), `"`), r.Header().Get("User-Agent") != ""))
	runtime.SetMeta(ctx, "cost", "3")
	runtime.AddContent(ctx, runtime.Annotated{Content: runtime.Text("aside"), Audience: []runtime.Role{runtime.RoleUser}})
	return nil
}

// Want checks that the value as JSON, or "error: " and the error, contains each part.
// It must not contain a part that starts with "!".
func Want[T any](value T, err error) func(t *testing.T, parts ...string) {
	encoded, marshalErr := json.Marshal(value)
	got := string(encoded)
	if err = errors.Join(err, marshalErr); err != nil {
		got = "error: " + err.Error()
	}
	return func(t *testing.T, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if text, unwanted := strings.CutPrefix(part, "!"); strings.Contains(got, text) == unwanted {
				t.Errorf("got %s\nwant %s", got, part)
			}
		}
	}
}

// Connect serves handler over HTTP, and returns a client of it. opts may be nil.
func Connect(t *testing.T, handler http.Handler, revision string, opts *mcp.ClientOptions) *mcp.ClientSession {
	t.Helper()
	web := httptest.NewServer(handler)
	t.Cleanup(web.Close)
	transport := &mcp.StreamableClientTransport{Endpoint: web.URL, HTTPClient: web.Client()}
	client := mcp.NewClient(&mcp.Implementation{Name: "editor", Version: "1.2"}, opts)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// Call returns the parameters of a call to a tool.
func Call(name, arguments string) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)}
}

// Check runs every check as a client of one revision.
func Check(t *testing.T, host Host, revision string) {
	s := suite{host, revision}
	t.Run("tools", s.tools)
	t.Run("client and _meta", s.request)
	t.Run("prompts and resources", s.promptsAndResources)
	t.Run("progress and logging", s.notifications)
	t.Run("scopes and filter", s.access)
}

type suite struct {
	host     Host
	revision string
}

func (s suite) serve(t *testing.T, opts runtime.Options, notified <-chan struct{}) http.Handler {
	opts.Logger = slog.New(slog.DiscardHandler)
	return s.host(t, opts, (&testtools.Tools{Name: "mounted"}).MCPRouter(), Router(notified))
}

func (s suite) connect(t *testing.T) *mcp.ClientSession {
	return Connect(t, s.serve(t, runtime.Options{}, nil), s.revision, nil)
}

func (s suite) tools(t *testing.T) {
	c, ctx := s.connect(t), t.Context()
	Want(c.ListTools(ctx, nil))(t,
		`"name":"greet"`, `"name":"echo"`, `!"repeat"`, `"minimum":0`, `"outputSchema"`, `"readOnlyHint":true`)
	Want(c.CallTool(ctx, Call("greet", `{}`)))(t, "hello")
	Want(c.CallTool(ctx, Call("echo", `{"n":"5"}`)))(t, `"structuredContent":{"n":5,"server":"mounted"}`)
	Want(c.CallTool(ctx, Call("echo", `{"n":9007199254740993}`)))(t, `\"n\":9007199254740993`)
	Want(c.CallTool(ctx, Call("echo", `{"n":-1}`)))(t, `"isError":true`, "at least 0")
	Want(c.CallTool(ctx, Call("panic", `{}`)))(t, `"isError":true`, "panicked")
	Want(c.CallTool(ctx, &mcp.CallToolParams{Name: "picture"}))(t, `"type":"image"`, `"data":"AQID"`)
	Want(c.CallTool(ctx, Call("add", `{"n":1}`)))(t, `"isError":true`, "another SDK's server")
}

func (s suite) request(t *testing.T) {
	call := Call("request", `{}`)
	call.Meta = mcp.Meta{"traceparent": "00-ab-cd-01"}
	Want(s.connect(t).CallTool(t.Context(), call))(t, "editor 1.2, trace 00-ab-cd-01, agent true", `"cost":3`, `"audience":["user"]`)
}

func (s suite) promptsAndResources(t *testing.T) {
	c, ctx := s.connect(t), t.Context()
	read := func(uri string) (*mcp.ReadResourceResult, error) {
		return c.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri})
	}
	Want(c.ListPrompts(ctx, nil))(t, `"name":"review"`, `"required":true`)
	review := &mcp.GetPromptParams{Name: "review", Arguments: map[string]string{"path": "a.go"}}
	Want(c.GetPrompt(ctx, review))(t, `"role":"user"`, "a.go")
	Want(c.GetPrompt(ctx, &mcp.GetPromptParams{Name: "review"}))(t, "error: ", `argument "path"`)
	Want(c.ListResources(ctx, nil))(t, `"uri":"files://logo"`, "!{name}")
	Want(c.ListResourceTemplates(ctx, nil))(t, `"uriTemplate":"files://dir/{name}"`, "!logo")
	Want(read("files://dir/a%20b"))(t, `\"name\":\"a b\"`, `"mimeType":"text/plain"`)
	Want(read("files://logo"))(t, `"blob":"AQID"`)
	Want(read("files://empty"))(t, `"uri":"files://empty"`)
	Want(read("files://dir/missing"))(t, "error: ", "not found")
}

//nolint:staticcheck // 2026-07-28 deprecates logging, which still works
func (s suite) notifications(t *testing.T) {
	received, notified := make(chan string, 8), make(chan struct{})
	c := Connect(t, s.serve(t, runtime.Options{}, notified), s.revision, &mcp.ClientOptions{
		LoggingMessageHandler: func(_ context.Context, r *mcp.LoggingMessageRequest) {
			received <- fmt.Sprintln(r.Params.Level, r.Params.Data)
		},
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
			received <- fmt.Sprintln(r.Params.ProgressToken, r.Params.Progress, r.Params.Total, r.Params.Message)
		},
	})
	call := Call("notify", `{}`)
	call.Meta = mcp.Meta{"progressToken": "token"}
	if s.revision >= "2026-07-28" {
		call.Meta[mcp.MetaKeyLogLevel] = "info"
	} else if err := c.SetLoggingLevel(t.Context(), &mcp.SetLoggingLevelParams{Level: "info"}); err != nil {
		t.Fatal(err)
	}
	var got []string
	go func() {
		defer close(notified)
		for range 2 {
			select {
			case line := <-received:
				got = append(got, line)
			case <-time.After(time.Minute):
			}
		}
	}()
	Want(c.CallTool(t.Context(), call))(t, `"text":"ok"`)
	<-notified
	Want(got, nil)(t, "error wanted", "token 1 2 half way", "!unwanted")
}

func (s suite) access(t *testing.T) {
	handler := s.serve(t, runtime.Options{Filter: func(r *runtime.Request, item runtime.Item) bool {
		return item.Group != "private" || r.Caller().HasScope("profile")
	}}, nil)
	as := func(caller *runtime.Caller) *mcp.ClientSession {
		return Connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			handler.ServeHTTP(w, r.WithContext(runtime.WithCaller(r.Context(), caller)))
		}), s.revision, nil)
	}
	member, guest, ctx := as(&runtime.Caller{Subject: "ann", Scopes: []string{"profile"}}), as(nil), t.Context()
	Want(member.CallTool(ctx, Call("whoami", `{}`)))(t, `"text":"ann"`)
	Want(member.ListTools(ctx, nil))(t, `"notify"`)
	Want(member.ListPrompts(ctx, nil))(t, "private_prompt")
	Want(guest.CallTool(ctx, Call("whoami", `{}`)))(t, "error: ", "insufficient_scope")
	Want(guest.ListTools(ctx, nil))(t, `"greet"`, `"echo"`, `!"notify"`)
	Want(guest.CallTool(ctx, Call("notify", `{}`)))(t, "error: ")
	Want(guest.ListPrompts(ctx, nil))(t, "review", "!private_prompt")
	Want(guest.ReadResource(ctx, &mcp.ReadResourceParams{URI: "files://logo"}))(t, "error: ", "not found")
}
