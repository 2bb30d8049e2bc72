package projection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

func TestPortableLeavesAnOrdinarySchemaAlone(t *testing.T) {
	const schema = `{"type":"object","properties":{
		"mode":{"type":"string","enum":["a","b"],"description":"How."},
		"n":{"type":"integer","minimum":1,"maximum":600,"default":100},
		"ratio":{"type":"number","exclusiveMinimum":0},
		"url":{"type":"string","format":"uri","pattern":"^https:","x-mcp-header":"Url"},
		"tags":{"type":"object","additionalProperties":{"type":"string"}},
		"kids":{"type":"array","items":{"$ref":"#/$defs/Tree"}}},
		"required":["mode"],"additionalProperties":false,
		"$defs":{"Tree":{"type":"object","properties":{"kids":{"type":"array","items":{"$ref":"#/$defs/Tree"}}}}}}`
	exact := jsontree.MustParse(schema)
	for _, profile := range []string{Exact, Draft07, Portable} {
		got, err := Project(profile, exact, exact)
		if err != nil || got.Input.String() != exact.String() || got.Output.String() != exact.String() {
			t.Errorf("%s gives %+v, %v", profile, got, err)
		}
	}
}

// schema reads JSON written with single quotes.
func schema(text string) *jsontree.Value {
	return jsontree.MustParse(strings.ReplaceAll(text, "'", `"`))
}

