package wire_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"net/netip"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/runtime/wire"
)

type decodeFunc func(*wire.Decoder) string

// as decodes a T, and prints it.
func as[T any](decode func(*wire.Decoder, *T) wire.Value) decodeFunc {
	return func(d *wire.Decoder) string {
		var v T
		decode(d, &v)
		return fmt.Sprintf("%v", v)
	}
}

func checking[T any](decode func(*wire.Decoder, *T) wire.Value, check wire.Check) decodeFunc {
	return as(func(d *wire.Decoder, v *T) wire.Value { return check(decode(d, v)) })
}

func listOf[T any](decode func(*wire.Decoder, *T) wire.Value) func(*wire.Decoder, *[]T) wire.Value {
	return func(d *wire.Decoder, v *[]T) wire.Value { return wire.DecodeSlice(d, v, decode) }
}

func decodeJob(d *wire.Decoder) string {
	var dryRun bool
	var retries int
	o := d.Object([]wire.Field{{Name: "dry_run"}, {Name: "retries", Default: "3"}})
	for o.Next() {
		if o.Key == "dry_run" {
			wire.DecodeBool(d, &dryRun)
		} else {
			wire.DecodeInt(d, &retries)
		}
	}
	o.Value()
	return fmt.Sprint(dryRun, retries)
}

func decodePair(d *wire.Decoder) string {
	var pair [2]int
	t := d.Tuple(1, 2, "", "7")
	for t.Next() {
		wire.DecodeInt(d, &pair[t.Index])
	}
	t.Value()
	return fmt.Sprint(pair)
}

func TestDecoding(t *testing.T) {
	bigInt := func(d *wire.Decoder) string {
		var n big.Int
		wire.DecodeBigInt(d, &n)
		return n.String()
	}
	positive := func(v wire.Value) wire.Value { return v.ExclusiveMinimum("0") }
	cents := func(v wire.Value) wire.Value { return v.MultipleOf("0.01") }
	twoItems := func(v wire.Value) wire.Value { return v.MinItems(2) }
	twoCharacters := func(v wire.Value) wire.Value { return v.MinLength(2) }
	unique := checking(listOf(wire.DecodeAny[any]), wire.Value.UniqueItems)
	tests := []struct {
		decode      decodeFunc
		input, want string
	}{
		{as(wire.DecodeInt[int8]), `-128`, `-128`},
		{checking(listOf(wire.DecodeInt[int]), twoItems), `12`, `$: expected at least 2 items, got 1`},
		{checking(listOf(wire.DecodeInt[int]), twoItems), `"[1,2]"`, `[1 2]`},
		{checking(listOf(listOf(wire.DecodeInt[int])), twoItems), `[[1,2,3]]`, `$: expected at least 2 items, got 1`},
		{checking(wire.DecodeRaw[json.RawMessage], twoItems), `[[1,2]]`, `$: expected at least 2 items, got 1`},
		{checking(wire.DecodeString[string], twoCharacters), `"\ud83d\ude00"`, `$: expected at least 2 characters, got 1`},
		{as(wire.DecodeInt[int8]), `128`, `$: expected an integer from -128 to 127, got 128`},
		{as(wire.DecodeInt[int32]), `-2147483649`, `$: expected an integer from -2147483648 to 2147483647, got -2147483649`},
		{as(wire.DecodeInt[int64]), `-9223372036854775808`, `-9223372036854775808`},
		{as(wire.DecodeInt[uint64]), `1.8446744073709551615e19`, `18446744073709551615`},
		{as(wire.DecodeInt[uint64]), `18446744073709551616`,
			`$: expected an integer from 0 to 18446744073709551615, got 18446744073709551616`},
		{as(wire.DecodeInt[uint8]), `-0.0`, `0`},
		{as(wire.DecodeInt[int]), `0e999999999`, `0`},
		{as(wire.DecodeInt[int]), `1e-999999999`, `$: expected an integer, got 1e-999999999`},
		{as(wire.DecodeInt[int]), `" 12 "`, `12`},
		{as(wire.DecodeInt[int]), `"012"`, `$: expected an integer, got "012"`},
		{as(wire.DecodeFloat[float32]), `1e39`, `$: expected a number that fits a 32-bit float, got 1e39`},
		{checking(wire.DecodeFloat[float64], positive), `1e-999`, `$: expected more than 0, got 1e-999`},
		{checking(wire.DecodeFloat[float64], cents), `0.07`, `0.07`},
		{bigInt, `-1.5e3`, `-1500`},
		{bigInt, `1e9999`, `$: expected an integer with its digits written out, got 1e9999`},
		{as(wire.DecodeNumber[json.Number]), `1e999999999`, `$: expected a number of at most 10000 digits, got 1e999999999`},
		{as(wire.DecodeAny[any]), `[0.1,9007199254740995]`, `[0.1 9007199254740995]`},
		{as(wire.DecodeDuration), `90`, `$: expected a duration such as "1m30s", of under 292 years, got 90`},
		{as(wire.DecodeText[netip.Prefix]), `"x"`, `$: "x" is not valid: no '/'`},
		{as(listOf(wire.DecodeString[string])), `"[a]"`, `[[a]]`},
		{as(listOf(wire.DecodeString[string])), `"[\"a\",\"b\"]"`, `[a b]`},
		{as(listOf(listOf(wire.DecodeInt[int]))), `[[1],2]`, `$[1]: expected an array, got 2`},
		{unique, `[{"a":1,"b":[2]},{"b":[2.0],"\u0061":1}]`, `$: expected unique items, but items 0 and 1 are equal`},
		{unique, `[[1,2],[2,1],"1",1,{},[]]`, `[[1 2] [2 1] 1 1 map[] []]`},
		{decodeJob, `{"retries":null,"other":{"a":1}}`, `false 3`},
		{decodeJob, `{"dryRun":true}`, `$.dryRun: is not a known key; did you mean "dry_run"?`},
		{decodeJob, `{"dryRun":false,"dry_run":true}`, `true 3`},
		{decodeJob, `{"dryRun":null}`, `false 3`},
		{decodeJob, `{"x y":1,"x y":2}`, `$["x y"]: appears twice; send it once`},
		{decodeJob, `{"x":[{"a":1,"a":1}]}`, `$.x: the key "a" appears twice in one object`},
		{decodeJob, `{"x":[[[[[[[[]]]]]]]]}`, `$.x: JSON is nested too deeply`},
		{decodeJob, `{} {}`, `$: invalid JSON at byte 3: unexpected text after the value`},
		{decodePair, `[1]`, `[1 7]`},
		{decodePair, `[1,2,3]`, `$: expected at most 2 items, got 3`},
	}
	var d wire.Decoder
	for _, test := range tests {
		d.Reset([]byte(test.input), 8)
		got := test.decode(&d)
		if err := d.Err(); err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.input, got, test.want)
		}
	}
}

