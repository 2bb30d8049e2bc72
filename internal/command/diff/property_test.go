package diff

import (
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/command/diff/schematest"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func oracle(t *rapid.T, schema *jsontree.Value) func(any) bool {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(schema.String()))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err == nil {
		err = compiler.AddResource("urn:schema", document)
	}
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("urn:schema")
	if err != nil {
		t.Fatal(err)
	}
	return func(value any) bool { return compiled.Validate(value) == nil }
}

// listedKeysOnly closes the root, and each object that lists its properties, unless it has additionalProperties.
func listedKeysOnly(root *jsontree.Value) *jsontree.Value {
	closed := root.Clone()
	schemadoc.Walk(closed, func(n *schemadoc.Node) {
		if s := n.Schema; (s.Has("properties") || n.Parent == nil) && !s.Has("additionalProperties") {
			s.Set("additionalProperties", jsontree.NewBool(false))
		}
	})
	return closed
}

func worst(changes []Change) Class {
	class := unchanged
	for _, c := range changes {
		class = max(class, c.Class)
	}
	return class
}

func checkChange(t *rapid.T, values []any, seen map[direction]map[Class]int) {
	before, after := schematest.Change(t)
	changes := compareSchemas(input, before, after)
	asInput, asOutput := worst(changes), worst(compareSchemas(output, before, after))
	seen[input][asInput]++
	seen[output][asOutput]++
	if asInput == Breaking && asOutput == Breaking {
		return
	}
	wasValid, isValid := oracle(t, before), oracle(t, after)
	wasCall := wasValid
	if slices.ContainsFunc(changes, func(c Change) bool { return c.Kind == propertyAdded }) {
		wasCall = oracle(t, listedKeysOnly(before))
	}
	for _, value := range values {
		was, is := wasValid(value), isValid(value)
		if was && !is && (asInput < Breaking && wasCall(value) || asOutput < Additive) ||
			is && !was && (asOutput < Breaking || asInput < Additive) {
			t.Fatalf("%s as input and %s as output, but %v went from valid=%t to %t\nold: %s\nnew: %s",
				asInput, asOutput, value, was, is, before, after)
		}
	}
}

// A safe input change accepts every call that the old schema did. A safe output change allows only
// results that the old schema did. A change of wording allows exactly the same values.
func TestSafeChangesAreSafe(t *testing.T) {
	values, seen := schematest.Values(), map[direction]map[Class]int{input: {}, output: {}}
	testenv.Check(t, func(t *rapid.T) {
		for range 12 {
			checkChange(t, values, seen)
		}
	})
	t.Log(seen)
	for dir, classes := range seen {
		if classes[Additive] < 50 || classes[unchanged] < 50 {
			t.Errorf("too few safe %s changes were drawn to show anything: %v", dir, classes)
		}
	}
}

func FuzzSafeChanges(f *testing.F) {
	values, seen := schematest.Values(), map[direction]map[Class]int{input: {}, output: {}}
	f.Add([]byte(strings.Repeat("a seed with enough bytes to draw from", 40)))
	f.Fuzz(rapid.MakeFuzz(func(t *rapid.T) { checkChange(t, values, seen) }))
}