func project(t *testing.T, profile string, input, output *jsontree.Value) Result {
	t.Helper()
	result, err := Project(profile, input, output)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

const (
	str, num = `{'type':'string'}`, `{'type':'number'}`
	pair     = `{'type':'array','prefixItems':[` + str + `,` + num + `],'items':false}`
	widePair = `{'type':'array','prefixItems':[` + str + `,` + num + `],'items':{'anyOf':[` + str + `,` + num + `]},'maxItems':2}`
)

func TestRewritesOfOneProperty(t *testing.T) {
	const same = ""
	anyValue := `{'anyOf':` + anyBranches.String() + `}`
	for _, c := range []struct{ profile, name, exact, want string }{
		{Draft07, "closed tuple", pair, widePair},
		{Draft07, "one distinct position", `{'prefixItems':[` + num + `,` + num + `],'items':false,'maxItems':1}`,
			`{'prefixItems':[` + num + `,` + num + `],'items':` + num + `,'maxItems':1}`},
		{Draft07, "rest", `{'prefixItems':[` + str + `],'items':` + num + `}`,
			`{'prefixItems':[` + str + `],'items':{'anyOf':[` + str + `,` + num + `]}}`},
		{Draft07, "open tuple", `{'prefixItems':[` + str + `],'items':true}`, same},
		{Draft07, "no position", `{'prefixItems':[],'items':false}`, same},
		{Draft07, "under not", `{'not':` + pair + `}`, same},
		{Draft07, "under a counted contains", `{'contains':` + pair + `,'maxContains':1}`, same},
		{Draft07, "data", `{'const':` + pair + `,'default':` + pair + `,'examples':[` + pair + `]}`, same},
		{Draft07, "names like keywords", `{'properties':{'default':` + pair + `,'prefixItems':` + str + `,'items':false}}`,
			`{'properties':{'default':` + widePair + `,'prefixItems':` + str + `,'items':false}}`},
		{Draft07, "oneOf", `{'oneOf':[` + pair + `,` + str + `]}`, `{'anyOf':[` + widePair + `,` + str + `]}`},
		{Draft07, "draft-07's own tuple", `{'items':[` + str + `],'additionalItems':false}`, same},

		{Portable, "draft-07's own tuple",
			`{'type':'array','items':[` + str + `,` + num + `],'additionalItems':false}`, widePair},
		{Portable, "a tuple closed by maxItems", `{'type':'array','items':[` + str + `,` + num + `],'maxItems':2}`,
			`{'type':'array','prefixItems':[` + str + `,` + num + `],'maxItems':2,'items':{'anyOf':[` + str + `,` + num + `]}}`},
		{Portable, "an impossible position", `{'type':'array','prefixItems':[` + str + `,false],'items':false}`,
			`{'type':'array','prefixItems':[` + str + `,false],'items':{'anyOf':[` + str + `,false]},'maxItems':2}`},
		{Gemini, "Zod's undefined", `{'anyOf':[{'anyOf':[{'not':{}},` + str + `]},{'type':'null'}]}`,
			`{'anyOf':[` + str + `,{'type':'null'}]}`},
		{Basic, "OpenAPI's nullable", `{'type':'string','nullable':true}`, `{'anyOf':[` + str + `,{'type':'null'}]}`},
		{Portable, "true", `true`, anyValue},
		{Portable, "any elements", `{'type':'array'}`, `{'type':'array','items':` + anyValue + `}`},
		{Portable, "const", `{'const':'a'}`, `{'enum':['a'],'type':'string'}`},
		{Portable, "type list", `{'type':['string','null'],'minLength':1,'description':'D.'}`,
			`{'anyOf':[{'type':'string','minLength':1},{'type':'null'}],'description':'D.'}`},
		{Portable, "integer bounds", `{'type':'integer','exclusiveMinimum':-0.5,'exclusiveMaximum':9007199254740995}`,
			`{'type':'integer','minimum':0,'maximum':9007199254740994}`},
		{Portable, "tighter inclusive bound", `{'type':'integer','minimum':5,'exclusiveMinimum':0}`,
			`{'type':'integer','minimum':5}`},
		{Portable, "boolean bound", `{'type':'integer','minimum':0,'exclusiveMinimum':true}`, `{'type':'integer','minimum':1}`},
		{Portable, "Unicode property", `{'type':'string','pattern':'^\\p{L}+$'}`,
			`{'type':'string','description':'(pattern: ^\\p{L}+$)'}`},
		{Portable, "dangling reference", `{'$ref':'https://example.com/schema'}`, same},

		{Basic, "constraints", `{'type':'integer','description':'Seconds.','minimum':1,'default':100,'x-mcp-header':'T'}`,
			`{'type':'integer','description':'Seconds. (minimum: 1, default: 100)','x-mcp-header':'T'}`},
		{Basic, "tuple", pair,
			`{'type':'array','items':{'anyOf':[` + str + `,` + num + `]},'description':'(elements in order: string; number) (maxItems: 2)'}`},
		{Basic, "tuple with a rest", `{'type':'array','prefixItems':[` + str + `],'items':` + num + `}`,
			`{'type':'array','items':{'anyOf':[` + str + `,` + num + `]},'description':'(elements in order: string; then more, each number)'}`},
		{Basic, "rest like the only position", `{'type':'array','prefixItems':[` + str + `],'items':` + str + `}`,
			`{'type':'array','items':` + str + `,'description':'(elements in order: string; then more, each string)'}`},
		{Basic, "rest like one of the positions",
			`{'type':'array','prefixItems':[` + str + `,` + num + `],'items':` + str + `}`,
			`{'type':'array','items':{'anyOf':[` + str + `,` + num + `]},'description':'(elements in order: string; number; then more)'}`},
		{Basic, "nullable union in a tuple",
			`{'type':'array','prefixItems':[{'anyOf':[{'oneOf':[` + str + `,` + num + `]},{'type':'null'}]}],'items':false}`,
			`{'type':'array','items':{'anyOf':[{'anyOf':[` + str + `,` + num + `]},{'type':'null'}]},'description':'(elements in order: string or number or null) (maxItems: 1)'}`},
		{Basic, "keywords of another type", `{'type':'string','properties':{'a':{}},'minimum':1}`, str},
		{Gemini, "header", `{'type':'string','x-mcp-header':'R'}`, str},
		{Gemini, "header in a nullable object",
			`{'type':'object','nullable':true,'properties':{'r':{'type':'string','x-mcp-header':'R'}}}`,
			`{'anyOf':[{'type':'object','properties':{'r':` + str + `}},{'type':'null'}]}`},
		{Gemini, "nullable with a description", `{'type':['string','null'],'description':'D.','format':'uri','default':'a:b'}`,
			`{'anyOf':[{'type':'string','description':'D. (format: uri)','default':'a:b'},{'type':'null'}]}`},
		{Gemini, "null first, and as the default", `{'anyOf':[{'type':'null'},` + str + `],'title':'T','default':null}`,
			`{'anyOf':[{'type':'null'},{'type':'string','title':'T'}],'default':null}`},
		{Gemini, "nullable with two other types", `{'anyOf':[` + str + `,` + num + `,{'type':'null'}],'description':'D.'}`, same},
		{Gemini, "integer enum", `{'type':'integer','enum':[1,2]}`, `{'type':'integer','description':'(enum: [1,2])'}`},
		{Gemini, "exclusive bound", `{'type':'number','exclusiveMinimum':0}`,
			`{'type':'number','minimum':0,'description':'(exclusiveMinimum: 0)'}`},
		{Gemini, "map", `{'type':'object','additionalProperties':` + str + `}`,
			`{'type':'object','description':'(additionalProperties: {\"type\":\"string\"})'}`},
		{OpenAIStrict, "optional", `{'type':'string','format':'uri'}`,
			`{'description':'(format: uri)','anyOf':[` + str + `,{'type':'null'}]}`},
		{OpenAIStrict, "header with a default", `{'type':'string','default':'eu','x-mcp-header':'R'}`,
			`{'type':'string','x-mcp-header':'R','description':'(default: \"eu\")'}`},
		{AnthropicStrict, "closed at depth",
			`{'type':'array','minItems':2,'items':{'type':'object','properties':{'a':` + str + `}}}`,
			`{'type':'array','items':{'type':'object','properties':{'a':` + str + `},'additionalProperties':false},'description':'(minItems: 2)'}`},
	} {
		t.Run(c.profile+"/"+c.name, func(t *testing.T) {
			result := project(t, c.profile, schema(`{'type':'object','properties':{'p':`+c.exact+`}}`), nil)
			if got, want := result.Input.Get("properties").Get("p").String(),
				schema(cmp.Or(c.want, c.exact)).String(); got != want {
				t.Errorf("got  %s\nwant %s\nfallback %q", got, want, result.Fallback)
			}
		})
	}
}

func TestPortableRoots(t *testing.T) {
	for name, c := range map[string]struct{ exact, want string }{
		"empty": {`{'$schema':'http://json-schema.org/draft-07/schema#','required':null}`, `{'type':'object','properties':{}}`},
		"references with siblings": {
			`{'$ref':'#/definitions/A','definitions':{'A':{'properties':{'p':{'$ref':'#/definitions/a~1b','description':'Mine.'}}},
				'a/b':{'type':'string','description':'Its.'}}}`,
			`{'type':'object','properties':{'p':{'description':'Mine.','type':'string'}}}`,
		},
		"a reference into a rewritten place": {
			`{'type':'object','properties':{'a':{'oneOf':[` + str + `,` + num + `]},'b':{'$ref':'#/properties/a/oneOf/1'}}}`,
			`{'type':'object','properties':{'a':{'anyOf':[` + str + `,` + num + `]},'b':` + num + `}}`,
		},
		"union": {
			`{'type':'object','oneOf':[
				{'type':'object','description':'Round.','properties':{'kind':{'type':'string','enum':['circle']},'r':` + num + `},'required':['kind','r']},
				{'type':'object','properties':{'kind':{'type':'string','enum':['dot']}},'required':['kind']}]}`,
			`{'type':'object','description':'(kind \"circle\": Round)','required':['kind'],'properties':{
				'kind':{'type':'string','enum':['circle','dot']},'r':{'type':'number','description':'(required when kind is \"circle\")'}}}`,
		},
		"one of two keys": {
			`{'type':'object','properties':{'a':` + str + `,'b':` + str + `},'anyOf':[{'required':['a']},{'required':['b']}]}`,
			`{'type':'object','properties':{'a':` + str + `,'b':` + str + `},'description':'(give at least one of: {a}; {b})'}`,
		},
	} {
		if got := project(t, Portable, schema(c.exact), nil).Input; !got.Equal(schema(c.want)) {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, schema(c.want))
		}
	}
}

