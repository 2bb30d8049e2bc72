package wire_test

import (
	"fmt"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/wire"
)

func decodeSearch(d *wire.Decoder) string {
	var (
		limit                     int
		tags                      []string
		note                      = "unset"
		parent                    int
		parentPresent, parentNull bool
	)
	o := d.Object([]wire.Field{
		{Name: "limit", Default: "10", NotString: true},
		{Name: "tags", NotEmpty: true},
		{Name: "note"},
		{Name: "parent", Null: true, NotString: true},
	})
	for o.Next() {
		switch o.Key {
		case "limit":
			wire.DecodeInt(d, &limit)
		case "tags":
			wire.DecodeSlice(d, &tags, wire.DecodeString)
		case "note":
			wire.DecodeString(d, &note)
		case "parent":
			wire.DecodeNullable(d, &parent, &parentPresent, &parentNull, wire.DecodeInt)
		}
	}
	o.Value()
	return fmt.Sprintf("%d %q %q %v", limit, tags, note, parentPresent)
}

func TestLenientDecoding(t *testing.T) {
	text := as(wire.DecodeString[string])
	enum := as(func(d *wire.Decoder, v *string) wire.Value {
		return wire.DecodeEnum(d, v, "init", "1.5", "true", "a", "A")
	})
	quoted := as(func(d *wire.Decoder, v *int) wire.Value { return wire.DecodeQuotedInt(d, v, wire.DecodeInt) })
	twoCharacters := func(v wire.Value) wire.Value { return v.MinLength(2) }
	for _, c := range []struct {
		decode      decodeFunc
		input, want string
	}{
		{decodeSearch, `{"limit":"","tags": "","note":"","parent":""}`, `10 [] "" false`},
		{decodeSearch, `{"limit":"null","tags":"null","note":"null"}`, `10 ["null"] "null" false`},
		{decodeSearch, `{"parent":"null"}`, `$.parent: expected an integer, got "null"`},
		{decodeSearch, `{"limit":" "}`, `$.limit: expected an integer, got " "`},
		{decodeSearch, `{"limit":"","limit":""}`, `$.limit: appears twice; send it once`},
		{decodeSearch, `{"tags":7}`, `10 ["7"] "unset" false`},
		{text, `7`, `7`},
		{text, `-9007199254740991`, `-9007199254740991`},
		{text, `9007199254740992`, `$: expected a string, got 9007199254740992`},
		{text, `3.10`, `$: expected a string, got 3.10`},
		{text, `1e3`, `$: expected a string, got 1e3`},
		{text, `true`, `$: expected a string, got true`},
		{checking(wire.DecodeString[string], twoCharacters), `7`, `$: expected at least 2 characters, got 1`},
		{as(wire.DecodeBytes[[]byte]), `1234`, `$: expected a base64 string, got 1234`},
		{quoted, `42`, `42`},
		{as(mapOf(wire.DecodeString[string])), `{"a":1,"_injected":2}`, `map[a:1]`},
		{as(wire.DecodeBool[bool]), `"True"`, `true`},
		{as(wire.DecodeBool[bool]), `"FALSE"`, `false`},
		{as(wire.DecodeBool[bool]), `"yes"`, `$: expected a boolean, got "yes"`},
		{enum, `"Init\n"`, `init`},
		{enum, `"\"init\""`, `init`},
		{enum, `" A"`, `A`},
		{enum, `1.5`, `1.5`},
		{enum, `true`, `true`},
		{enum, `2`, `$: expected one of "init", "1.5", "true", "a", "A", got 2`},
	} {
		var d wire.Decoder
		d.Reset([]byte(c.input), 8)
		got := c.decode(&d)
		if err := d.Err(); err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.input, got, c.want)
		}
		d.Reset([]byte(c.input), 8)
		c.decode(d.Strict())
		if d.Err() == nil {
			t.Errorf("a strict decoder accepts %s", c.input)
		}
	}
}
