package rig

import (
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
)

// Validator returns a function that validates a value against schema, using
// santhosh-tekuri/jsonschema. Formats and base64 content are checked too.
func Validator(tb testing.TB, schema *jsontree.Value) func(*jsontree.Value) error {
	tb.Helper()
	plain := func(v *jsontree.Value) any {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(v.String()))
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	compiler.AssertContent()
	compiler.UseRegexpEngine(func(ecma string) (jsonschema.Regexp, error) {
		translated, err := pattern.ToGo(ecma)
		if err != nil {
			return nil, err
		}
		return regexp.Compile(translated)
	})
	if err := compiler.AddResource("urn:schema", plain(schema)); err != nil {
		tb.Fatal(err)
	}
	compiled, err := compiler.Compile("urn:schema")
	if err != nil {
		tb.Fatalf("%v\n%s", err, schema)
	}
	return func(v *jsontree.Value) error { return compiled.Validate(plain(v)) }
}
