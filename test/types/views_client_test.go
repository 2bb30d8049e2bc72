//go:build external

package types

import (
	"bytes"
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
		var log strings.Builder
		node.Stdin, node.Stderr = strings.NewReader(oneLine.Replace(job.String())+"\n"), &log
		output, err := node.Output()
		if err != nil {
			t.Fatalf("%v\n%s", err, &log)
		}
		report := jsontree.MustParse(string(bytes.TrimSpace(output)))
		outcomes := report.Get("outcomes").Items()
		if len(outcomes) != len(script.Items()) || outcomes[0].Get("result").Has("nextCursor") {
			t.Fatalf("%s did not list every tool and make every call: %.2000s", client, report)
		}
		shortened, acceptsWhole := 0, true
		for i, outcome := range outcomes {
			// The client refuses some valid values, such as 0.3 for a multiple of 0.1.
			// Each tool's calls follow one that gives the whole value, which shows that.
			step := script.Items()[i]
			if strings.HasPrefix(step.Get("params").Get("name").Text(), "whole") {
				acceptsWhole = outcome.Has("result")
			} else if acceptsWhole && !outcome.Has("result") {
				t.Errorf("%s refused the reply to %s: %s", client, step, outcome)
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
