package runtime_test

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	goruntime "runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

// verifyAny takes a token for its subject, with its scopes after a plus sign.
func verifyAny(_ context.Context, token string) (*runtime.Caller, error) {
	switch token {
	case "wrong-secret":
		return nil, fmt.Errorf("%s is not signed", token)
	case "unreachable":
		return nil, fmt.Errorf("fetching keys: %w", runtime.ErrUnavailable)
	case "expired":
		return &runtime.Caller{Expiry: time.Unix(1, 0)}, nil
	}
	parts := strings.Split(token, "+")
	return &runtime.Caller{Subject: parts[0], Scopes: parts[1:]}, nil
}

func TestBearerTokens(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	url, stop := listen(t, newServer(t, runtime.Options{
		Verifier: verifyAny, ResourceURL: "https://mcp.example/api/mcp", AuthorizationServers: []string{"https://issuer.example"},
		Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
	}))
	c := httpClient(t, url, modern)
	const metadata = `resource_metadata="https://mcp.example/.well-known/oauth-protected-resource/api/mcp"`
	for _, test := range []struct {
		authorization, challenge string
		status                   int
	}{
		{"", "Bearer " + metadata, 401},
		{"Basic secret", "Bearer " + metadata, 401},
		{"Bearer wrong-secret", `Bearer error="invalid_token", ` + metadata, 401},
		{"Bearer expired", `Bearer error="invalid_token", ` + metadata, 401},
		{"Bearer unreachable", "", 503},
		{"Bearer secret+read", `Bearer error="insufficient_scope", scope="read write", ` + metadata, 403},
		{"bearer secret+read+write", "", 200},
	} {
		_, header := c.do(test.status, http.MethodPost, c.toolCall("root", "{}"), "Authorization", test.authorization)
		if got := header.Get("WWW-Authenticate"); got != test.challenge {
			t.Errorf("%q got the challenge %q, want %q", test.authorization, got, test.challenge)
		}
	}
	c.post(http.StatusOK, c.message("tools/list", ""), "Authorization", "Bearer user-1").want(t, "result.cacheScope", "private")
	c.url = strings.Replace(url, "/mcp", "/.well-known/oauth-protected-resource/api/mcp", 1)
	body, _ := c.do(http.StatusOK, http.MethodGet, "", "Host", "mcp.example")
	body.want(t, "resource", "https://mcp.example/api/mcp", "authorization_servers.0", "https://issuer.example", "scopes_supported", `["read","write"]`)
	if stop(); strings.Contains(log.String(), "secret") || !strings.Contains(log.String(), "is not signed") {
		t.Errorf("the log must hold the reason and no token:\n%s", &log)
	}
}

func TestStaticToken(t *testing.T) {
	all, _ := runtime.StaticToken("right")(t.Context(), "right")
	some, _ := runtime.StaticToken("right", "read")(t.Context(), "right")
	if !all.HasScope("write") || !some.HasScope("read") || some.HasScope("write") {
		t.Errorf("got %+v and %+v", all, some)
	}
	for token, given := range map[string]string{"right": "righ", "": ""} {
		if _, err := runtime.StaticToken(token)(t.Context(), given); err == nil {
			t.Errorf("%q passed for %q", given, token)
		}
	}
}

func TestTheFilterGovernsListAndCall(t *testing.T) {
	hidden := []string{"admin", "greet", "test://guide", "repo://files/{owner}/{+path}"}
	filter := func(_ *runtime.Request, item runtime.Item) bool { return !slices.Contains(hidden, item.Name) }
	everywhere(t, []string{legacy, modern}, func(t *testing.T, connect connector, revision string) {
		c := connect(t, newServer(t, runtime.Options{Filter: filter}), revision)
		c.request("tools/list", "").want(t, "result.tools.1.name", "wait_briefly", "result.cacheScope", c.since(modern, "private", ""))
		c.request("prompts/list", "").want(t, "result.prompts", `[{"name":"ask"}]`)
		c.request("resources/templates/list", "").want(t, "result.resourceTemplates", "[]")
		c.call("admin", "{}").want(t, "error.message", `unknown tool "admin"`)
		c.call("root", "{}").want(t, "error.message", `unknown tool "root"`)
		c.request("prompts/get", `"name":"greet"`).want(t, "error.message", `unknown prompt "greet"`)
		c.request("completion/complete", `"ref":{"type":"ref/prompt","name":"greet"}`).want(t, "error.message", `unknown prompt "greet"`)
		c.request("resources/read", `"uri":"test://guide"`).want(t, "error.message", "~not found")
		c.request("resources/read", `"uri":"repo://files/a/b"`).want(t, "error.message", "~not found")
	})
}

