package limits

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/test/internal/rig"
	"github.com/mcpgen/mcpgen/test/limits/rich"
)

var seeds = []string{
	`{"page_size":"7","level":"VERY_LOUD","flag":"true","serial":"-9007199254740995","note":null,"price":2.75}`,
	`{"email":"reader@example.com","ids":"[1,2.0,3e0]","blob":"aGk=","at":"2024-02-29t12:00:00.5+05:30","wait":"1m30s"}`,
	`{"bigs":[1e20,"-5"],"hosts":{"::1":1},"names":{"-1":"\ud83d\ude00"},"point":[0.1,1e-7],"series":["a",null,1,-128]}`,
	`{"node":{"child":"{\"numbers\":4,\"kind\":\"leaf\",\"_id\":1}","kind":"branch"},"term":["a",["b",[]]]}`,
	`{"set":{"members":[{"label":"a"},{"members":[{}]}]},"extra":{"a":[9007199254740995,0.5,null]},"raw":[1,{"id":[]}],"other":{}}`,
}

// vastNumber matches numbers with exponents so large that the validator would take too long.
var vastNumber = regexp.MustCompile(`[eE][-+]?\d{5}`)

// sameSets matches the error for a result with two equal sets. Sets that differ only in
// unknown keys are valid arguments, so the decoder accepts them, but they are equal once decoded.
var sameSets = regexp.MustCompile(`^[^\n]*breaks its own schema:(\n\$\.set\S*: expected unique items[^\n]*)+(\nThe tool did run.*)?$`)

func TestObjectsAreUniqueAsTheyAreSent(t *testing.T) {
	const arguments = `{"set":{"members":[{"one":1},{"other":1}]}}`
	c := connect(t)
	wantSuccess(t, c.call(t, "take", arguments))
	if echoed := c.call(t, "echo", arguments); !sameSets.MatchString(echoed.Text) {
		t.Errorf("a result with two equal sets gave %s", echoed.Text)
	}
}

// FuzzGeneratedCodecs sends any JSON as the arguments of a tool that returns
// them. Accepted arguments must give a valid result, which must not change when it is sent again.
func FuzzGeneratedCodecs(f *testing.F) {
	c := connect(f)
	for _, seed := range seeds {
		if reply := c.call(f, "echo", seed); reply.Outcome != rig.Success {
			f.Fatalf("%s: %s", seed, reply.Text)
		}
		f.Add(seed)
	}
	var input, output func(*jsontree.Value) error
	for _, tool := range rich.MCPRouter().Tools {
		if tool.Name == "echo" {
			input = rig.Validator(f, jsontree.MustParse(tool.InputSchema))
			output = rig.Validator(f, jsontree.MustParse(tool.OutputSchema))
		}
	}
	f.Fuzz(func(t *testing.T, arguments string) {
		if !json.Valid([]byte(arguments)) {
			return // The envelope refuses it, and has a fuzz test of its own.
		}
		arguments = strings.ReplaceAll(arguments, "\n", " ")
		taken, echoed := c.call(t, "take", arguments), c.call(t, "echo", arguments)
		if taken.Outcome == rig.Success && sameSets.MatchString(echoed.Text) {
			return
		}
		panicked := strings.Contains(echoed.Text, "panic") && !strings.Contains(arguments, "panic")
		if taken.Outcome != echoed.Outcome || panicked {
			t.Fatalf("decoding gave %s %s, and encoding %s %s", taken.Outcome, taken.Text, echoed.Outcome, echoed.Text)
		}
		if echoed.Outcome != rig.Success || vastNumber.MatchString(arguments) {
			return
		}
		for _, validate := range []func(*jsontree.Value) error{input, output} {
			if err := validate(echoed.Structured); err != nil {
				t.Fatalf("%s: %v", echoed.Text, err)
			}
		}
		if again := c.call(t, "echo", echoed.Structured.String()); !again.Structured.Equal(echoed.Structured) {
			t.Fatalf("%s came back as %s", echoed.Text, again.Text)
		}
	})
}
