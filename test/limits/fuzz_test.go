package limits

import (
	"encoding/json"
	"regexp"
	"slices"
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
	`{"far":{"count":-1,"words":["a"],"corners":[[1,2]],"link":"https://u:p@a.example:1/b%20c?d=e#f","month":12}}`,
	`{"far":{"count":null,"network":"192.0.2.0/24","device":"00:00:5e:00:53:01"},"ids":[1],"fields":["ids","far.count"]}`,
	`{"far":{"count":null},"fields":["faR.count"]}`,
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
		checkPicked(t, c.call(t, "pick", arguments), echoed.Structured, arguments)
	})
}

// checkPicked checks that the result of pick has the paths that the arguments chose, as they are in the whole result.
func checkPicked(t *testing.T, picked rig.Reply, whole *jsontree.Value, arguments string) {
	t.Helper()
	given, err := jsontree.Parse([]byte(arguments))
	fields := given.Get("fields")
	if err != nil || picked.Outcome != rig.Success || fields.Kind() == jsontree.String {
		return // A lenient decoder takes a string for a list, in ways that this check does not repeat.
	}
	paths := []string{"page_size", "level", "note", "ids", "far.count", "far.link"}
	if slices.ContainsFunc(fields.Strings(), func(name string) bool { return !slices.Contains(paths, name) }) {
		return // It also takes a name in another letter case.
	}
	for _, path := range paths {
		got, want := picked.Structured, whole
		for key := range strings.SplitSeq(path, ".") {
			got, want = got.Get(key), want.Get(key)
		}
		if len(fields.Items()) > 0 && !slices.Contains(fields.Strings(), path) {
			want = nil
		}
		if !got.Equal(want) {
			t.Errorf("%s is %s in %s, want %s", path, got, picked.Text, want)
		}
	}
}