func TestFlags(t *testing.T) {
	t.Parallel()
	opts := runtime.Options{Groups: []string{"admin"}}
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	own := flags.String("http", "", "the program's own")
	opts.RegisterFlags(flags)
	if err := flags.Parse([]string{"--groups", " math,", "--read-only", "--profile=exact", "--http=x"}); err != nil || *own != "x" {
		t.Fatal(err, *own)
	}
	c := connectPipe(t, newServer(t, opts), modern)
	c.request("tools/list", "").want(t, "result.tools.0.inputSchema.description", "exact", "result.tools.1", "")
	c.call("echo", "{}").want(t, "error.code", "-32602")
	c.call("root", "{}").want(t, "error.code", "-32602")
}

func TestMiddleware(t *testing.T) {
	t.Parallel()
	var seen []string
	watch := func(label string) runtime.Middleware {
		return func(next runtime.Handler) runtime.Handler {
			return func(ctx context.Context, call *runtime.Call) error {
				err := next(ctx, call)
				seen = append(seen, fmt.Sprintf("%s %s %s %t %t", label, call.Item().Name, call.Arguments(), err != nil, errors.Is(err, fs.ErrPermission)))
				if call.Item().Name == "half" {
					return nil
				}
				return err
			}
		}
	}
	half := func(_ context.Context, call *runtime.Call) error { call.Structured().Object(); panic("halfway") }
	c := connectPipe(t, newServer(t, runtime.Options{Middleware: []runtime.Middleware{watch("outer"), watch("inner")}}, tools(tool("half", half))), modern)
	c.call("fail", `{"x": 1}`)
	c.call("half", "{}").want(t, firstText, "ok", "result.structuredContent", "")
	want := []string{`inner fail {"x": 1} true true`, `outer fail {"x": 1} true true`, "inner half {} true false", "outer half {} false false"}
	if !slices.Equal(seen, want) {
		t.Errorf("got %q", seen)
	}
}

func TestTheRateLimitIsForEachCaller(t *testing.T) {
	t.Parallel()
	url, _ := listen(t, newServer(t, runtime.Options{Verifier: verifyAny, RateLimit: 1e-6, RateBurst: 2}))
	c := httpClient(t, url, modern)
	for _, user := range []string{"Bearer user-1", "Bearer user-2"} {
		for _, status := range []int{200, 200, 429} {
			c.post(status, c.toolCall("echo", "{}"), "Authorization", user)
		}
		c.post(http.StatusOK, c.message("tools/list", ""), "Authorization", user)
	}
}

