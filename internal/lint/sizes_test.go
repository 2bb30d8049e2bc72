package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/lint/hosts"
	"github.com/mcpgen/mcpgen/internal/projection"
)

func output(properties string) string {
	return `'outputSchema':{'type':'object','properties':{` + properties + `},
		'$defs':{'List':{'type':'array','items':{'$ref':'#/$defs/List'}}}}`
}

func TestUnboundedLists(t *testing.T) {
	const list = `{'type':'array','items':{'type':'string'}}`
	for properties, want := range map[string]string{
		`'a':` + list:                   "/outputSchema/properties/a",
		`'a':{'type':['array','null']}`: "/outputSchema/properties/a",
		`'a':{'properties':{'deep':` + list + `}},'b':` + list:   "/outputSchema/properties/b",
		`'a':{'type':'array','maxItems':9,'items':` + list + `}`: "/outputSchema/properties/a/items",
		`'a':{'$ref':'#/$defs/List'}`:                            "/outputSchema/$defs/List",
		`'a':{'type':'array','maxItems':9}`:                      "",
		`'a':{'type':'array','prefixItems':[{}],'items':false}`:  "",
		`'a':{'not':` + list + `}`:                               "",
		`'a':` + list + `,'result_truncated':{'type':'object'}`:  "",
	} {
		got := pathsOf(ruleUnboundedList, mustRun(t, Options{}, generated(output(properties))))
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s is reported at %q, want %q", properties, got, want)
		}
	}
}

func TestSizeNotesNameTheKeysAndStayQuiet(t *testing.T) {
	tool := generated(output(`'a':{'type':'array','description':'` + strings.Repeat("a", largeSchema) + `'}`))
	report := mustRun(t, Options{Hosts: []string{projection.Portable}}, tool)
	if len(pathsOf(ruleLargeOutput, report)) != 1 || len(report.Findings) != 2 || report.Count(hosts.Note) != 2 {
		t.Fatalf("got %v", report.Findings)
	}
	for _, f := range report.Findings {
		for _, key := range []string{"select=", "fields", "budget="} {
			if !strings.Contains(f.Fix, key) {
				t.Errorf("%s does not name %s", f.Rule, key)
			}
		}
	}
	if warnings := Breaking(&contract.Contract{Tools: []contract.Entry{tool}}); len(warnings) > 0 {
		t.Errorf("generating warns: %s", warnings)
	}
	tool.Silenced = []string{ruleLargeOutput, ruleUnboundedList}
	if found := mustRun(t, Options{Hosts: []string{projection.Portable}}, tool).Findings; len(found) > 0 {
		t.Errorf("with nolint: %v", found)
	}
	if got := pathsOf(ruleLargeOutput, mustRun(t, Options{}, generated(output(``)))); got != nil {
		t.Errorf("a small output is reported at %q", got)
	}
}

func TestProjectionGrowth(t *testing.T) {
	// Each level uses the one below twice, so inlining doubles the schema.
	nested := func(levels int) contract.Entry {
		const level = `,'d%d':{'type':'object','properties':{'a':{'$ref':'#/$defs/d%d'},'b':{'$ref':'#/$defs/d%[2]d'}}}`
		definitions := `'d0':{'type':'string'}`
		for i := range levels {
			definitions += fmt.Sprintf(level, i+1, i)
		}
		return generated(fmt.Sprintf(`'inputSchema':{'type':'object','$ref':'#/$defs/d%d','$defs':{%s}}`, levels, definitions))
	}
	report := mustRun(t, Options{Hosts: []string{projection.Portable}}, nested(10))
	const want = "warning: tool t /inputSchema: the schema grows from 972 to 60374 bytes under portable [projection-size]"
	if got := report.Text(hosts.Warning); strings.Count(got, want) != 1 {
		t.Errorf("got\n%s\nwant %s", got, want)
	}
	for name, quiet := range map[string]*Report{
		"a small schema":                    mustRun(t, Options{}, nested(5)),
		"the exact profile":                 mustRun(t, Options{Profile: projection.Exact}, nested(10)),
		"a large schema that does not grow": mustRun(t, Options{}, generated(examples["schema-size"].bad)),
	} {
		if got := pathsOf(ruleProjectionSize, quiet); got != nil {
			t.Errorf("%s is reported at %q", name, got)
		}
	}
}
