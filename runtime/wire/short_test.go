package wire_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/runtime/wire"
)

// outcomeOf describes what decoding gives: the value and whether it was valid.
func outcomeOf[T any](text string, decode func(*wire.Decoder, *T) wire.Value) string {
	var d wire.Decoder
	var v T
	d.Reset([]byte(text), 8)
	decode(&d, &v)
	if d.Err() != nil {
		return "invalid"
	}
	return fmt.Sprintf("%#v", v)
}

func outcomesOf(text string) []string {
	enum := func(d *wire.Decoder, v *string) wire.Value { return wire.DecodeEnum(d, v, "a", "1", `\n`) }
	return []string{
		outcomeOf(text, wire.DecodeInt[int8]), outcomeOf(text, wire.DecodeInt[uint32]), outcomeOf(text, wire.DecodeInt[int64]),
		outcomeOf(text, wire.DecodeFloat[float32]), outcomeOf(text, wire.DecodeFloat[float64]),
		outcomeOf(text, wire.DecodeBool[bool]), outcomeOf(text, wire.DecodeString[string]), outcomeOf(text, enum),
	}
}

// A space before a value turns the fast paths off, and enough spaces after it turn them all on.
func FuzzFastPathsAgreeWithTheGeneralCode(f *testing.F) {
	for _, seed := range []string{
		"0", "-0", "-0.0", "00", "01", "-", "-.5", "1.", "1.0", "1e2", "1.5E-2", "1e", "127", "128", "-129", "4294967296",
		"0.1", "2.675", "999999999999999", "9999999999999999", "0.0000000000001", "1234567.1234567", "9007199254740993",
		"true", "false", "truex", "tru", `"true"`, `""`, `"a"`, `"A"`, `"1"`, "1", `"\n"`, `"\\n"`, `"é"`, "\"\x01\"", `"a`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fast, general := outcomesOf(text+"        "), outcomesOf(" "+text+"        ")
		if fmt.Sprint(fast) != fmt.Sprint(general) {
			t.Fatalf("%q gives %q, but after a space %q", text, fast, general)
		}
	})
}

func TestShortFloatsAgreeWithEncodingJSON(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		for range 50 {
			text := rapid.StringMatching(`-?(0|[1-9][0-9]{0,10})(\.0{0,6}[0-9]{1,7})?`).Draw(t, "text")
			var f float64
			if err := json.Unmarshal([]byte(text), &f); err != nil {
				t.Fatal(err)
			}
			if got, want := outcomeOf(text, wire.DecodeFloat[float64]), fmt.Sprintf("%#v", f); got != want {
				t.Fatalf("%s was read as %s, want %s", text, got, want)
			}
			want, _ := json.Marshal(f)
			if got := encoded(f, wire.EncodeFloat); got != string(want) {
				t.Fatalf("%s was written as %s, want %s", text, got, want)
			}
		}
	})
}
