package known

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/parse"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

// TestEveryKnownTypeIsASubject fails when the table gains a row that is not tested here.
func TestEveryKnownTypeIsASubject(t *testing.T) {
	// The standard library has this one only from Go 1.27, so TestGo127 in test/types has it.
	tested := []string{"uuid.UUID"}
	for _, s := range subjects {
		typ := reflect.TypeOf(s.zero)
		name, _, _ := strings.Cut(typ.Name(), "[")
		tested = append(tested, strings.Replace(typ.PkgPath(), "/v5", "", 1)+"."+name)
	}
	for _, name := range parse.KnownTypes() {
		if !slices.Contains(tested, name) {
			t.Errorf("%s has no subject", name)
		}
	}
}

// serve generates and builds the packages, each one file. Warnings are returned; errors end the test.
func serve(t *testing.T, sources map[string]string) (program rig.Program, warnings string) {
	t.Helper()
	module := testenv.Module(t, nil)
	var packages []string
	for name, source := range sources {
		testenv.Write(t, module, map[string]string{name + "/tools.go": source})
		packages = append(packages, name)
	}
	diagnostics := rig.Generate(t, module, "./...").Sorted(module)
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	return rig.Build(t, module, packages), diagnostics.String()
}

func marshal(tb rapid.TB, v any) *jsontree.Value {
	tb.Helper()
	text, err := json.Marshal(v)
	if err != nil {
		tb.Fatal(err)
	}
	return jsontree.MustParse(string(text))
}

// encoded returns {"v": …} for a value of the subject's type, by the type's real marshaler where it has one.
func (s subject) encoded(tb rapid.TB, v any) *jsontree.Value {
	tb.Helper()
	if s.natural != nil {
		v = s.natural(v)
	}
	return jsontree.NewObject().Set("v", marshal(tb, v))
}

func TestKnownTypes(t *testing.T) {
	t.Parallel()
	source := "//mcp:package types=natural client\npackage tools\n\n" +
		"import (\n\"context\"\n\"" + testenv.ModulePath + "/runtime\"\n)\n" + imports + rig.LocalConn
	for i, s := range subjects {
		source += fmt.Sprintf("\ntype Box%d struct {\n\tV %s `json:\"v\"`\n}\n", i, s.expr)
		source += fmt.Sprintf("\n// Returns its argument.\n//\n//mcp:tool\nfunc Echo%d(b Box%[1]d) Box%[1]d { return b }\n", i)
		source += fmt.Sprintf("\n// Returns the zero value.\n//\n//mcp:tool\nfunc Zero%d() (b Box%[1]d) { return b }\n", i)
		source += fmt.Sprintf("\n// Calls Echo through the typed client.\n//\n//mcp:tool\n"+
			"func Relay%d(b Box%[1]d) (Box%[1]d, error) { return NewMCPClient(local{}).Echo%[1]d(context.TODO(), b) }\n", i)
	}
	program, warnings := serve(t, map[string]string{"known": source})
	if warnings != "" {
		t.Error(warnings)
	}
	server := program.Start(t, "known", "exact")
	tools := server.Tools(t)
	for i, s := range subjects {
		t.Run(s.expr, func(t *testing.T) {
			echo := fmt.Sprint("echo", i)
			validInput := rig.Validator(t, tools[echo].Get("inputSchema"))
			validOutput := rig.Validator(t, tools[echo].Get("outputSchema"))
			expect := func(tb rapid.TB, tool, arguments string, want *jsontree.Value) {
				tb.Helper()
				if err := validOutput(want); err != nil {
					tb.Fatalf("%s is not valid under the output schema: %v", want, err)
				}
				if reply := server.Call(t, tool, arguments); !reply.Structured.Equal(want) {
					tb.Fatalf("%s %s: got %s, want %s", tool, arguments, reply.Text, want)
				}
			}

			zero := s.encoded(t, s.zero)
			expect(t, fmt.Sprint("zero", i), "", zero)
			for _, arguments := range []string{`{"v":null}`, `{}`} {
				if zero.Get("v").Kind() == jsontree.Null {
					expect(t, echo, arguments, zero)
				} else if reply := server.Call(t, echo, arguments); reply.Outcome != rig.ToolError {
					t.Errorf("%s is accepted, though the type cannot be null", arguments)
				}
			}
			testenv.Check(t, func(rt *rapid.T) {
				value := s.encoded(rt, s.draw(rt))
				if err := validInput(value); err != nil {
					rt.Fatalf("%s is not valid under the input schema: %v", value, err)
				}
				expect(rt, echo, value.String(), s.reread(rt, value))
				expect(rt, fmt.Sprint("relay", i), value.String(), s.reread(rt, value))
			})
		})
	}
	t.Run("huge exponents", func(t *testing.T) {
		numbers := []string{"decimal.Decimal", "decimal.NullDecimal", "pgtype.Numeric", "resource.Quantity"}
		for i, s := range subjects {
			if slices.Contains(numbers, s.expr) {
				reply := server.Call(t, fmt.Sprint("echo", i), `{"v":1e-999999999}`)
				if !strings.Contains(reply.Text, "exponent") {
					t.Errorf("%s: %.200s", s.expr, reply.Text)
				}
			}
		}
	})
}

// reread returns what the real marshaler writes after the real unmarshaler has read
// value. That can differ from value, where the type has several ways to write a number.
func (s subject) reread(tb rapid.TB, value *jsontree.Value) *jsontree.Value {
	if s.natural != nil {
		return value
	}
	v := reflect.New(reflect.TypeOf(s.zero))
	if err := json.Unmarshal([]byte(value.Get("v").String()), v.Interface()); err != nil {
		tb.Fatal(err)
	}
	return s.encoded(tb, v.Elem().Interface())
}
