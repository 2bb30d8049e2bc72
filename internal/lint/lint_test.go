package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/lint/hosts"
	"github.com/mcpgen/mcpgen/internal/projection"
)

// parse reads JSON written with single quotes.
func parse(text string) *jsontree.Value {
	return jsontree.MustParse(strings.ReplaceAll(text, "'", `"`))
}

// toolWith returns a tool that suits every host, with some members replaced.
func toolWith(members string) *jsontree.Value {
	tool := parse(`{'name':'t','description':'T.','inputSchema':{'type':'object','properties':{},'additionalProperties':false}}`)
	for _, m := range parse("{" + members + "}").Members() {
		tool.Set(m.Key, m.Value)
	}
	return tool
}

func input(property string) string {
	return `'inputSchema':{'type':'object','properties':{'p':` + property + `}}`
}

func mustRun(t *testing.T, opts Options, entries ...contract.Entry) *Report {
	t.Helper()
	report, err := Run(&contract.Contract{Tools: entries}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func pathsOf(rule string, report *Report) []string {
	var paths []string
	for _, f := range report.Findings {
		if f.Rule == rule {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

const p = "/inputSchema/properties/p"

// examples has, for each rule, a tool that breaks it and a similar one that does not.
var examples = map[string]struct{ path, bad, good string }{
	"tool-name": {"/name", `'name':'a.b'`, `'name':'a-b'`},
	"long-name": {"/name", `'name':'` + strings.Repeat("a", 49) + `'`,
		`'name':'` + strings.Repeat("a", 48) + `'`},
	"property-name": {"/inputSchema/properties/a~1b", `'inputSchema':{'properties':{'a/b':{}}}`,
		input(`{'properties':{'a/b':{}}}`)},
	"no-description": {"/description", `'description':' '`, ``},
	"long-description": {"/description", `'description':'` + strings.Repeat("a", 2049) + `'`,
		`'description':'` + strings.Repeat("é", 2048) + `'`},
	"long-property-description": {p, input(`{'description':'` + strings.Repeat("a", 1025) + `'}`),
		input(`{'description':'D.'}`)},
	"schema-size": {"/inputSchema", input(`{'title':'` + strings.Repeat("a", 4000) + `'}`), input(`{}`)},
	"invalid-schema": {p, input(`{'type':'text','required':true}`),
		input(`{'pattern':'(?=a)','maximum':1e999999999}`)},
	"root-type":      {"/outputSchema", `'outputSchema':{'type':'array'}`, `'outputSchema':{'type':'object'}`},
	"dangling-ref":   {p, input(`{'$ref':'#/$defs/Gone'}`), input(`{'$ref':'#','default':{'$ref':'#/gone'}}`)},
	"pattern-syntax": {p, input(`{'pattern':'a\\:'}`), input(`{'pattern':'(?:\\\\:[(?i\\-])'}`)},
	"dialect-name": {"/outputSchema", `'outputSchema':{'$schema':'http://json-schema.org/draft-07/schema#'}`,
		`'outputSchema':{}`},
	"header": {p, input(`{'type':['string','null'],'x-mcp-header':'H'}`),
		input(`{'type':'string','x-mcp-header':'H'}`)},
	"items-list": {"/outputSchema", `'outputSchema':{'items':[{}]}`,
		`'outputSchema':{'$schema':'http://json-schema.org/draft-07/schema#','items':[{}]}`},
	"tuple": {p, input(`{'prefixItems':[{'type':'null'}],'items':false}`),
		input(`{'prefixItems':[{'type':'null'}],'items':{'type':'null'}}`)},
	"dialect-gap":      {p + "/not", input(`{'not':{'prefixItems':[{}]}}`), input(`{'anyOf':[{'prefixItems':[{}]}]}`)},
	"empty-tuple":      {p, input(`{'prefixItems':[]}`), input(`{'prefixItems':[{}]}`)},
	"boolean-property": {p, input(`true`), input(`{'default':true}`)},
	"root-properties":  {"/inputSchema", `'inputSchema':{'type':'object'}`, ``},
	"root-combinator":  {"/inputSchema", `'inputSchema':{'anyOf':[{}]}`, input(`{'anyOf':[{}]}`)},
	"array-items":      {p, input(`{'type':'array'}`), input(`{'type':'array','items':{}}`)},
	"untyped":          {p, input(`{'description':'D.'}`), input(`{'type':'object','anyOf':[{'required':['a']}]}`)},
	"type-list":        {p, input(`{'type':['string','null']}`), input(`{'type':'string'}`)},
	"unicode-pattern":  {p, input(`{'pattern':'\\p{L}'}`), input(`{'pattern':'\\\\p'}`)},
	"free-object":      {p, input(`{'type':'object'}`), input(`{'type':'object','additionalProperties':true}`)},
	"unseen-keywords":  {"/inputSchema", input(`{'minimum':1}`), input(`{'enum':[1]}`)},
	"reference":        {p, input(`{'$ref':'#'}`), input(`{'const':{'$ref':'#'}}`)},
	"keyword-name":     {p + "/properties/if", input(`{'properties':{'if':{}}}`), input(`{'properties':{'when':{}}}`)},
	"exclusive-bound":  {p, input(`{'exclusiveMinimum':0}`), input(`{'minimum':0}`)},
	"grammar":          {p, input(`{'pattern':'^a'}`), input(`{'pattern':'^a$','maxLength':1999}`)},
	"gemini-keyword":   {p, input(`{'const':'a'}`), input(`{'enum':['a']}`)},
	"gemini-header":    {p, input(`{'type':'string','x-mcp-header':'H'}`), input(`{'type':'string'}`)},
	"gemini-nullable": {p, input(`{'anyOf':[{'type':'string'},{'type':'null'}],'description':'D.'}`),
		input(`{'anyOf':[{'type':'string','description':'D.'},{'type':'null'}]}`)},
	"gemini-enum": {p, input(`{'enum':[1]}`), input(`{'enum':['1']}`)},
	"gemini-format": {p, input(`{'type':'string','format':'uri'}`),
		input(`{'type':'string','format':'date-time'}`)},
	"gemini-map":        {p, input(`{'type':'object'}`), ``},
	"open-object":       {"/inputSchema", input(`{}`), ``},
	"optional-property": {"/inputSchema", input(`{}`), `'inputSchema':{'properties':{'p':{}},'required':['p']}`},
	"openai-keyword":    {p, input(`{'format':'uri'}`), input(`{'format':'uuid','minimum':1}`)},
	"openai-size": {"/inputSchema",
		input(strings.Repeat(`{'type':'object','properties':{'p':`, 10) + `{}` + strings.Repeat(`}}`, 10)), input(`{}`)},
	"anthropic-keyword": {p, input(`{'minItems':2}`), input(`{'minItems':1}`)},
}

func TestEachRuleFindsItsConstruct(t *testing.T) {
	every := Options{Hosts: hostNames()}
	for rule, example := range examples {
		if got := pathsOf(rule, mustRun(t, every, contract.Entry{JSON: toolWith(example.bad)})); !slices.Equal(got,
			[]string{example.path}) {
			t.Errorf("%s is found at %q, want %s", rule, got, example.path)
		}
		if got := pathsOf(rule, mustRun(t, every, contract.Entry{JSON: toolWith(example.good)})); got != nil {
			t.Errorf("%s is found at %q in %s", rule, got, example.good)
		}
	}
}

func TestTheTableAndTheChecksAgree(t *testing.T) {
	rules := hosts.Rules()
	for _, rule := range rules {
		if toolChecks[rule.ID] == nil && listChecks[rule.ID] == nil {
			t.Errorf("%s has no check", rule.ID)
		}
		for _, effect := range rule.Effects {
			if err := (Options{Hosts: strings.Fields(effect.Hosts)}).Validate(); err != nil || effect.Evidence.Source == "" {
				t.Errorf("%s: host error %v, source %q", rule.ID, err, effect.Evidence.Source)
			}
		}
	}
	if len(rules) != len(toolChecks)+len(listChecks) {
		t.Error("a check has no rule in the host table")
	}
}

func TestRulesOfTheWholeList(t *testing.T) {
	var entries []contract.Entry
	for i := range 129 {
		entries = append(entries,
			contract.Entry{JSON: toolWith(fmt.Sprintf(`'name':'t%d','outputSchema':{'$id':'urn:a','title':'%d'}`, i%128, i))})
	}
	opts := Options{Hosts: hostNames(), MaxBytes: 1000}
	many, one := mustRun(t, opts, entries...), mustRun(t, opts, entries[0])
	for _, rule := range []string{"over-100-tools", "over-128-tools", "shared-id",
		"anthropic-size", ruleDuplicate, ruleMaxBytes} {
		if len(pathsOf(rule, many)) != 1 || len(pathsOf(rule, one)) != 0 {
			t.Errorf("%s is found %d times in 129 tools, and %d in one", rule,
				len(pathsOf(rule, many)), len(pathsOf(rule, one)))
		}
	}
}

func TestEachRouterMayHaveAToolOfOneName(t *testing.T) {
	read, write := generated(`'router':'Read'`), generated(`'router':'Write'`)
	if got := pathsOf(ruleDuplicate, mustRun(t, Options{}, read, write, read)); len(got) != 1 {
		t.Errorf("got %d duplicates, want 1", len(got))
	}
}

func generated(members string, profiles ...string) contract.Entry {
	return contract.Entry{
		JSON: toolWith(members), Profiles: append(profiles, projection.Exact, projection.Portable),
		Pos: diag.Position{File: "a.go", Line: 1}, Places: map[string]diag.Position{p: {File: "a.go", Line: 7}},
	}
}

func TestGeneratedToolsAreLintedAsServed(t *testing.T) {
	ratio, gemini := input(`{'type':['number','null'],'exclusiveMinimum':0}`), Options{Hosts: []string{"gemini"}}
	const want = `a.go:7: error: tool t /inputSchema/properties/p/anyOf/0: it uses exclusiveMinimum [exclusive-bound]
    gemini: refuses the whole request
    fix: generate a profile for these hosts (//mcp:package profiles=gemini), and serve it to them`
	if found := mustRun(t, gemini, generated(ratio)).Findings; len(found) != 1 || found[0].String() != want {
		t.Errorf("got %v", found)
	}
	if found := mustRun(t, gemini, generated(ratio, projection.Gemini)).Findings; len(found) != 0 {
		t.Errorf("with the profile: %v", found)
	}
	if got := pathsOf("fallback", mustRun(t, Options{}, generated(ratio, projection.OpenAIStrict))); len(got) != 1 {
		t.Errorf("a generated strict profile is not checked: %v", got)
	}
}

func TestBreaking(t *testing.T) {
	silenced, misspelled := generated(`'name':'a.b'`), generated(``)
	silenced.Silenced, misspelled.Silenced = []string{"tool-name"}, []string{"tool-nmae"}
	for want, entries := range map[string][]contract.Entry{
		"add nolint=tool-name":    {generated(`'name':'a.b'`)},
		"did you mean tool-name?": {misspelled},
		"": {
			silenced, generated(input(`{}`)), generated(input(`{'type':'number','exclusiveMinimum':0}`)),
			generated(examples["tuple"].bad),
			generated(input(`{'$ref':'#'}`)), generated(examples["unicode-pattern"].bad),
			generated(examples["root-combinator"].bad),
		},
	} {
		list := Breaking(&contract.Contract{Tools: entries})
		if list.HasErrors() || !strings.Contains(list.String(), want) || (want == "") != (len(list) == 0) {
			t.Errorf("got %q, want %q", list, want)
		}
	}
}

func TestAServersTextCannotSteerTheTerminal(t *testing.T) {
	for _, f := range mustRun(t, Options{}, contract.Entry{JSON: toolWith(`'name':'\u001b[2J'`)}).Findings {
		if strings.Contains(f.String(), "\x1b") {
			t.Errorf("%q", f.String())
		}
	}
}

// FuzzLint also fuzzes every profile, which lint runs.
func FuzzLint(f *testing.F) {
	for _, example := range examples {
		if len(example.bad) < 200 {
			f.Add(toolWith(example.bad).Get("inputSchema").String())
		}
	}
	f.Add(`{"$ref":"#/$defs/A","$defs":{"A":{"oneOf":[{"$ref":"#"},{"allOf":[true,{"items":[{"$ref":"#a"}],"$anchor":"a"}]}]}}}`)
	f.Add(`{"anyOf":[{"properties":{"k":{"const":1},"a":true},"required":["k"]},{"properties":{"k":{"const":2},"a":7},"required":["k"]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		schema, err := jsontree.Parse([]byte(text))
		if err != nil {
			return
		}
		before := schema.String()
		tool := toolWith(``).Set("inputSchema", schema).Set("outputSchema", schema)
		mustRun(t, Options{Hosts: hostNames()}, contract.Entry{JSON: tool},
			contract.Entry{JSON: tool, Profiles: projection.Profiles()})
		for _, profile := range projection.Profiles() {
			once, _, _ := projection.ProjectTool(profile, tool)
			if _, err := jsontree.Parse([]byte(once.String())); err != nil {
				t.Fatalf("%s gives %s: %v", profile, once, err)
			}
		}
		if schema.String() != before {
			t.Fatal("the schema was changed")
		}
	})
}

func TestPatternSyntax(t *testing.T) {
	for want, patterns := range map[bool][]string{
		true: {`^[\w-.]+$`, `[[:alpha:]]`, `\pL`, `a{,2}`, `{a}`, `(?i)a`, `(a`, `a\-b`, `(?=a)\z`},
		false: {``, `^(?!\.)(?<=a)b`, `(a)\1`, `(?<q>a)\k<q>`, `\p{Emoji}+`, `[\p{L}_-]`,
			`(a{100}){1,5000}`, `\u{41}`, `\\p`, `\{1\}`, `[{1}(?=]`},
	} {
		for _, text := range patterns {
			for _, schema := range []string{`{"pattern":%s}`, `{"patternProperties":{%s:{}}}`} {
				node := &schemadoc.Node{Schema: jsontree.MustParse(fmt.Sprintf(schema, jsontree.Quote(text)))}
				if message := patternSyntax(node); (message != "") != want {
					t.Errorf("%s gives %q", node.Schema, message)
				}
			}
		}
	}
}

func TestHeaderNames(t *testing.T) {
	for _, name := range []string{`''`, `'a b'`, `7`, `'REGION'`} {
		tool := toolWith(`'inputSchema':{'properties':{'a':{'type':'string','x-mcp-header':'Region'},'p':{'type':'string','x-mcp-header':` + name + `}}}`)
		if got := pathsOf("header", mustRun(t, Options{}, contract.Entry{JSON: tool})); !slices.Equal(got, []string{p}) {
			t.Errorf("%s is found at %q", name, got)
		}
	}
}

func TestNothingIsSaidTwice(t *testing.T) {
	misspelled := []string{"tool-nmae"}
	text := mustRun(t, Options{Hosts: []string{"openai"}},
		contract.Entry{JSON: toolWith(`'name':'a.b'`), Silenced: misspelled},
		contract.Entry{JSON: toolWith(`'name':'c.d'`), Silenced: misspelled},
	).Text(hosts.Warning)
	for part, want := range map[string]int{"[tool-name]": 2, "fix: rename the tool": 1, "[unknown-rule]": 1} {
		if got := strings.Count(text, part); got != want {
			t.Errorf("%q stands %d times in\n%s", part, got, text)
		}
	}
}
