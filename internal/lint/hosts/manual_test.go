package hosts

import (
	"cmp"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

var update = flag.Bool("update", false, "rewrite docs/hosts.md")

const manualIntroduction = `<!-- Generated from the host table: go test ./internal/lint/hosts -run Manual -update -->

# Hosts

What each host does with a tool's schema, and the rule by which ~mcpgen lint~ reports it.
[Profiles](profiles.md) says how to serve each host a form that suits it.

Only the TypeScript 1.x client and Ajv are run to back this page. No other host was run, and hosts change, so each
claim has a grade:

| Grade | The claim rests on |
|---|---|
| test | A test in this repository |
| source | The host's source code, at the linked revision |
| docs | The vendor's documentation |
| report | The part of a public bug report that states the fault |
| second-hand | A third party's account. The original was not opened, so the table says only where to look. |

An **error** means that the host drops the tool, or fails the list or the whole request. A **warning** means that some
calls or configurations fail. A **note** means only that the model is told less than the schema says.

| ~--host~ | Is | Best profile |
|---|---|---|
`

func manual() string {
	var b strings.Builder
	b.WriteString(strings.ReplaceAll(manualIntroduction, "~", "`"))
	for _, host := range All() {
		fmt.Fprintf(&b, "| `%s` | %s | `%s` |\n", host.ID, host.Name, host.Profile)
	}
	b.WriteString("\n## Rules\n")
	for _, rule := range Rules() {
		fmt.Fprintf(&b, "\n### %s\n\n%s. Fix: %s.\n\n", rule.ID, rule.Construct, rule.Fix)
		b.WriteString("| Hosts | In | Level | What happens | Evidence |\n|---|---|---|---|---|\n")
		for _, e := range rule.Effects {
			side := map[Side]string{Either: "the tool", Input: "inputs", Output: "outputs"}[e.Side]
			fmt.Fprintf(&b, "| %s | %s | %s | %s | %s |\n", cmp.Or(strings.ReplaceAll(e.Hosts, " ", ", "), "any"),
				side, e.Severity, e.Happens, cite(e.Evidence))
		}
	}
	return b.String()
}

func cite(e Evidence) string {
	switch {
	case e.Grade == Tested:
		return fmt.Sprintf("[%s](../%s)", e.Grade, e.Source)
	case strings.HasPrefix(e.Source, "https://"):
		return fmt.Sprintf("[%s](%s)", e.Grade, e.Source)
	}
	return fmt.Sprintf("%s: %s", e.Grade, e.Source)
}

func TestManualIsCurrent(t *testing.T) {
	if *update {
		testenv.Write(t, testenv.Root(), map[string]string{"docs/hosts.md": manual()})
	}
	written := testenv.Read(t, filepath.Join(testenv.Root(), "docs", "hosts.md"))
	if strings.ReplaceAll(written, "\r\n", "\n") != manual() {
		t.Error("docs/hosts.md is stale; run this test with -update")
	}
}
