package importer

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/command/diff/schematest"
	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

func parse(t *testing.T, data []byte) *contract.Contract {
	t.Helper()
	c, err := source.ParseJSON("tools.json", data)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func randomTool(seed int) *jsontree.Value {
	value := rapid.Custom(schematest.Schema).Example(seed)
	root := jsontree.MustParse(`{"type":"object"}`).
		Set("properties", jsontree.NewObject().Set("value", schemadoc.Without(value, "$defs"))).Set("$defs", value.Get("$defs"))
	if seed%2 == 0 {
		root.Set("required", jsontree.NewStrings("value"))
	}
	return jsontree.MustParse(fmt.Sprintf(`{"name":"t%d","description":"A tool."}`, seed)).Set("inputSchema",
		root).Set("outputSchema", root)
}

func TestSharedSubschemasStayShared(t *testing.T) {
	const depth = 300
	for name, level := range map[string]string{
		"structs": `{"type":"object","properties":{"a":NEXT,"b":NEXT}}`,
		"unions":  `{"oneOf":[{"type":"array","items":NEXT},{"type":"object","additionalProperties":NEXT}]}`,
		"allOf":   `{"allOf":[NEXT,NEXT]}`,
		"json":    `{"anyOf":[NEXT,NEXT],"default":1}`,
	} {
		defs := fmt.Sprintf(`"d%d":{"type":"string"}`, depth)
		for i := range depth {
			defs += fmt.Sprintf(`,"d%d":`, i) + strings.ReplaceAll(level, "NEXT", fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1))
		}
		tools := `[{"name":"t","inputSchema":{"properties":{"v":{"$ref":"#/$defs/d0"}},"$defs":{` + defs + `}}}]`
		result, err := Import(parse(t, []byte(tools)), Target{Package: "p"})
		if err != nil {
			t.Fatal(err)
		}
		if size := len(result.Files[1].Content); size > 1000*depth {
			t.Errorf("%s: %d bytes of Go", name, size)
		}
	}
}

func TestToolsKeepTheirRouters(t *testing.T) {
	tools := `[{"name":"t","router":"Read"},{"name":"t","router":"Write"},{"name":"u","router":"/v1"}]`
	result, err := Import(parse(t, []byte(tools)), Target{Package: "p"})
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, file := range result.Files {
		all.Write(file.Content)
	}
	for text, want := range map[string]int{"router=Read": 1, "router=Write": 1, "router=": 2} {
		if got := strings.Count(all.String(), text); got != want {
			t.Errorf("%s is there %d times in\n%s", text, got, &all)
		}
	}
	if notes := fmt.Sprint(result.Notes); strings.Count(notes, "left out") != 1 {
		t.Errorf("only the router of u should be left out: %s", notes)
	}
}

func FuzzImport(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(archive.Files[0].Data)
	}
	f.Add([]byte("[" + randomTool(1).String() + "]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := source.ParseJSON("tools.json", data)
		if err != nil {
			return
		}
		result, err := Import(c, Target{Package: "p"})
		if err != nil {
			t.Fatal(err)
		}
		seen := map[string]bool{}
		for _, file := range result.Files {
			if name := strings.ToLower(file.Name); seen[name] || filepath.Base(name) != name || !filepath.IsLocal(name) {
				t.Errorf("file name %q", file.Name)
			}
			seen[strings.ToLower(file.Name)] = true
		}
	})
}
