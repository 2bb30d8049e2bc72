package known

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

func TestArguments(t *testing.T) {
	t.Parallel()
	program, warnings := serve(t, map[string]string{"arguments": testenv.Read(t, "testdata/arguments.go")})
	if warnings != "" {
		t.Error(warnings)
	}
	server := program.Start(t, "arguments", "exact")

	t.Run("arrive as strings", func(t *testing.T) {
		const quote = `{"name":"quote","arguments":`
		for _, tt := range []struct{ method, params, want string }{
			{"prompts/get", quote + `{"price":"12.50"}}`, `"12.5 {0 false} { false} {false false} false"`},
			{"prompts/get", quote + `{"price":"1","count":"3","size":"small","gift":"true","due":"2030-01-31"}}`,
				`"1 {3 true} {small true} {true true} true"`},
			{"prompts/get", quote + `{"price":"1","count":"","size":"","due":""}}`, `"1 {0 false} { false} {false false} false"`},
			{"prompts/get", quote + `{"price":"cheap"}}`, "$.price: "},
			{"prompts/get", quote + `{"price":"1","count":"many"}}`, "$.count: "},
			{"resources/read", `{"uri":"price://12.50?count=2"}`, `"12.5 {2 true}"`},
			{"completion/complete", `{"ref":{"type":"ref/prompt","name":"quote"},"argument":{"name":"size","value":""}}`,
				`"values":["small","large"]`},
			{"completion/complete", `{"ref":{"type":"ref/prompt","name":"quote"},"argument":{"name":"gift","value":""}}`,
				`"values":["true","false"]`},
		} {
			if got := server.Send(t, tt.method, tt.params).String(); !strings.Contains(got, tt.want) {
				t.Errorf("%s %s: got %s, want %s", tt.method, tt.params, got, tt.want)
			}
		}
	})

	t.Run("required refuses null, but a result may hold it", func(t *testing.T) {
		tool := server.Tools(t)["rename"]
		for schema, want := range map[string]string{"inputSchema": `"string"`, "outputSchema": `["string","null"]`} {
			if got := tool.Get(schema).Get("properties").Get("name").Get("type").String(); got != want {
				t.Errorf("%s: the type of name is %s, want %s", schema, got, want)
			}
		}
		if reply := server.Call(t, "rename", `{"name":null}`); reply.Outcome != rig.ToolError ||
			!strings.Contains(reply.Text, "$.name: expected a string") {
			t.Errorf("null: got %s", reply.Text)
		}
		const valid = `{"name":"a","note":null}`
		if reply := server.Call(t, "rename", valid); !reply.Structured.Equal(jsontree.MustParse(valid)) {
			t.Errorf("%s: got %s", valid, reply.Text)
		}
	})
}
