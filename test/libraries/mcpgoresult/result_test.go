// Package mcpgoresult tests handlers whose signatures have types of mark3labs/mcp-go.
package mcpgoresult

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

// The tool returns the result that it is given, so that each case is written once.
const echo = `//mcp:package client
package tools

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"

	"` + testenv.ModulePath + `/runtime"
)
` + rig.LocalConn + `
// Calls Echo through the typed client.
//
//mcp:tool
func Relay(ctx context.Context, result string) (*mcp.CallToolResult, error) {
	return NewMCPClient(local{}).Echo(ctx, result)
}

// Returns a result.
//
//mcp:tool
func Echo(result string) (parsed *mcp.CallToolResult, err error) {
	err = json.Unmarshal([]byte(result), &parsed)
	return parsed, err
}
`

func TestResultIsSentAsItIs(t *testing.T) {
	module := testenv.Module(t, map[string]string{"tools/tools.go": echo})
	if problems := rig.Generate(t, module, "./tools"); len(problems) > 0 {
		t.Fatal(problems)
	}
	server := rig.Build(t, module, []string{"tools"}).Start(t, "tools", "exact")
	annotated := mcp.NewTextContent("For you.")
	annotated.Annotations = &mcp.Annotations{Audience: []mcp.Role{mcp.RoleUser}}
	withMeta := mcp.NewToolResultText("Costly.")
	withMeta.Meta = mcp.NewMetaFromMap(map[string]any{"example.com/cost": 3})

	for name, result := range map[string]*mcp.CallToolResult{
		"nil":        nil,
		"long text":  mcp.NewToolResultText(strings.Repeat("x", 150_000)),
		"error":      mcp.NewToolResultError("No such city."),
		"image":      mcp.NewToolResultImage("A map.", "AQI=", "image/png"),
		"structured": mcp.NewToolResultStructured(map[string]int{"high": 21}, "It is warm."),
		"annotated":  {Content: []mcp.Content{annotated}},
		"meta":       withMeta,
	} {
		t.Run(name, func(t *testing.T) {
			encoded, err := json.Marshal(result)
			if err != nil {
				t.Fatal(err)
			}
			want, err := jsontree.Parse(encoded)
			if err != nil {
				t.Fatal(err)
			}
			if result == nil {
				want = jsontree.NewObject().Set("content", jsontree.NewArray())
			}
			params := `{"name":"echo","arguments":{"result":` + jsontree.Quote(string(encoded)) + `}}`
			got := server.Send(t, "tools/call", params).Get("result")
			for _, key := range []string{"content", "structuredContent", "isError"} {
				if !got.Get(key).Equal(want.Get(key)) {
					t.Errorf("%s is %.200s, want %.200s", key, got.Get(key), want.Get(key))
				}
			}
			relayed := server.Send(t, "tools/call", strings.Replace(params, "echo", "relay", 1)).Get("result")
			if !relayed.Get("isError").Equal(got.Get("isError")) ||
				!got.Has("isError") && !relayed.Get("content").Equal(got.Get("content")) {
				t.Errorf("the typed client got %.200s, want %.200s", relayed, got)
			}
			for _, member := range want.Get("_meta").Members() {
				if !got.Get("_meta").Get(member.Key).Equal(member.Value) {
					t.Errorf("_meta is %s, want it to hold %s", got.Get("_meta"), want.Get("_meta"))
				}
			}
		})
	}
}

func TestRequestIsRefused(t *testing.T) {
	source := strings.Replace(echo, "Echo(result string)", "Echo(request mcp.CallToolRequest, result string)", 1)
	problems := rig.Generate(t, testenv.Module(t, map[string]string{"tools/tools.go": source}), "./tools")
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "Echo takes mcp-go's request") {
		t.Errorf("got %s", problems)
	}
}
