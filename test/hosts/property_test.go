package hosts

import (
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/lint"
	"github.com/mcpgen/mcpgen/internal/lint/hosts"
	"github.com/mcpgen/mcpgen/internal/projection"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func project(t rapid.TB, profile string, input, output *jsontree.Value) projection.Result {
	result, err := projection.Project(profile, input, output)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// findings lints one tool under a profile.
func findings(t rapid.TB, opts lint.Options, input, output *jsontree.Value) []lint.Finding {
	tool := parse(`{'name':'t','description':'T.'}`).Set("inputSchema", input).Set("outputSchema", output)
	report, err := lint.Run(&contract.Contract{Tools: []contract.Entry{{JSON: tool}}}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report.Findings
}

func hasRule(found []lint.Finding, rules ...string) bool {
	return slices.ContainsFunc(found, func(f lint.Finding) bool { return slices.Contains(rules, f.Rule) })
}

func TestProjectionsArePureAndIdempotent(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		exact := drawDocument(t)
		before := exact.String()
		for _, profile := range projection.Profiles() {
			once, again := project(t, profile, exact, exact), project(t, profile, exact, exact)
			twice := project(t, profile, once.Input, once.Output)
			if exact.String() != before {
				t.Fatalf("%s changed its argument %s", profile, before)
			}
			for _, other := range []projection.Result{again, twice} {
				if other.Input.String() != once.Input.String() || other.Output.String() != once.Output.String() {
					t.Fatalf("%s of %s\ngives %+v\nthen  %+v", profile, exact, once, other)
				}
			}
		}
	})
}

func TestProfilesAcceptWhatExactDoes(t *testing.T) {
	checked := 0
	testenv.Check(t, func(t *rapid.T) {
		exact := drawDocument(t)
		var values []*jsontree.Value
		for range 20 {
			values = append(values, drawValue(t, schemadoc.NewResolver(exact), exact, 5))
		}
		valid := validator(t, jsonschema.Draft2020, exact)
		values = slices.DeleteFunc(values, func(v *jsontree.Value) bool { return !valid(v) })

		for _, profile := range []string{projection.Draft07, projection.Portable, projection.Basic} {
			result, opts := project(t, profile, exact, exact), lint.Options{Profile: profile}
			for projected, said := range map[*jsontree.Value][]lint.Finding{
				result.Input: findings(t, opts, exact, nil),
				result.Output: findings(t, lint.Options{Profile: profile, Hosts: []string{"ts-sdk-1"}},
					parse(`{'type':'object'}`), exact),
			} {
				for draft, excused := range map[*jsonschema.Draft]bool{
					jsonschema.Draft2020: hasRule(said, "flattened-root"),
					jsonschema.Draft7:    hasRule(said, "flattened-root", "dialect-gap", "tuple"),
				} {
					accepts := validator(t, draft, projected)
					if excused {
						continue
					}
					for _, value := range values {
						checked++
						if !accepts(value) {
							t.Fatalf("%s under %v refuses %s\nexact     %s\nprojected %s",
								profile, draft, value, exact, projected)
						}
					}
				}
			}
		}
	})
	t.Logf("%d checks of valid values", checked)
	if checked < 1000 {
		t.Error("too few drawn values were valid to show anything")
	}
}

// The test above skips schemas that have certain lint findings. This one shows that such a projection
// really refuses a valid value, and that lint reports it.
func TestLintNamesWhatAProjectionRefuses(t *testing.T) {
	for rule, c := range map[string]struct{ exact, value string }{
		"flattened-root": {`{'type':'object','anyOf':[{'properties':{'a':{'type':'string'}}},{'required':['b']}]}`,
			`{'a':1,'b':1}`},
		"dialect-gap": {`{'type':'object','properties':{'a':{'not':{'prefixItems':[{'type':'string'}]}}}}`, `{'a':[1]}`},
	} {
		exact, value := parse(c.exact), parse(c.value)
		if !validator(t, jsonschema.Draft2020, exact)(value) ||
			validator(t, jsonschema.Draft7, project(t, projection.Portable, exact, nil).Input)(value) ||
			!hasRule(findings(t, lint.Options{Profile: projection.Portable}, exact, nil), rule) {
			t.Errorf("%s is not a case of %s", exact, rule)
		}
	}
}

func TestClosedTuplesStayExact(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		var closed func(depth int) *jsontree.Value
		closed = func(depth int) *jsontree.Value {
			positions := jsontree.NewArray()
			for range 1 + upTo(t, 2) {
				if depth > 0 && upTo(t, 2) == 2 {
					positions.Append(closed(depth - 1))
				} else {
					positions.Append(drawSchema(t, 0))
				}
			}
			return parse(pick(t, `{'type':'array'}`, `{'type':'array','minItems':2}`, `{'type':'array','maxItems':2}`)).
				Set("prefixItems", positions).Set("items", parse(`false`))
		}
		exact := parse(`{'type':'object','required':['a']}`).Set("properties", jsontree.NewObject().Set("a", closed(2)))
		valid := validator(t, jsonschema.Draft2020, exact)
		for _, profile := range []string{projection.Draft07, projection.Portable} {
			projected := project(t, profile, exact, nil).Input
			accepts := validator(t, jsonschema.Draft2020, projected)
			for range 20 {
				value := drawValue(t, nil, exact, 5)
				if upTo(t, 1) == 1 {
					slices.Reverse(value.Get("a").Items())
				}
				if accepts(value) != valid(value) {
					t.Fatalf("%s and %s differ on %s", exact, projected, value)
				}
			}
		}
	})
}

