package hosts

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/projection"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// buildServer generates and compiles testdata/server, and returns the program's path.
func buildServer(t *testing.T) string {
	t.Helper()
	dir := testenv.Module(t, nil)
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "server"))); err != nil {
		t.Fatal(err)
	}
	testenv.Go(t, dir, "tool", "mcpgen")
	return testenv.Build(t, dir, ".")
}

// listTools returns what a server lists under a profile, by name.
func listTools(t *testing.T, program, profile string) map[string]*jsontree.Value {
	t.Helper()
	listed, err := source.Read(t.Context(), source.Spec{Command: []string{program, "--profile", profile}})
	if err != nil {
		t.Fatal(err)
	}
	tools := map[string]*jsontree.Value{}
	for _, entry := range listed.Tools {
		tools[entry.Name()] = entry.JSON
	}
	return tools
}

func TestEveryCallHasAFormUnderEachProfile(t *testing.T) {
	program := buildServer(t)
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1.0.0"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: testenv.Command(t, "", program)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	decoded := func(t *rapid.T, tool string, arguments *jsontree.Value) string {
		result, err := session.CallTool(t.Context(),
			&mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments.String())})
		if err != nil {
			t.Fatal(err)
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			t.Fatalf("%s refuses %s: %s", tool, arguments, text)
		}
		return text
	}

	exact := listTools(t, program, projection.Exact)
	for profile, fallbacks := range map[string][]string{
		projection.Basic:           {"tree"},
		projection.Gemini:          {"tree", "anything"},
		projection.OpenAIStrict:    {"tally", "anything", "update"},
		projection.AnthropicStrict: {"tree", "tally", "anything"},
	} {
		for name, tool := range listTools(t, program, profile) {
			t.Run(profile+"/"+name, func(t *testing.T) {
				input, served := exact[name].Get("inputSchema"), tool.Get("inputSchema")
				result := project(t, profile, input, nil)
				if !served.Equal(result.Input) || (result.Fallback != "") != slices.Contains(fallbacks, name) {
					t.Fatalf("it serves %s, and the fallback is %q", served, result.Fallback)
				}
				hasHeader := served.Get("properties").Get("region").Get("x-mcp-header").Text() == "Region"
				if name == "routed" && hasHeader == (profile == projection.Gemini) {
					t.Errorf("every profile except gemini should list the header: %s", served)
				}
				valid, accepts := validator(t, jsonschema.Draft2020, input), validator(t, jsonschema.Draft2020, served)
				calls := rapid.Custom(func(t *rapid.T) *jsontree.Value {
					upTo(t, 1) // A generator must draw something, and a schema may leave no choice.
					return drawValue(t, schemadoc.NewResolver(input), input, 8)
				})
				tried := map[string]bool{}
				testenv.Check(t, func(t *rapid.T) {
					call := calls.Draw(t, "call")
					if !valid(call) || tried[call.String()] {
						return
					}
					form := reform(schemadoc.NewResolver(served), served, declared(schemadoc.NewResolver(input), input, call))
					if !accepts(form) {
						t.Fatalf("%s refuses %s, the form of %s", served, form, call)
					}
					if want, got := decoded(t, name, call), decoded(t, name, form); got != want {
						t.Fatalf("%s decodes to %s, and its form %s to %s", call, want, form, got)
					}
					tried[call.String()] = true
				})
				if len(tried) < 3 {
					t.Errorf("only %d calls were tried", len(tried))
				}
			})
		}
	}
}

// declared drops the keys that the exact schema does not declare, which the server ignores.
func declared(refs *schemadoc.Resolver, schema, value *jsontree.Value) *jsontree.Value {
	return rebuild(refs, schema, value, func(schema, object *jsontree.Value) {
		for _, m := range slices.Clone(object.Members()) {
			if schema.Has("properties") && !schema.Get("properties").Has(m.Key) {
				object.Delete(m.Key)
			}
		}
	})
}

// reform rewrites a call as a model would under a strict profile. A required key that has no value
// gets null. A header cannot be null, so it gets its default, which is "eu" in the fixture.
func reform(refs *schemadoc.Resolver, schema, value *jsontree.Value) *jsontree.Value {
	return rebuild(refs, schema, value, func(schema, object *jsontree.Value) {
		for _, name := range schema.Get("required").Strings() {
			switch {
			case object.Has(name):
			case schema.Get("properties").Get(name).Has("x-mcp-header"):
				object.Set(name, jsontree.NewString("eu"))
			default:
				object.Set(name, jsontree.NewNull())
			}
		}
	})
}

// rebuild copies a value, and lets edit change each object beside its schema.
func rebuild(refs *schemadoc.Resolver, schema, value *jsontree.Value,
	edit func(schema, object *jsontree.Value)) *jsontree.Value {
	schema = branchFor(refs, schema, value)
	value = value.Clone()
	positions := schema.Get("prefixItems").Items()
	for i, item := range value.Items() {
		value.Items()[i] = rebuild(refs, append(slices.Clone(positions), schema.Get("items"))[min(i, len(positions))],
			item, edit)
	}
	for _, m := range value.Members() {
		value.Set(m.Key, rebuild(refs, schema.Get("properties").Get(m.Key), m.Value, edit))
	}
	if value.Kind() == jsontree.Object {
		edit(schema, value)
	}
	return value
}

// branchFor picks the alternative for an array or an object by its type and its "kind".
func branchFor(refs *schemadoc.Resolver, schema, value *jsontree.Value) *jsontree.Value {
	if target := refs.Target(schema); target != nil {
		return branchFor(refs, target, value)
	}
	for _, branch := range slices.Concat(schema.Get("anyOf").Items(), schema.Get("oneOf").Items()) {
		branch = branchFor(refs, branch, value)
		kinds := branch.Get("properties").Get("kind").Get("enum").Strings()
		if schemadoc.HasType(branch, value.Kind().String()) &&
			(kinds == nil || slices.Contains(kinds, value.Get("kind").Text())) {
			return branch
		}
	}
	return schema
}
