//go:build external

package hosts

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/projection"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// runNode gives a script a JSON array, and returns its answer to each element.
func runNode[T any](t *testing.T, script string, questions *jsontree.Value) []T {
	t.Helper()
	cmd := testenv.Node(t, script)
	cmd.Stdin = strings.NewReader(questions.String())
	var answers []T
	if err := json.Unmarshal([]byte(testenv.Output(t, cmd)), &answers); err != nil || len(answers) != len(questions.Items()) {
		t.Fatalf("%d answers: %v", len(answers), err)
	}
	return answers
}

// verdict holds the error from each configuration of Ajv, or "".
type verdict struct{ Draft07, StrictDraft07, Lax2020, Default2020 string }

func TestAjvOnGeneratedTuples(t *testing.T) {
	program := buildServer(t)
	tools := map[string]map[string]*jsontree.Value{}
	for _, profile := range []string{projection.Exact, projection.Draft07, projection.Portable} {
		tools[profile] = listTools(t, program, profile)
	}
	questions := jsontree.NewArray()
	var checks []func(verdict)
	ask := func(schema *jsontree.Value, value string, holds func(verdict) bool) {
		questions.Append(jsontree.NewObject().Set("schema", schema).Set("value", parse(value)))
		checks = append(checks, func(v verdict) {
			if !holds(v) {
				t.Errorf("of %s under %s, Ajv says %+v", value, schema, v)
			}
		})
	}
	falseAt := func(paths ...string) string {
		return "data/" + strings.Join(paths, " boolean schema is false, data/") + " boolean schema is false"
	}

	for _, c := range []struct{ tool, value, failure string }{
		{"pair", `{'v':['a',1]}`, falseAt("v/0", "v/1")},
		{"bucket", `{'v':[null,1]}`, falseAt("v/0", "v/1")},
		{"labelled", `{'v':{'pair':['a',1]}}`, falseAt("v/pair/0", "v/pair/1")},
		{"pairs", `{'v':[['a',1]]}`, falseAt("v/0/0", "v/0/1")},
		{"span", `{'v':['a']}`, falseAt("v/0")},
		{"span", `{'v':['a',1]}`, falseAt("v/0", "v/1")},
		{"series", `{'v':['a',1,2]}`, "data/v/0 must be number"},
		{"status", `{'metrics':{'cargo_run_ms':{'buckets':[[null,1]]}}}`,
			falseAt("metrics/cargo_run_ms/buckets/0/0", "metrics/cargo_run_ms/buckets/0/1")},
		{"tree", `{'kids':[{'kids':[]}]}`, ""},
	} {
		for profile, listed := range tools {
			for _, side := range []string{"inputSchema", "outputSchema"} {
				ask(listed[c.tool].Get(side), c.value, func(v verdict) bool {
					return v.Lax2020 == "" && v.Default2020 == "" && (profile == projection.Exact &&
						v.Draft07 == c.failure || profile != projection.Exact && v.Draft07 == "")
				})
			}
		}
	}
	if tools[projection.Draft07]["tree"].String() != tools[projection.Exact]["tree"].String() {
		t.Error("draft07 changes a recursive type that has no tuple")
	}

	// The limits of the tuple rule, as the manual states them.
	pair, series := tools[projection.Portable]["pair"].Get("outputSchema"),
		tools[projection.Portable]["series"].Get("outputSchema")
	ask(pair, `{'v':['a',1]}`, func(v verdict) bool {
		return strings.Contains(v.StrictDraft07, `unknown keyword: "prefixItems"`)
	})
	ask(pair, `{'v':[1,'a']}`, func(v verdict) bool { return v.Draft07 == "" && v.Lax2020 != "" })
	ask(pair, `{'v':['a',1,1]}`, func(v verdict) bool { return v.Draft07 != "" && v.Lax2020 != "" })
	ask(series, `{'v':['a','b']}`, func(v verdict) bool { return v.Lax2020 == "" })
	ask(parse(`{'prefixItems':[]}`), `[]`, func(v verdict) bool { return strings.Contains(v.Lax2020, "schema is invalid") })

	for i, v := range runNode[verdict](t, "ajv.mjs", questions) {
		checks[i](v)
	}
}
