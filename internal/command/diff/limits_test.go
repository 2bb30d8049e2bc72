package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

func repeat(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("THIS", fmt.Sprint(i), "NEXT", fmt.Sprint(i+1)).Replace(format)
	}
	return strings.Join(parts, ",")
}

func TestLargeSchemas(t *testing.T) {
	const next = `{"$ref":"#/$defs/dNEXT"}`
	chain := func(n int, level string) string {
		return fmt.Sprintf(`{"$ref":"#/$defs/d0","$defs":{%s,"d%d":LEAF}}`, repeat(n, `"dTHIS":`+level), n)
	}
	for name, c := range map[string]struct {
		schema string
		want   Kind
	}{
		"shared properties": {chain(1000, `{"type":"object","properties":{"a":`+next+`,"b":`+next+`}}`), typeWidened},
		"shared allOf":      {chain(1000, `{"allOf":[`+next+`,`+next+`]}`), typeWidened},
		"shared anyOf":      {chain(200, `{"anyOf":[`+next+`,`+next+`]}`), typeWidened},
		"shared variants": {chain(200, `{"type":"object","oneOf":[`+
			`{"required":["k"],"properties":{"k":{"const":1},"v":`+next+`}},`+
			`{"required":["k"],"properties":{"k":{"const":2},"v":`+next+`}}]}`), typeWidened},
		"many properties": {`{"type":"object","properties":{` + repeat(10000,
			`"pTHIS":{"type":"string"}`) + `,"z":LEAF}}`, typeWidened},
		"many variants": {`{"type":"object","required":["k"],"oneOf":[` + repeat(300, `{"properties":{"k":{"const":THIS}}}`) +
			`,{"properties":{"k":{"const":"z"},"v":LEAF}}]}`, typeWidened},
		"many constants": {`{"properties":{"a":{"oneOf":[` + repeat(600, `{"const":THIS}`) + `]},"z":LEAF}}`, typeWidened},
		"unions that multiply": {`{"type":"object","properties":{"z":LEAF},"allOf":[` +
			repeat(40, `{"anyOf":[{"required":["aTHIS"]},{"required":["bTHIS"]}]}`) + `]}`, unclassified},
		"a union of itself": {`{"anyOf":[{"$ref":"#"},LEAF]}`, unclassified},
	} {
		t.Run(name, func(t *testing.T) {
			with := func(leaf string) *jsontree.Value {
				return jsontree.MustParse(strings.Replace(c.schema, "LEAF", leaf, 1))
			}
			changes := compareSchemas(input, with(`{"type":"integer"}`), with(`{"type":"number"}`))
			if len(changes) != 1 || changes[0].Kind != c.want {
				t.Errorf("got %.500s, want one %s", fmt.Sprint(changes), c.want)
			}
		})
	}
}

func FuzzCompare(f *testing.F) {
	for _, name := range []string{"same", "schemas", "entries"} {
		archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			lines := strings.Split(string(file.Data), "\n")
			f.Add(lines[0], lines[1])
		}
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		if _, err := source.ParseJSON("a", []byte(a)); err != nil {
			const tool = `[{"name":"t","inputSchema":%s,"outputSchema":%[1]s}]`
			a, b = fmt.Sprintf(tool, a), fmt.Sprintf(tool, b)
		}
		before, errA := source.ParseJSON("a", []byte(a))
		after, errB := source.ParseJSON("b", []byte(b))
		if errA != nil || errB != nil {
			return
		}
		if changes := Compare(before, parse(t, a)).Changes; len(changes) > 0 {
			t.Errorf("differs from itself: %v", changes)
		}
		report := Compare(before, after)
		if n := len(report.Changes); n > 0 && strings.Count(report.Text(), "\n") != n+2 {
			t.Errorf("a change is not one line:\n%s", report.Text())
		}
		// A saved report, in either format, is an accept file for all of its changes.
		for _, saved := range []string{report.Text(), "\ufeff" + strings.ReplaceAll(report.Markdown(), "\n", "\r\n")} {
			again := Report{Changes: slices.Clone(report.Changes)}
			if warnings := again.Accept("f", []byte(saved)); len(warnings) > 0 || again.JSON().Accepted != len(again.Changes) {
				t.Errorf("%s\ndoes not accept itself: %v\n%s", saved, warnings, again.Text())
			}
		}
		for _, warning := range report.Accept("f", []byte(b)) {
			if warning.Line < 1 || warning.Line > len(b) {
				t.Errorf("not in the file: %v", warning)
			}
		}
	})
}
