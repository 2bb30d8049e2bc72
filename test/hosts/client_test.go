//go:build external

package hosts

import (
	"regexp"
	"slices"
	"testing"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/lint"
)

func checkOutcomes(t *testing.T, scenarios *jsontree.Value, wants []string) {
	t.Helper()
	for i, outcome := range runNode[string](t, "hosts-client.mjs", scenarios) {
		if !regexp.MustCompile("(?s)^" + wants[i]).MatchString(outcome) {
			t.Errorf("%s\ngot  %s\nwant %s", scenarios.Items()[i], outcome, wants[i])
		}
	}
}

func TestTypeScriptClientOnATupleResult(t *testing.T) {
	program := buildServer(t)
	call := func(args string, flags ...string) *jsontree.Value {
		return parse(`{'name':'pair','args':`+args+`}`).Set("command", jsontree.NewStrings(slices.Insert(flags, 0, program)...))
	}
	checkOutcomes(t,
		jsontree.NewArray(call(`{'v':['a',1]}`, "--profile", "exact"), call(`{'v':['a',1]}`), call(`{'v':[{},'a']}`)),
		[]string{`call failed: .*-32602.*data/v/0 boolean schema is false`,
			`ok: \{"v":\["a",1\]\}`, `refused: .*string.*number`})
}

// This test shows each claim that the host table makes about this client, and checks that lint finds the cause.
func TestHostTableOnTheTypeScriptClient(t *testing.T) {
	property := func(schema string) string { return `{'type':'object','properties':{'v':` + schema + `}}` }
	scenarios := jsontree.NewArray()
	var wants []string
	for _, c := range []struct{ rule, output, want string }{
		{"", property(`{'type':'array','maxItems':1}`), "ok"},
		{"invalid-schema", property(`{'type':'text'}`), "list failed"},
		{"root-type", `{'type':'array'}`, "list failed"},
		{"root-type", `{'type':'object','required':null}`, "list failed"},
		{"dangling-ref", property(`{'$ref':'#/$defs/Gone'}`), "list failed"},
		{"pattern-syntax", property(`{'pattern':'a\\:'}`), "list failed"},
		{"pattern-syntax", property(`{'pattern':'(?i)a'}`), "list failed"},
		{"boolean-property", property(`true`), "list failed"},
		{"shared-id", `{'type':'object','$id':'urn:example:first'}`, "call failed.*required property 'first'"},
		{"tuple", property(`{'prefixItems':[{'type':'number'}],'items':false}`), "call failed"},
		{"dialect-gap", property(`{'not':{'prefixItems':[{'type':'string'}]}}`), "call failed"},
	} {
		const tool = `'description':'T.','inputSchema':{'type':'object'},'outputSchema':`
		tools := parse(`[{'name':'first',` + tool + `{'type':'object','$id':'urn:example:first','required':['first']}},{'name':'t',` +
			tool + c.output + `}]`)
		scenarios.Append(parse(`{'name':'t','args':{'v':[1]}}`).Set("tools", tools))
		wants = append(wants, c.want)

		listed := &contract.Contract{Tools: []contract.Entry{{JSON: tools.Items()[0]}, {JSON: tools.Items()[1]}}}
		report, err := lint.Run(listed, lint.Options{Hosts: []string{"ts-sdk-1"}})
		if err != nil || hasRule(report.Findings, c.rule) != (c.rule != "") || c.rule == "" && len(report.Findings) > 0 {
			t.Errorf("lint of %s: %v, %v", c.output, report, err)
		}
	}
	checkOutcomes(t, scenarios, wants)
}
