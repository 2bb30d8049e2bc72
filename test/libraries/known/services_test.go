package known

import (
	"strings"
	"testing"

	// The generated programs import these, so the module must require them.
	_ "github.com/Masterminds/semver/v3"
	_ "github.com/oapi-codegen/nullable"
	_ "github.com/slack-go/slack"
	_ "go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

// TestServices puts tools on structs as services have them, with the types of the table and of other libraries.
func TestServices(t *testing.T) {
	t.Parallel()
	program, warnings := serve(t, map[string]string{
		"table":  testenv.Read(t, "testdata/table.go"),
		"others": testenv.Read(t, "testdata/others.go"),
	})
	if strings.Contains(warnings, "table") {
		t.Error(warnings)
	}
	servers := map[string]*rig.Server{"table": program.Start(t, "table", "exact"), "others": program.Start(t, "others", "exact")}
	for _, tt := range []struct{ pkg, tool, arguments, want string }{
		{"table", "row", `{"note":"a","quantity":2,"total":12.50,"created_at":"2030-01-31T15:04:05Z"}`, ""},
		{"table", "row", `{}`, `{"note":null,"quantity":null,"total":null,"created_at":null}`},
		{"table", "object", `{"name":"web","creationTimestamp":"2030-01-31T15:04:05Z","labels":{"a":"b"},` +
			`"managedFields":[{"manager":"kubectl","fieldsV1":{"f:spec":{}}}]}`, ""},
		{"table", "product", `{"ID":1,"CreatedAt":"2030-01-31T15:04:05Z","UpdatedAt":"2030-01-31T15:04:05Z",` +
			`"DeletedAt":null,"Price":"12.5"}`, ""},
		{"table", "overridden", `{"note":"ab","limited":"abc"}`, ""},
		{"table", "overridden", `{"limited":"abc"}`, "$.note: is required"},
		{"table", "overridden", `{"note":null,"limited":"abcd"}`, "$.limited: expected at most 3 characters"},
		{"others", "version", `{"v":"1.2.3-rc.1"}`, ""},
		{"others", "version", `{"v":"one"}`, "$.v: "},
		{"others", "ulid", `{"v":"01ARZ3NDEKTSV4RRFFQ69G5FAV"}`, ""},
		{"others", "object_id", `{"v":"507f1f77bcf86cd799439011"}`, ""},
		{"others", "patch", `{"v":"a"}`, ""},
		{"others", "patch", `{"v":null}`, ""},
		{"others", "patch", `{}`, ""},
		{"others", "channel", `{}`, `"name":"general"`},
		{"others", "message", `{}`, `"blocks":[{"type":"divider"}]`},
	} {
		reply := servers[tt.pkg].Call(t, tt.tool, tt.arguments)
		if tt.want == "" && !reply.Structured.Equal(jsontree.MustParse(tt.arguments)) || !strings.Contains(reply.Text, tt.want) {
			t.Errorf("%s %s: got %s", tt.tool, tt.arguments, reply.Text)
		}
		if reply.Outcome == rig.Success {
			schema := servers[tt.pkg].Tools(t)[tt.tool].Get("outputSchema")
			if err := rig.Validator(t, schema)(reply.Structured); err != nil {
				t.Errorf("%s %s: %v", tt.tool, tt.arguments, err)
			}
		}
	}
}
