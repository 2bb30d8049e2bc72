//go:build external && unix

package declared

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// transcript lists a server's items, reads each resource, gets each prompt, and makes the calls.
func (s *server) transcript(t *testing.T, calls [][2]string) []string {
	t.Helper()
	var lines []string
	note := func(result any, err error) {
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, toJSON(result))
	}
	for tool, err := range s.Tools(t.Context(), nil) {
		note(tool, err)
	}
	for resource, err := range s.Resources(t.Context(), nil) {
		note(resource, err)
		note(s.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: resource.URI}))
	}
	for prompt, err := range s.Prompts(t.Context(), nil) {
		note(prompt, err)
		note(s.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: prompt.Name, Arguments: map[string]string{"goal": "restock"}}))
	}
	for _, call := range calls {
		r := s.call(t, call[0], call[1])
		note([]any{r.text, r.notice, r.structured, r.failed}, nil)
	}
	return lines
}

func compareForms(t *testing.T, served, compiled *server, listed int, calls [][2]string) {
	t.Helper()
	want := served.transcript(t, calls)
	if diff := cmp.Diff(want, compiled.transcript(t, calls)); diff != "" || len(want) != listed+len(calls) {
		t.Errorf("%d replies (-mcpserve +compiled)\n%s", len(want), diff)
	}
}

func TestExampleInBothForms(t *testing.T) {
	served := start(t, mcpserve(t, "examples/declared/tools.toml"))
	served.want(t, "find_parts", `{"name":"bolt"}`,
		`[{"id":1,"name":"Hex bolt M6","category":"fastener","price":0.12,"stock":340}]`)
	compiled := start(t, testenv.Command(t, t.TempDir(), testenv.Build(t, testenv.Root(), "./examples/declared")))
	compareForms(t, served, compiled, 7, [][2]string{
		{"find_parts", `{}`}, {"find_parts", `{"category":"SEAL","limit":"1"}`}, {"find_parts", `{"limit":0,"nme":"a"}`},
		{"restock", `{"id":6,"count":4}`}, {"get_stock", `{"ids":[6,2]}`},
	})
	served.want(t, "get_stock", `{"ids":6}`, `[{"id":6,"name":"Shaft seal 20 mm","stock":4}]`)
}

// requestKeys declares a tool with every key that shapes a request.
var requestKeys = tool("keys",
	"method = 'PUT'\npath = '/{ID}'\nbody = 'form'\nheaders.X-A = 'b'\ntitle = 'Keys'\ngroup = 'all'\ntimeout = '1m'",
	`name = "id", wire_name = "ID", encode_slash = true`, `name = "tags", type = "array", in = "query", explode = true`,
	`name = "trace", in = "header"`, withSchema("tree", treeSchema))

func TestEveryKindInBothForms(t *testing.T) {
	m := newItems(t)
	dir := testenv.Module(t, map[string]string{
		"tools.toml": header + m.backend(`auth = { type = "bearer", token = "${KEY}" }`) + everything + requestKeys +
			viewTool("view", readOnly+"select = ['items']\nbudget = 1"),
		"main.go": testenv.Read(t, filepath.Join(testenv.Root(), "examples", "declared",
			"main.go")) + "\nvar spec, options, io int\n",
	})
	t.Setenv("KEY", secret)
	testenv.Go(t, dir, "generate")
	testenv.Go(t, dir, "vet")
	if generated := testenv.Read(t, filepath.Join(dir, "main_mcp.gen.go")); strings.Contains(generated, "s3cr") {
		t.Error("the secret is in the generated file")
	}
	compareForms(t, start(t, mcpserve(t, filepath.Join(dir, "tools.toml"))),
		start(t, testenv.Command(t, t.TempDir(), testenv.Build(t, dir, "."))), 11, [][2]string{
			{"rows", `{}`}, {"rows", `{"n":-1}`}, {"object", `{"tags":["é"]}`}, {"object", `{"tags":["1"]}`}, {"request",
				`{"id":"b"}`}, {"request", `{}`},
			{"view", `{}`}, {"view", `{"result_offset":1}`}, {"view", `{"result_offset":-1}`},
			{"keys", `{"id":"a/b","tags":["x","y"],"trace":"1","tree":{"name":"a"}}`},
			{"keys", `{"id":"a","tree":{"name":"a","children":[{"name":"b\u00a0"},{"age":1}]}}`},
		})
	sent := []string{"GET /v1/%C3%A9", "GET /v1/b", "GET /v1/", "GET /v1/",
		"PUT /v1/a%2Fb?tags=x&tags=y tree=%7B%22name%22%3A%22a%22%7D"}
	m.want(t, append(sent, sent...)...)

	// A secret that is written out is served, but not compiled.
	testenv.Write(t, dir,
		map[string]string{"tools.toml": header + m.backend(`auth = { type = "bearer", token = "literal" }`) + everything})
	start(t, mcpserve(t, filepath.Join(dir, "tools.toml"))).want(t, "request", `{"id":"a"}`, `{"items":[1,2]}`)
	output, err := testenv.Command(t, dir, "go", "generate").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "tools.toml:5:35: backend.auth.token holds a secret") {
		t.Errorf("got %v\n%s", err, output)
	}
	if generated, _ := os.ReadFile(filepath.Join(dir, "main_mcp.gen.go")); strings.Contains(string(generated), "literal") {
		t.Error("the literal secret is in the generated file")
	}
}
