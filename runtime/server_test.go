package runtime_test

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"net/http"
	goruntime "runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
)

// HTTP clients must drop a tool whose x-mcp-header breaks these rules.
func TestHeadersOfToolsAddedByHand(t *testing.T) {
	const marked = `{"type":"string","x-mcp-header":"A"}`
	for _, test := range []struct{ members, want string }{
		{`"properties":{"a":{"type":"string","x-mcp-header":""}}`, "not a header's name"},
		{`"properties":{"a":{"type":"string","x-mcp-header":"My Region"}}`, "not a header's name"},
		{`"properties":{"a":{"type":"number","x-mcp-header":"A"}}`, "a string, an integer or a boolean"},
		{`"properties":{"a":{"type":["string","null"],"x-mcp-header":"A"}}`, "a string, an integer or a boolean"},
		{`"properties":{"a":{"x-mcp-header":"A"}}`, "a string, an integer or a boolean"},
		{`"properties":{"a":` + marked + `,"b":{"properties":{"c":{"type":"string","x-mcp-header":"a"}}}}`, "used twice"},
		{`"properties":{"a":{"type":"array","items":` + marked + `}}`, "is under items"},
		{`"$defs":{"T":{"properties":{"a":` + marked + `}}}`, "is under $defs"},
		{`"anyOf":[{"properties":{"a":` + marked + `}}]`, "is under anyOf"},
		{`"properties":{"x-mcp-header":{"default":{"x-mcp-header":1}},"items":` + marked + `}`, ""},
	} {
		schema := `{"type":"object",` + test.members + `}`
		_, err := runtime.NewServer(runtime.Options{}, tools(runtime.Tool{Name: "x", Handler: echo, InputSchema: schema}))
		if (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: got %v, want %q", test.members, err, test.want)
		}
	}
}

func TestARouterWithProfilesIsCheckedToo(t *testing.T) {
	router := tools(runtime.Tool{Name: "x", Handler: echo, InputSchema: `{"type":"object",}`})
	router.Profiles = []runtime.Profile{runtime.ProfilePortable}
	_, err := runtime.NewServer(runtime.Options{}, router)
	if err == nil || !strings.Contains(err.Error(), "its InputSchema is not valid JSON") {
		t.Errorf("got %v", err)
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
		c.request("completion/complete", `"ref":{"type":"ref/prompt","name":"greet"}`).
			want(t, "error.message", `unknown prompt "greet"`)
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

func TestNewServerErrors(t *testing.T) {
	for _, test := range []struct {
		opts  runtime.Options
		extra runtime.Router
		want  string
	}{
		{extra: tools(tool("echo", echo)), want: `the tool name "echo" is used twice, by fixture and by extra`},
		{opts: runtime.Options{ReadOnly: true}, extra: tools(tool("root", echo)),
			want: `fixture (as an alias of "admin") and by extra`},
		{extra: tools(tool("x", nil)), want: `tool "x" of extra: it has no handler`},
		{extra: tools(runtime.Tool{Name: "x", Handler: echo, InputSchema: `{"type":`}), want: "its InputSchema is not valid JSON"},
		{extra: tools(runtime.Tool{Name: "x", Handler: echo, OutputSchema: `{"type":"array"}`}),
			want: `its OutputSchema must have "type":"object"`},
		{extra: runtime.Router{Resources: []runtime.Resource{{URI: "a://{b", Handler: echo}}}, want: `resource "a://{b"`},
		{opts: runtime.Options{Groups: []string{"maths"}}, want: `there is no group "maths"; the groups are ["admin" "math"]`},
		{opts: runtime.Options{Profile: "strict"}, want: `there is no profile "strict"`},
		{opts: runtime.Options{SigningKey: []byte("short")}, want: "at least 32"},
		{opts: runtime.Options{MaxDepth: -1}, want: "negative"},
		{opts: runtime.Options{ResourceURL: "mcp.example"}, want: "must be like https://"},
		{opts: runtime.Options{AllowedHosts: []string{"*", "a.example:8080", "https://b.example"}},
			want: `"https://b.example" would match nothing`},
		{opts: runtime.Options{AllowedHosts: []string{"*.example"}}, want: `"*.example" would match nothing`},
		{
			opts: runtime.Options{AllowedOrigins: []string{"*", "null", "http://a.example:3000/", "b.example"}},
			want: `"b.example" would match nothing`,
		},
		{opts: runtime.Options{AllowedOrigins: []string{"https://a.example/app"}},
			want: `"https://a.example/app" would match nothing`},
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
	want := `{"content":[{"type":"text","text":"{\"sum\":2,\"label\":\"\"}"}],"structuredContent":{"sum":2,"label":""}}`
	if string(result) != want {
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
	metadata := strings.Replace(url, "/mcp", "/.well-known/oauth-protected-resource/mcp", 1)
	if got := header.Get("WWW-Authenticate"); !strings.Contains(got, metadata) {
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

// A program may define a flag after RegisterFlags, which would panic if RegisterFlags had gained that name.
func TestOnlyRegisterAllFlagsGainsFlags(t *testing.T) {
	var opts runtime.Options
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	opts.RegisterFlags(flags)
	var names []string
	flags.VisitAll(func(f *flag.Flag) { names = append(names, f.Name) })
	if got := strings.Join(names, " "); got != "allow-unauthenticated allowed-hosts allowed-origins groups http profile read-only" {
		t.Errorf("RegisterFlags adds %s", got)
	}
	opts.RegisterAllFlags(flags)
	if err := flags.Parse([]string{"--session-optional"}); err != nil || !opts.SessionOptional {
		t.Errorf("--session-optional gave %t, %v", opts.SessionOptional, err)
	}
}