func TestAnErrorListsTenProblems(t *testing.T) {
	var d wire.Decoder
	d.Reset([]byte("["+strings.Repeat("true,", 1000)+"true]"), 8)
	var list []int
	wire.DecodeSlice(&d, &list, wire.DecodeInt)
	lines := strings.Split(d.Err().Error(), "\n")
	if len(lines) != 11 || lines[9] != "$[9]: expected an integer, got true" || lines[10] != "(and more)" {
		t.Errorf("got %q", lines)
	}
	if len(list) > 11 {
		t.Errorf("read %d elements after the last problem that could be listed", len(list)-11)
	}
}

func TestStringsOutliveTheInput(t *testing.T) {
	input := []byte(`["first","second"]`)
	var d wire.Decoder
	var kept, next []string
	d.Reset(input, 8)
	wire.DecodeSlice(&d, &kept, wire.DecodeString)
	copy(input, `["FIRST","SECOND"]`)
	d.Reset(input, 8)
	wire.DecodeSlice(&d, &next, wire.DecodeString)
	if got := strings.Join(append(kept, next...), " "); got != "first second FIRST SECOND" {
		t.Errorf("got %s", got)
	}
}

func encoded[T any](v T, encode func(*wire.Encoder, *T) wire.Value) string {
	var e wire.Encoder
	e.Reset(4, 64)
	if encode(&e, &v); e.Err() != nil {
		return strings.TrimPrefix(e.Err().Error(), "the tool's result breaks its own schema:\n")
	}
	return string(e.Bytes())
}

func TestEncoding(t *testing.T) {
	cycle := map[string]any{}
	cycle["a"], cycle["b"] = cycle, cycle
	type named byte
	for _, test := range [][2]string{
		{encoded[any]([]any{1, math.NaN()}, wire.EncodeAny), `$[1]: expected a finite number, got NaN`},
		{encoded[any](cycle, wire.EncodeAny), `$.a.a.a.a: is nested more than 4 deep, or holds itself`},
		{encoded[any](map[string]any{"\xfe": 1, "\xff": 2}, wire.EncodeAny),
			"$[\"\ufffd\"]: two keys of the map are both written this way"},
		{encoded[any](struct{ A string }{"<"}, wire.EncodeAny), `{"A":"<"}`},
		{encoded(strings.Repeat("a", 63), wire.EncodeString), `the result is larger than the reply limit of 64 bytes; ask for less`},
		{encoded(json.RawMessage("{\n\"a\": 1}"), wire.EncodeRaw), `{"a":1}`},
		{encoded(json.RawMessage(`{"a"`), wire.EncodeRaw), `$: invalid JSON at byte 4: the text ends too soon`},
		{encoded(json.Number("1,2"), wire.EncodeNumber), `$: expected a number, got "1,2"`},
		{encoded([]named{'a'}, wire.EncodeBytes), `"YQ=="`},
		{encoded(90*time.Second, wire.EncodeDuration), `"1m30s"`},
	} {
		if got, want := test[0], test[1]; got != want {
			t.Errorf(" got %s\nwant %s", got, want)
		}
	}
}

func TestFloatsAreWrittenAsEncodingJSONWritesThem(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		wide, narrow := rapid.Float64().Draw(t, "wide"), rapid.Float32().Draw(t, "narrow")
		want, err := json.Marshal([]any{wide, narrow})
		if got := "[" + encoded(wide, wire.EncodeFloat) + "," + encoded(narrow, wire.EncodeFloat) + "]"; err != nil ||
			got != string(want) {
			t.Fatalf("got %s, want %s (%v)", got, want, err)
		}
	})
}