func TestNewServerErrors(t *testing.T) {
	for _, test := range []struct {
		opts  runtime.Options
		extra runtime.Router
		want  string
	}{
		{extra: tools(tool("echo", echo)), want: `the tool name "echo" is used twice, by fixture and by extra`},
		{opts: runtime.Options{ReadOnly: true}, extra: tools(tool("root", echo)), want: `fixture (as an alias of "admin") and by extra`},
		{extra: tools(tool("x", nil)), want: `tool "x" of extra: it has no handler`},
		{extra: tools(runtime.Tool{Name: "x", Handler: echo, InputSchema: `{"type":`}), want: "its InputSchema is not valid JSON"},
		{extra: tools(runtime.Tool{Name: "x", Handler: echo, OutputSchema: `{"type":"array"}`}), want: `its OutputSchema must have "type":"object"`},
		{extra: runtime.Router{Resources: []runtime.Resource{{URI: "a://{b", Handler: echo}}}, want: `resource "a://{b"`},
		{opts: runtime.Options{Groups: []string{"maths"}}, want: `there is no group "maths"; the groups are ["admin" "math"]`},
		{opts: runtime.Options{Profile: "strict"}, want: `there is no profile "strict"`},
		{opts: runtime.Options{SigningKey: []byte("short")}, want: "at least 32"},
		{opts: runtime.Options{MaxDepth: -1}, want: "negative"},
		{opts: runtime.Options{ResourceURL: "mcp.example"}, want: "must be like https://"},
		{opts: runtime.Options{AllowedHosts: []string{"*", "a.example:8080", "https://b.example"}}, want: `"https://b.example" would match nothing`},
		{opts: runtime.Options{AllowedHosts: []string{"*.example"}}, want: `"*.example" would match nothing`},
		{opts: runtime.Options{AllowedOrigins: []string{"*", "null", "http://a.example:3000/", "b.example"}}, want: `"b.example" would match nothing`},
		{opts: runtime.Options{AllowedOrigins: []string{"https://a.example/app"}}, want: `"https://a.example/app" would match nothing`},
		{opts: runtime.Options{AllowedOrigins: []string{"https://*.example"}}, want: `"https://*.example" would match nothing`},
	} {
		if _, err := runtime.NewServer(test.opts, fixture(), test.extra); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestOnlyWhatExistsIsDeclared(t *testing.T) {
	t.Parallel()
	server, err := runtime.NewServer(runtime.Options{Name: "bare", Title: "Bare", Instructions: "Ask."})
	if err != nil {
		t.Fatal(err)
	}
	c := connectPipe(t, server, modern)
	c.request("server/discover", "").want(t, "result.capabilities", `{"logging":{},"tools":{"listChanged":true}}`,
		"result.instructions", "Ask.", "result._meta", `~{"name":"bare","title":"Bare","version":"0.0.0"}`)
	c.request("tools/list", "").want(t, "result.tools", "[]")
	c.request("prompts/list", "").want(t, "error.code", "-32601")
}

func TestAdapterAPI(t *testing.T) {
	server := newServer(t, runtime.Options{})
	listings, err := server.Tools(runtime.Peer{Profile: runtime.ProfileExact})
	if err != nil {
		t.Fatal(err)
	}
	doc(listings[0].JSON).want(t, "name", "add", "inputSchema.description", "exact")
	result, err := server.CallTool(t.Context(), runtime.Peer{}, listings[0].Aliases[0], []byte(` {"a":2}`))
	if want := `{"content":[{"type":"text","text":"{\"sum\":2,\"label\":\"\"}"}],"structuredContent":{"sum":2,"label":""}}`; string(result) != want {
		t.Errorf("got %s, %v", result, err)
	}
	for _, test := range []struct {
		peer            runtime.Peer
		name, arguments string
		code            int
	}{
		{name: "echo", arguments: `{},"name":"admin"`, code: runtime.CodeParseError},
		{name: "absent", code: runtime.CodeInvalidParams},
		{peer: runtime.Peer{Revision: "2025-06-18"}, name: "add", code: runtime.CodeInvalidParams},
		{peer: runtime.Peer{Caller: &runtime.Caller{}}, name: "admin", code: runtime.CodeDenied},
	} {
		_, err := server.CallTool(t.Context(), test.peer, test.name, []byte(test.arguments))
		if failure, ok := errors.AsType[*runtime.ProtocolError](err); !ok || failure.Code != test.code {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}

func TestMainServesHTTPWithTheEnvironmentsSecrets(t *testing.T) {
	if goruntime.GOOS == "windows" {
		t.Skip("there is no SIGTERM to send")
	}
	t.Parallel()
	cmd := inRole(t.Context(), "server", "--http", ":0")
	cmd.Env = append(cmd.Env, "MCP_BEARER_TOKEN=secret\r\n", "MCP_SIGNING_KEY="+sharedKey)
	stderr, err := cmd.StderrPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	_, url, _ := strings.Cut(strings.TrimSpace(line), "url=")
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("the server logged %q", line)
	}
	c := httpClient(t, url, legacy)
	_, header := c.do(http.StatusUnauthorized, http.MethodPost, c.message("ping", ""))
	if got := header.Get("WWW-Authenticate"); !strings.Contains(got, strings.Replace(url, "/mcp", "/.well-known/oauth-protected-resource/mcp", 1)) {
		t.Errorf("got the challenge %q", got)
	}
	c.header.Set("Authorization", "Bearer secret")
	c.initialize().call("admin", "{}").want(t, firstText, "{}")
	if err := errors.Join(cmd.Process.Signal(syscall.SIGTERM), cmd.Wait()); err != nil {
		t.Error(err)
	}
	c.url, _ = listen(t, newServer(t, runtime.Options{Verifier: runtime.StaticToken("secret"), SigningKey: []byte(sharedKey)}))
	c.call("echo", "{}").want(t, firstText, "{}")
}
