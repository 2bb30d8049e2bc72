package known

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

var long = flag.Bool("long", false, "generate a tool for every result type of go-github")

const githubPath = "github.com/google/go-github/v93/github"

// fill gives every field of v a value, down to a depth.
func fill(v reflect.Value, depth int) {
	switch v.Interface().(type) {
	case time.Time:
		v.Set(reflect.ValueOf(time.Date(2030, 1, 31, 15, 4, 5, 0, time.UTC)))
		return
	case json.RawMessage:
		v.SetBytes([]byte(`{"raw":1}`))
		return
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		v.SetInt(42)
	case v.CanFloat():
		v.SetFloat(1.5)
	case kind == reflect.Bool:
		v.SetBool(true)
	case kind == reflect.String || kind == reflect.Interface && v.NumMethod() == 0:
		v.Set(reflect.ValueOf("<text>").Convert(v.Type()))
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				fill(field, depth-1)
			}
		}
	case depth < 0:
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), depth)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), depth)
	case kind == reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, depth)
		fill(value, depth)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	}
}

func TestGitHubValues(t *testing.T) {
	t.Parallel()
	values := []any{&github.Repository{}, &github.Issue{}, &github.PullRequest{}}
	source := fmt.Sprintf("package tools\n\nimport (\n\"encoding/json\"\n\n%q\n)\n\ntype Args struct{ Text string }\n", githubPath)
	for i, v := range values {
		source += fmt.Sprintf("\n// Returns the value in Text.\n//\n//mcp:tool\n"+
			"func Get%d(a Args) (v %T, err error) {\nerr = json.Unmarshal([]byte(a.Text), &v)\nreturn v, err\n}\n", i, v)
	}
	program, _ := serve(t, map[string]string{"github": source})
	server := program.Start(t, "github", "exact")
	tools := server.Tools(t)
	for i, v := range values {
		fill(reflect.ValueOf(v).Elem(), 3)
		want, tool := marshal(t, v), fmt.Sprint("get", i)
		reply := server.Call(t, tool, `{"Text":`+jsontree.Quote(want.String())+`}`)
		if !reply.Structured.Equal(want) {
			t.Fatalf("%T differs from encoding/json:\n got %.2000s\nwant %.2000s", v, reply.Text, want)
		}
		if err := rig.Validator(t, tools[tool].Get("outputSchema"))(reply.Structured); err != nil {
			t.Errorf("%T: %v", v, err)
		}
		t.Logf("%T: %d bytes", v, len(want.String()))
	}
}

// resultTypes returns the distinct types that the client's services return, apart
// from *Response and error, and how many methods return at least one.
func resultTypes() (names []string, methods int) {
	found := map[string]bool{}
	for field := range reflect.TypeFor[github.Client]().Fields() {
		if !field.IsExported() || !strings.HasSuffix(field.Type.String(), "Service") {
			continue
		}
		for method := range field.Type.Methods() {
			returnsValue := false
			for out := range method.Type.Outs() {
				// An iterator is a function, which has no JSON form. Each has a twin method that returns a list.
				if out != reflect.TypeFor[*github.Response]() && out != reflect.TypeFor[error]() && out.Kind() != reflect.Func {
					found[strings.ReplaceAll(out.String(), githubPath, "github")], returnsValue = true, true
				}
			}
			if returnsValue {
				methods++
			}
		}
	}
	return slices.Sorted(maps.Keys(found)), methods
}

func TestGitHubResultTypes(t *testing.T) {
	if !*long {
		t.Skip("needs -long")
	}
	names, methods := resultTypes()
	source := fmt.Sprintf("package tools\n\nimport (\n\"io\"\n\"net/url\"\n\"time\"\n\n%q\n)\n\n", githubPath) +
		"var _ = []any{io.EOF, url.URL{}, time.UTC}\n"
	for i, name := range names {
		source += fmt.Sprintf("\n// Returns nothing.\n//\n//mcp:tool\nfunc Get%d() (v %s) { return v }\n", i, name)
	}
	module := testenv.Module(t, map[string]string{"github/tools.go": source})
	diagnostics := rig.Generate(t, module, "./...").Sorted(module)
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	server := rig.Build(t, module, []string{"github"}).Start(t, "github", "exact")
	if listed := len(server.Tools(t)); listed != len(names) {
		t.Errorf("%d tools are listed, want %d", listed, len(names))
	}
	t.Logf("%d result types of %d methods generate and compile, with these warnings:\n%s",
		len(names), methods, regexp.MustCompile(`(?m);.*$`).ReplaceAllString(diagnostics.String(), ""))
}