func TestOutputsLoseTheirDialect(t *testing.T) {
	exact := schema(`{'$schema':'http://json-schema.org/draft-07/schema#','type':'object','properties':{
		'pair':{'type':'array','items':[` + str + `,` + num + `],'additionalItems':false},
		'first':{'$ref':'#/properties/pair/items/0'},
		'ratio':{'minimum':0,'exclusiveMinimum':true}}}`)
	want := schema(`{'type':'object','properties':{
		'pair':` + widePair + `,'first':{'$ref':'#/$defs/schema1'},'ratio':{'exclusiveMinimum':0}},
		'$defs':{'schema1':` + str + `}}`)
	for _, profile := range Profiles() {
		expected := want
		if profile == Exact || profile == Draft07 {
			expected = exact
		}
		if got := project(t, profile, nil, exact).Output; !got.Equal(expected) {
			t.Errorf("%s gives %s", profile, got)
		}
	}
}

func TestOutputsSkipTheRewritesOfInputs(t *testing.T) {
	const rest = `'n':{'type':['integer','null'],'exclusiveMinimum':0},'l':{'type':'array'}},'oneOf':[{'required':['a']}]}`
	want := schema(`{'properties':{'a':{},'b':{'not':{}},'t':` + widePair + `,` + rest).String()
	for _, profile := range Profiles()[2:] {
		if got := project(t, profile, nil,
			schema(`{'properties':{'a':true,'b':false,'t':`+pair+`,`+rest)).Output.String(); got != want {
			t.Errorf("%s gives %s", profile, got)
		}
	}
}

