//go:build go1.27

package types

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

// TestGo127 checks that the methods and the tag option of Go 1.27 count as they do in encoding/json.
func TestGo127(t *testing.T) {
	t.Parallel()
	module := testenv.Module(t, map[string]string{"tools/tools.go": testenv.Read(t, "testdata/go127.go")})
	testenv.Go(t, module, "mod", "edit", "-go=1.27.0")
	if diagnostics := rig.Generate(t, module, "./..."); diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	server := rig.Build(t, module, []string{"tools"}).Start(t, "tools", "exact")
	tools := server.Tools(t)

	const full = `{"limit":1,"named":{"limit":2},"level":"high","id":"a8098c1a-f86e-11da-bd1a-00112444be1e",` +
		`"rest":{"known":1,"a":[1],"b":null},"x":1,"y":2}`
	for _, tt := range []struct{ tool, arguments, want string }{
		{"secrets", "", `{"Secret":"[redacted]","Promoted":"[redacted]","Outranks":true,"Token":"***","ByToken":{"***":1}}`},
		{"echo", full, full},
		{"echo", `{"limit":1,"level":"low","_host":"ignored"}`, `{"limit":1,"level":"low"}`},
	} {
		reply, standard := server.Call(t, tt.tool, tt.arguments), server.Call(t, tt.tool+"_as_json", tt.arguments)
		if reply.Text != tt.want || !jsontree.MustParse(standard.Text).Equal(reply.Structured) {
			t.Errorf("%s gave %s and encoding/json %s, want %s", tt.tool, reply.Text, standard.Text, tt.want)
		}
		if err := rig.Validator(t, tools[tt.tool].Get("outputSchema"))(jsontree.MustParse(tt.want)); err != nil {
			t.Errorf("%s: %v", tt.tool, err)
		}
	}
	for _, tt := range []struct{ tool, arguments, want string }{
		{"echo", `{"limit":1,"level":"medium"}`, "$.level: expected one of"},
		{"echo", `{"limit":1,"level":"low","x":256}`, "$.x: "},
		{"echo", `{"limit":1,"level":"low","x":1,"x":2}`, "$.x: appears twice"},
		{"echo", `{"Limit":1,"level":"low"}`, `did you mean "limit"?`},
		{"clash", "", "$.limit: is both a field and a key"},
	} {
		reply := server.Call(t, tt.tool, tt.arguments)
		if reply.Outcome != rig.ToolError || !strings.Contains(reply.Text, tt.want) {
			t.Errorf("%s %s gave %s, want an error with %s", tt.tool, tt.arguments, reply.Text, tt.want)
		}
	}
	input := tools["echo"].Get("inputSchema")
	if got := input.Get("additionalProperties").String(); got != `{"type":"integer","minimum":0,"maximum":255}` {
		t.Errorf("the embedded map's schema is %s", got)
	}
	if got := input.Get("properties").Get("id").Get("format").Text(); got != "uuid" {
		t.Errorf("the format of uuid.UUID is %q", got)
	}
}
