package call

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// FuzzArguments reads any words, one to a line, by any schema that a server might list.
func FuzzArguments(f *testing.F) {
	for _, line := range []string{
		`name=[a=b on=true mode=fast limit=null`, `count=20500000000000000007 when=2026-02-28T10:00:00Z`,
		`tags=a,b tags=["c"] ids=1,2 ids=3`, `node={"size":1} node.next.size=2 node.x=1`, `labels.a.b=1 free={"a":[1]}`,
		`{"name":"a","nmae":1}`, `ids=[1`, "name=caf\xe9", `count=1e9999999`,
	} {
		f.Add("", strings.ReplaceAll(line, " ", "\n"))
	}
	f.Add(`{"properties":{"a":{"oneOf":[{"$ref":"#"},{"type":"array","items":{"enum":[1]}}]}},"type":"object"}`, "a.a=1\na.a=1")
	f.Add(`{"additionalProperties":{"type":["string","array"],"nullable":true},"allOf":[{"$ref":"#"},false]}`, "a=null")
	f.Add(`{"properties":{"a":{"maximum":1e9999999,"multipleOf":1e-9999999,"enum":[1e9999999]}}}`, "a=1")
	usual := newInput(jsontree.MustParse(testSchema))
	f.Fuzz(func(t *testing.T, schema, lines string) {
		// A string reaches the tool as it was typed, whatever it looks like.
		typed, err := usual.parse(words{pairs: []string{"name=" + lines}})
		if utf8.ValidString(lines) && (err != nil || typed.Get("name").Text() != lines) {
			t.Errorf("a string became %s; error: %v", typed, err)
		}

		in := usual
		if root, err := jsontree.Parse([]byte(schema)); err == nil {
			in = newInput(root)
		}
		given, err := readWords(t.Context(), strings.Split(lines, "\n"), strings.NewReader("{}"))
		if err != nil {
			return
		}
		arguments, err := in.parse(given)
		if err != nil {
			return
		}
		sent := arguments.String()
		if !json.Valid([]byte(sent)) || !utf8.ValidString(sent) {
			t.Fatalf("the arguments are not JSON: %q", sent)
		}
		// The same arguments, given as one JSON object, are sent as they are. No text was changed to make them JSON.
		again, err := readWords(t.Context(), []string{sent}, nil)
		if err != nil || !again.object.Equal(arguments) {
			t.Fatalf("%s reads back as %s; error: %v", sent, again.object, err)
		}
		_ = in.check(arguments) // Any verdict will do, but the validator must not panic.
	})
}
