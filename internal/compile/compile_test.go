package compile

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/runtime"
)

func object(fields ...*model.Field) *model.Type {
	return &model.Type{Kind: model.Struct, Body: &model.Body{Fields: fields}}
}

func withTools(tools ...*model.Tool) *model.Package {
	return &model.Package{Routers: []*model.Router{{Tools: tools}}}
}

func mustCompile(t *testing.T, pkg *model.Package) *Result {
	t.Helper()
	result, problems := Package(pkg)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return result
}

func parseJSON(t *testing.T, text string) *jsontree.Value {
	t.Helper()
	value, err := jsontree.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestToolListingAndContract(t *testing.T) {
	region := &model.Field{Name: "region", Type: &model.Type{Kind: model.String}, Required: true, Header: "Region"}
	pkg := withTools(&model.Tool{
		Info:    model.Info{Name: "find", Title: "Find", Description: "Finds.", Group: "search"},
		Aliases: []string{"search"}, Scopes: []string{"read"}, Timeout: time.Second,
		Hints: model.Hints{ReadOnly: new(true), OpenWorld: new(false)},
		UI:    "ui://find", Meta: parseJSON(t, `{"ui":{"visibility":["app"]}}`), Icons: parseJSON(t, `[{"src":"data:,"}]`),
		Handler: model.Handler{Args: object(region), Result: model.ResultValue, Value: &model.Type{Kind: model.Bool}},
	})
	pkg.Routers[0].Resources = []*model.Resource{{URI: "ui://find", MIME: "text/html;profile=mcp-app"}}
	result := mustCompile(t, pkg)
	want := runtime.Tool{
		Name: "find", Title: "Find", Description: "Finds.", Group: "search",
		InputSchema:  `{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}},"required":["region"]}`,
		OutputSchema: `{"type":"object","properties":{"result":{"type":"boolean"}},"required":["result"]}`,
		Annotations:  runtime.Annotations{ReadOnly: runtime.HintTrue, OpenWorld: runtime.HintFalse},
		Meta:         `{"ui":{"visibility":["app"],"resourceUri":"ui://find"}}`, Icons: `[{"src":"data:,"}]`,
		Aliases: []string{"search"}, Scopes: []string{"read"}, Timeout: time.Second,
		Headers: []runtime.Header{{Name: "Region", Path: []string{"region"}}},
	}
	if got := result.Routers[0].Tools[0].Listing(); !reflect.DeepEqual(got, want) {
		t.Errorf(" got %+v\nwant %+v", got, want)
	}
	listed := result.Contract().Tools[0].JSON
	for key, want := range map[string]string{
		"inputSchema": want.InputSchema, "outputSchema": want.OutputSchema, "_meta": want.Meta, "icons": want.Icons,
		"aliases": `["search"]`, "scopes": `["read"]`,
		"annotations": `{"title":"Find","readOnlyHint":true,"openWorldHint":false}`,
	} {
		if got := listed.Get(key).String(); got != want {
			t.Errorf("the contract's %s is %s, want %s", key, got, want)
		}
	}
}

func TestOnlyChangedSchemasAreProjected(t *testing.T) {
	optional := &model.Field{Name: "note", Type: &model.Type{Kind: model.String}}
	pkg := withTools(&model.Tool{Info: model.Info{Name: "add"}, Handler: model.Handler{Args: object(optional)}})
	pkg.Profiles = []string{"openai-strict"}
	result := mustCompile(t, pkg)
	if got := strings.Join(result.Profiles, " "); got != "exact portable openai-strict" {
		t.Errorf("the profiles are %s", got)
	}
	projections := result.Routers[0].Tools[0].Projections
	if len(projections) != 1 || projections[0].Profile != "openai-strict" || projections[0].Output != nil {
		t.Errorf("got %+v, want only the input under openai-strict", projections)
	}
}

func TestPromptArguments(t *testing.T) {
	args := object(
		&model.Field{Name: "path", Type: &model.Type{Kind: model.String, Keywords: model.Keywords{Description: "A file."}},
			Required: true},
		&model.Field{Name: "deep", Type: &model.Type{Kind: model.Bool}},
	)
	prompt := &model.Prompt{Info: model.Info{Name: "review"}, Handler: model.Handler{Args: args}}
	result := mustCompile(t, &model.Package{Routers: []*model.Router{{Prompts: []*model.Prompt{prompt}}}})
	want := []runtime.Argument{
		{Name: "path", Description: "A file.", Required: true},
		{Name: "deep", Values: []string{"true", "false"}},
	}
	if got := result.Routers[0].Prompts[0].Listing().Arguments; !reflect.DeepEqual(got, want) {
		t.Errorf(" got %+v\nwant %+v", got, want)
	}
}

func TestMistakes(t *testing.T) {
	tool := func(name string, line int, aliases ...string) *model.Tool {
		return &model.Tool{Info: model.Info{Name: name, Pos: diag.Position{File: "a.go", Line: line}}, Aliases: aliases}
	}
	for want, pkg := range map[string]*model.Package{
		`a.go:2: the tool name "get" is already used at a.go:1`: withTools(tool("get", 1), tool("read", 2, "get")),
		`a.go:4: the tool name "get" is already used at a.go:3`: {Routers: []*model.Router{
			{RouterID: model.RouterID{Receiver: "A"}, Tools: []*model.Tool{tool("get", 3)}},
			{RouterID: model.RouterID{Receiver: "B"}, Tools: []*model.Tool{tool("get", 4)}},
		}},
		`unknown profile "gemni"; did you mean gemini?`: {Profiles: []string{"gemni"}},
		`which strict refuses`:                          {Profiles: []string{"openai-strict"}, Strict: true},
	} {
		if got := Check(pkg); len(got) != 1 || !strings.Contains(got.String(), want) {
			t.Errorf(" got %swant %s", got, want)
		}
	}
}
