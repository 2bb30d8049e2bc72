package known

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

// TestTableLeavesOlderPackagesAlone generates a package that uses known types in every
// way that the first release accepted. released.txt has the properties that the first
// release gave it, without descriptions. Never regenerate that file.
func TestTableLeavesOlderPackagesAlone(t *testing.T) {
	t.Parallel()
	module := testenv.Module(t, map[string]string{"tools/tools.go": testenv.Read(t, "testdata/released.go")})
	if diagnostics := rig.Generate(t, module, "./..."); diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	testenv.Go(t, module, "build", "./tools")
	var got strings.Builder
	for _, tool := range jsontree.MustParse(testenv.Read(t, module+"/tools/tools_mcp.gen.json")).Get("tools").Items() {
		for _, key := range []string{"inputSchema", "outputSchema"} {
			schema := tool.Get(key)
			for _, property := range schema.Get("properties").Members() {
				schemadoc.Walk(property.Value, func(node *schemadoc.Node) { node.Schema.Delete("description") })
				presence := "optional"
				if slices.Contains(schema.Get("required").Strings(), property.Key) {
					presence = "required"
				}
				fmt.Fprintln(&got, tool.Get("name").Text(), key, property.Key, presence, property.Value)
			}
		}
	}
	want := strings.ReplaceAll(testenv.Read(t, "testdata/released.txt"), "\r\n", "\n")
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Errorf("(-released +now):\n%s", diff)
	}
}