func TestFallbacks(t *testing.T) {
	for _, c := range []struct{ property, reason, profiles string }{
		{`{'$ref':'#'}`, "recursive", "basic gemini anthropic-strict"},
		{`{'type':'object','anyOf':[{'$ref':'#'}]}`, "recursive", "basic gemini openai-strict anthropic-strict"},
		{`{}`, "any JSON value", "gemini openai-strict anthropic-strict"},
		{`{'type':'object','additionalProperties':` + str + `}`, "a map", "openai-strict anthropic-strict"},
		{`{'type':['string','null']}`, "nullable and optional", "openai-strict"},
		{`{'type':['string','null'],'default':null}`, "", ""},
		{`{'type':'string','x-mcp-header':'R'}`, "optional header", "openai-strict"},
		{pair, "", ""},
	} {
		exact := schema(`{'type':'object','properties':{'p':` + c.property + `}}`)
		for _, profile := range Profiles() {
			got, want := project(t, profile, exact, nil), slices.Contains(strings.Fields(c.profiles), profile)
			if (got.Fallback != "") != want ||
				want && (!strings.Contains(got.Fallback, c.reason) ||
					!got.Input.Equal(project(t, Portable, exact, nil).Input)) {
				t.Errorf("%s under %s gives %s, with the fallback %q", c.property, profile, got.Input, got.Fallback)
			}
		}
	}
}

func TestGrowthIsBounded(t *testing.T) {
	leaf := `{'type':'string','description':'` + strings.Repeat("Long. ", 200) + `'}`
	nested, definitions := leaf, `'d0':`+leaf
	for i := 1; i <= 60; i++ {
		nested = `{'type':'array','prefixItems':[` + nested + `],'items':false}`
		definitions += fmt.Sprintf(`,'d%d':{'type':'object','properties':{'a':{'$ref':'#/$defs/d%[2]d'},'b':{'$ref':'#/$defs/d%[2]d'}}}`, i, i-1)
	}
	for _, exact := range []string{`{'properties':{'p':` + nested + `}}`,
		`{'properties':{'p':{'$ref':'#/$defs/d60'}},'$defs':{` + definitions + `}}`} {
		if size := len(project(t, Portable, schema(exact), nil).Input.String()); size > 2*maxCopied {
			t.Errorf("%.40s… grows to %d bytes", exact, size)
		}
	}
}

func TestUnknownProfileNamesTheFix(t *testing.T) {
	if _, err := Project("gemni", nil, nil); err == nil || !strings.Contains(err.Error(), "did you mean gemini?") {
		t.Errorf("got %v", err)
	}
}
