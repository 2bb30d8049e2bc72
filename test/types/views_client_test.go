//go:build external

package types

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// oneLine escapes the characters besides \n and \r at which Node's readline ends a line.
var oneLine = strings.NewReplacer("\u2028", `\u2028`, "\u2029", `\u2029`)

// Both TypeScript clients check each result against the output schema that they have listed.
func TestTypeScriptClientsAcceptViews(t *testing.T) {
	r := runViews(t, 40, "portable")
	script := jsontree.NewArray(jsontree.MustParse(`{"method":"tools/list","params":{}}`))
	for _, call := range r.calls {
		script.Append(jsontree.MustParse(`{"method":"tools/call"}`).Set("params", call))
	}
	for _, client := range []string{"sdk-1", "client-2"} {
		job := jsontree.MustParse(`{"revision":"2025-11-25"}`).Set("client", jsontree.NewString(client)).Set("script", script).
			Set("server", jsontree.NewObject().Set("command", jsontree.NewStrings(string(r.program), "views")))
		node := testenv.Node(t, "clients.mjs")
		node.Stdin, node.Stderr = strings.NewReader(oneLine.Replace(job.String())+"\n"), os.Stderr
		output, err := node.Output()
		if err != nil {
			t.Fatal(err)
		}
		report := jsontree.MustParse(string(bytes.TrimSpace(output)))
		outcomes := report.Get("outcomes").Items()
		if len(outcomes) != len(script.Items()) || outcomes[0].Get("result").Has("nextCursor") {
			t.Fatalf("%s did not list every tool and make every call: %.2000s", client, report)
		}
		shortened := 0
		for i, outcome := range outcomes {
			if !outcome.Has("result") {
				t.Errorf("%s refused the reply to %s: %s", client, script.Items()[i], outcome)
			}
			if outcome.Get("result").Get("structuredContent").Has("result_truncated") {
				shortened++
			}
		}
		t.Logf("%s accepted %d shortened results", client, shortened)
		// JavaScript rounds large numbers in the arguments, so a few calls differ.
		if shortened < r.shortened/2 {
			t.Errorf("want about %d", r.shortened)
		}
	}
}
