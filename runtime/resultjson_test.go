package runtime_test

import (
	"context"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
)

func TestSetResultJSON(t *testing.T) {
	reply := func(data string) string {
		server, err := runtime.NewServer(runtime.Options{MaxTextBytes: 200}, runtime.Router{Tools: []runtime.Tool{{
			Name: "raw", InputSchema: `{"type":"object"}`,
			Handler: func(_ context.Context, call *runtime.Call) error { return call.SetResultJSON([]byte(data)) },
		}}})
		if err != nil {
			t.Fatal(err)
		}
		result, err := server.CallTool(t.Context(), runtime.Peer{}, "raw", nil)
		if err != nil {
			t.Fatal(err)
		}
		return string(result)
	}
	long := `{"content":[{"type":"text","text":"` + strings.Repeat("x", 300) + `"}]}`
	for data, want := range map[string]string{
		`null`:                               `{"content":[]}`,
		`{"content":null,"_meta":null}`:      `{"content":[]}`,
		`{"structuredContent": [1, 2]}`:      `{"content":[],"structuredContent":[1,2]}`,
		`{"content":[{"type":"new","a":1}]}`: `{"content":[{"type":"new","a":1}]}`,
		`{"isError":true,"_meta":{"n":1}}`:   `{"content":[],"isError":true,"_meta":{"n":1}}`,
		long:                                 long,
	} {
		if got := reply(data); got != want {
			t.Errorf("%s\n got %s\nwant %s", data, got, want)
		}
	}
	for data, want := range map[string]string{
		`{`:                    "not valid JSON",
		`[]`:                   "not a CallToolResult",
		`{"content":"a"}`:      "not a CallToolResult",
		`{"content":[null]}`:   "block 0 of the result",
		`{"_meta":1}`:          "Meta is not a JSON object",
		`{"requestState":"a"}`: "asks the client for input",
	} {
		if got := reply(data); !strings.Contains(got, want) || !strings.Contains(got, `"isError":true`) {
			t.Errorf("%s\n got %s\nwant an error with %q", data, got, want)
		}
	}
}
