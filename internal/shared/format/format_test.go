package format_test

import (
	"encoding/json"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/internal/shared/format"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

type examples struct{ Valid, Invalid []string }

func samples(tb testing.TB) (byFormat map[string]examples) {
	tb.Helper()
	if err := json.Unmarshal([]byte(testenv.Read(tb, "testdata/samples.json")), &byFormat); err != nil {
		tb.Fatal(err)
	}
	return byFormat
}

func TestValid(t *testing.T) {
	byFormat := samples(t)
	for _, name := range format.Names() {
		for want, texts := range map[bool][]string{true: byFormat[name].Valid, false: byFormat[name].Invalid} {
			if len(texts) == 0 {
				t.Errorf("%s has no samples for which Valid is %t", name, want)
			}
			for _, text := range texts {
				data, got := []byte(text), false
				allocations := testing.AllocsPerRun(1, func() { got = format.Valid(name, data) })
				if got != want || want && allocations > 0 {
					t.Errorf("Valid(%q, %q) = %t in %v allocations, want %t", name, text, got, allocations, want)
				}
			}
		}
	}
}

func TestUnknownFormatIsOnlyAnAnnotation(t *testing.T) {
	if !format.Valid("colour", nil) {
		t.Error("a text was refused")
	}
}

// FuzzValid shows that jsonschema accepts every string that Valid accepts.
// test/ecma does the same for Ajv, and also tests the other direction.
func FuzzValid(f *testing.F) {
	schemas := map[string]*jsonschema.Schema{}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	for name, sample := range samples(f) {
		if err := compiler.AddResource(name, map[string]any{"format": name}); err != nil {
			f.Fatal(err)
		}
		schemas[name] = compiler.MustCompile(name)
		for _, text := range sample.Valid {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name, schema := range schemas {
			if format.Valid(name, []byte(text)) {
				if err := schema.Validate(text); err != nil {
					t.Errorf("Valid accepts %q as a %s: %v", text, name, err)
				}
			}
		}
	})
}
