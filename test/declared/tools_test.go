package declared

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

func TestArguments(t *testing.T) {
	s := serve(t, newMock(t, nil).backend("")+scriptTool("return args",
		`name = "page_size", type = "integer", minimum = 1, maximum = 0x10, default = 5`,
		`name = "ratio", type = "number", enum = [0.5, 1]`,
		`name = "mode", enum = ["fast", "full"]`,
		`name = "code", pattern = '^\w+$', min_length = 2`,
		`name = "day", format = "date"`,
		`name = "tags", type = "array", max_items = 2, items = { max_length = 3 }`,
		`name = "extra", type = "object"`,
		`name = "on", type = "boolean"`), declared.Options{})
	for args, want := range map[string]string{
		`{"page_size":null,"_trace":"1"}`:                   `{"page_size":5}`,
		`{"page_size":"1e1","on":"true","mode":"FAST"}`:     `{"page_size":10,"mode":"fast","on":true}`,
		`{"tags":"a","ratio":1.0,"extra":"{\"a\":[null]}"}`: `{"page_size":5,"ratio":1,"tags":["a"],"extra":{"a":[null]}}`,
	} {
		s.want(t, "t", args, want)
	}
	for args, want := range map[string]string{
		`{"page_size":0}`:         "$.page_size: expected at least 1",
		`{"page_size":17}`:        "$.page_size: expected at most 16",
		`{"page_size":1.5}`:       "$.page_size: expected an integer",
		`{"pageSize":1}`:          `did you mean "page_size"`,
		`{"other":1}`:             "$.other: is not a known key",
		`{"ratio":2}`:             "$.ratio: expected one of 0.5, 1",
		`{"mode":"slow"}`:         `$.mode: expected one of "fast", "full"`,
		`{"code":"a b"}`:          "$.code: expected a string that matches",
		`{"code":"a"}`:            "$.code: expected at least 2 characters",
		`{"day":"2030-02-30"}`:    "$.day: expected a date",
		`{"tags":["a","b","c"]}`:  "$.tags: expected at most 2 items",
		`{"tags":["a","long"]}`:   "$.tags[1]: expected at most 3 characters",
		`{"extra":[]}`:            "$.extra: expected an object",
		`{"extra":{"a":1,"a":2}}`: "appears twice",
	} {
		s.fails(t, "t", args, want)
	}
}

const everything = `
[database]
type = "sqlite"
file_path = ":memory:"

[[resources]]
uri = "ui://view"
mime_type = "text/html"
content = "<p>\"view\" ` + "`a`" + `\r\n</p>"

[[resources]]
uri = "docs://rules"
content = "Rules."

[[prompts]]
name = "plan"
include_resources = ["docs://rules", "docs://undeclared", "docs://rules"]
arguments = [{ name = "goal", description = "What to plan.", required = true }, { name = "note" }]

[[tools]]
name = "rows"
sql = "SELECT :n AS n"
ui_resource_uri = "ui://view"
annotations.read_only_hint = true
parameters = [{ name = "n", type = "integer", default = 1, minimum = 0 }]

[[tools]]
name = "object"
script = "return {reply: await api.get(` + "`/${args.tags}`" + `)}"
ui_resource_uri = "ui://view"
parameters = [{ name = "tags", type = "array", default = ["a"], items = { pattern = '^\p{Letter}+$' } }]

[[tools]]
name = "request"
method = "GET"
path = "/{id}"
parameters = [{ name = "id", enum = ["a", "b"] }]
`

func TestViewsResourcesAndPrompts(t *testing.T) {
	s := serve(t, newMock(t, nil).backend("")+everything, declared.Options{})
	for name, want := range map[string]reply{
		"rows":   {text: `[{"n":1}]`, structured: `{"result":[{"n":1}]}`},
		"object": {text: `{"reply":null}`, structured: `{"reply":null}`},
	} {
		if got := s.call(t, name, `{}`); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	tools, err := s.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"_meta":{"ui":{"resourceUri":"ui://view"}}`, `"readOnlyHint":true`,
		`"destructiveHint":false`, `"required":["id"]`, `"additionalProperties":false`} {
		if !strings.Contains(toJSON(tools), want) {
			t.Errorf("the list lacks %s: %s", want, toJSON(tools))
		}
	}
	resource, err := s.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "docs://rules"})
	if err != nil || resource.Contents[0].Text != "Rules." || resource.Contents[0].MIMEType != "text/markdown" {
		t.Errorf("got %s, %v", toJSON(resource), err)
	}
	prompt, err := s.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "plan", Arguments: map[string]string{"goal": "restock"}})
	if err != nil || prompt.Messages[0].Content.(*mcp.TextContent).Text != "Rules.\n\n---\n\nRules.\n\n---\n\ngoal: restock" {
		t.Errorf("got %s, %v", toJSON(prompt), err)
	}
}

// authorization is a transport that adds that header.
type authorization string

func (a authorization) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", string(a))
	return http.DefaultTransport.RoundTrip(r)
}

func serveHTTP(t *testing.T, opts runtime.Options, router runtime.Router, caller authorization) *server {
	t.Helper()
	srv, err := runtime.NewServer(opts, router)
	if err != nil {
		t.Fatal(err)
	}
	front := httptest.NewServer(srv.Handler())
	t.Cleanup(front.Close)
	return connect(t, &mcp.StreamableClientTransport{Endpoint: front.URL + "/mcp", HTTPClient: &http.Client{Transport: caller}})
}

func TestTokenPassthrough(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.URL.Path == "/v1/refused" {
			w.WriteHeader(http.StatusForbidden)
		}
		w.Write([]byte(r.Header.Get("X-Forwarded-Token")))
	})
	config := m.backend(`auth = { type = "oauth_passthrough", target_header = "X-Forwarded-Token" }`) +
		httpTool("GET", "/{p}", `name = "p", default = "a"`) + tool("script", `script = "return api.get('/a')"`)
	if _, err := open(t, t.TempDir(), config, declared.Options{}); err == nil ||
		!strings.Contains(err.Error(), "--allow-token-passthrough") {
		t.Errorf("without the option, got %v", err)
	}
	overStdio := serve(t, config, declared.Options{AllowTokenPassthrough: true})
	overStdio.fails(t, "t", `{}`, "the call has none")
	verified := serveHTTP(t, runtime.Options{Verifier: runtime.StaticToken("own")}, overStdio.router, "Bearer own")
	verified.fails(t, "t", `{}`, "issued for this server")
	verified.fails(t, "script", `{}`, "issued for this server")
	m.want(t)

	s := serveHTTP(t, runtime.Options{}, overStdio.router, "Bearer theirs")
	s.want(t, "t", `{}`, "Bearer theirs")
	s.want(t, "script", `{}`, `"Bearer theirs"`)
	s.fails(t, "t", `{"p":"refused"}`, "403 Forbidden: Bearer [redacted]")
}