func TestAProfileSatisfiesItsHostsOrSaysWhyNot(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		exact := drawDocument(t)
		for _, profile := range []string{projection.Basic, projection.Gemini,
			projection.OpenAIStrict, projection.AnthropicStrict} {
			found := findings(t, lint.Options{Profile: profile}, exact, nil)
			for _, f := range found {
				if f.Severity == hosts.Error && !hasRule(found, "fallback") {
					t.Fatalf("%s of %s\ngives %s\n%s", profile, exact, project(t, profile, exact, nil).Input, f)
				}
			}
		}
	})
}

// Keywords with values of the wrong kind reach more of the rules than mutated bytes do.
func TestMalformedSchemasAreSurvived(t *testing.T) {
	keywords := strings.Fields(`type properties required items prefixItems additionalItems additionalProperties allOf anyOf oneOf
		not enum const $ref $defs $anchor $id description exclusiveMinimum minimum maxItems x-mcp-header default a`)
	atoms := slices.Concat(leaves, scalars,
		[]string{`'object'`, `'integer'`, `'array'`, `'#'`, `'#a'`, `'#/$defs/a'`, `'#/anyOf/0'`, `[]`, `1e99999`})
	var draw func(t *rapid.T, kind, depth int) *jsontree.Value
	draw = func(t *rapid.T, kind, depth int) *jsontree.Value {
		switch {
		case depth == 0 || kind == 0:
			return parse(pick(t, atoms...))
		case kind == 1:
			return jsontree.NewArray(draw(t, upTo(t, 3), depth-1), draw(t, upTo(t, 3), depth-1))
		}
		object := jsontree.NewObject()
		for range 1 + upTo(t, 4) {
			object.Set(pick(t, keywords...), draw(t, upTo(t, 3), depth-1))
		}
		return object
	}
	testenv.Check(t, func(t *rapid.T) {
		schema := draw(t, 2, 4)
		findings(t, lint.Options{}, schema, schema)
		for _, profile := range projection.Profiles() {
			once := project(t, profile, schema, nil).Input
			if twice := project(t, profile, jsontree.MustParse(once.String()), nil).Input; twice.String() != once.String() {
				t.Fatalf("%s of %s\ngives %s\nthen  %s", profile, schema, once, twice)
			}
		}
	})
}
