package main

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

func TestEditor(t *testing.T) {
	editor := &Editor{files: projectFiles}
	client := mcptest.NewWithOptions(t, runtime.Options{Complete: editor.complete}, editor.MCPRouter())
	client.Accept("confirm", Deletion{Backups: true})
	client.Answer("name", `{"role":"assistant","model":"m","content":{"type":"text","text":"Atlas"}}`)
	client.Answer("roots", `{"roots":[]}`)
	complete := func(argument, value string) string {
		result, err := client.Request("completion/complete", map[string]any{
			"ref":      map[string]string{"type": "ref/prompt", "name": "review"},
			"argument": map[string]string{"name": argument, "value": value},
		})
		if err != nil {
			t.Fatal(err)
		}
		return string(result)
	}
	for want, got := range map[string]string{
		"image/png":                 client.Call("screenshot", nil).Content[1].MIMEType,
		"static text":               client.Read("project://files/static.txt").Text,
		"Give a.go a quick review.": client.Prompt("review", map[string]string{"path": "a.go", "depth": ""})[0].Content.Text,
		`"values":["pixel.png"]`:    complete("path", "pi"),
		`"values":["thorough"]`:     complete("depth", "T"),
		"project and its backups.":  client.Call("delete_project", nil).Text,
		"Atlas, for 0 roots":        client.Call("name_project", nil).Text,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if client.Call("check_files", nil); len(client.Notifications()) != 2 {
		t.Error("the progress did not arrive")
	}
	if _, err := client.Request("resources/read", map[string]any{"uri": "project://files/%2E%2E/main.go"}); err == nil {
		t.Error("a path left the project")
	}
}
