package jsonscan

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// oracleDepth is the nesting that jsontext allows.
const oracleDepth = 10000

func seeds() []string {
	var wide strings.Builder
	for i := range 40 {
		fmt.Fprintf(&wide, `"k%d":%d,`, i, i)
	}
	return []string{
		``, ` `, `null`, `nul`, `nullx`, `true`, ` false `, `0`, `-0`, `-`, `01`, `1.`, `.5`, `1e`, `1e+`, `1E-5`, `1.5e+10`, `+1`,
		`20500000000000000007`, `""`, `"`, `"\`, `"\x"`, `"\u12"`, `"\u00e9\u00E9"`, `"\ud83d\ude00"`, `"\ud83d"`, `"\ude00\ud83d"`,
		"\"\xff\"", "\"\xed\xa0\x80\"", "\"\ufffd\"", "\"a\nb\"", "\"\x7f\"", `"a long plain string, then \"quotes\" and \\ and 日本語"`,
		`[]`, `[,]`, `[1,]`, `[1 2]`, `[[],{}]`, `[1}`, `{]`, `{}`, `{,}`, `{"a"}`,
		`{"a":}`, `{"a":1,}`, `{a:1}`, "{\"a\"\t:\r\n[ 1 , \"x y\" ]}",
		`{"a":1,"a":2}`, `{"a":1,"\u0061":2}`, `{"a":{"a":1},"b":{"a":1}}`, `[{"b":{"a":1,"a":1}}]`, "\ufeff{}", "1\x00", "[\x00]",
		`{"plain key":"plain text","b":true,"c":false,"d":null,"e":-1.5e3,"f":{"g":"\n"},"h":[],"i":"é","end":0}`,
		`{"a":truth,"padding":0}`, `{"a":01,"padding":0}`, `{"a":1"padding":0}`, `{"a":"b",,"padding":0}`, `{"a":"never closed`,
		"{" + wide.String() + `"z":0}`, "{" + wide.String() + `"k3":0}`, "{" + wide.String() + `"k39":0}`,
	}
}

func FuzzAgreesWithJSONText(f *testing.F) {
	for _, seed := range seeds() {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err, want := Check(data, oracleDepth), jsontext.Value(data).IsValid(); (err == nil) != want {
			t.Fatalf("Check(%q) = %v, but jsontext says valid = %v", data, err, want)
		}
		var s Scanner
		s.Reset(data, oracleDepth)
		raw := s.Raw()
		valid := jsontext.Value(data).IsValid(jsontext.AllowDuplicateNames(true))
		if err := s.End(); (err == nil) != valid {
			t.Fatalf("Raw(%q) = %v, but jsontext says valid = %v", data, err, valid)
		}
		want, _ := jsontext.AppendQuote(nil, data)
		equal(t, "AppendString", AppendString(nil, data), want)
		equal(t, "AppendString of a string", AppendString(nil, string(data)), want)
		room, plain := make([]byte, len(data)+len(`""`)), len(want) == len(data)+len(`""`) && isASCII(data)
		if PutPlain(room, 0, string(data)) != plain || plain && !bytes.Equal(room, want) {
			t.Fatalf("PutPlain(%q) wrote %q; plain = %v", data, room, plain)
		}
		if valid {
			checkValidJSON(t, raw)
		}
	})
}

func isASCII(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return c >= 0x80 })
}

func checkValidJSON(t *testing.T, raw []byte) {
	compact := jsontext.Value(bytes.Clone(raw))
	if err := compact.Compact(); err != nil {
		t.Fatal(err)
	}
	equal(t, "AppendCompact", AppendCompact(nil, raw), compact)
	equal(t, "AppendJSONString", AppendJSONString([]byte("x"), compact), AppendString([]byte("x"), []byte(compact)))
	if KindOf(raw) == String {
		want, _ := jsontext.AppendUnquote(nil, raw)
		var s Scanner
		s.Reset(raw, 0)
		equal(t, "Text", s.Text(), want)
		equal(t, "Unquote", Unquote(raw), want)
	}
}

func equal(t *testing.T, what string, got, want []byte) {
	t.Helper()
	if !bytes.Equal(got, want) {
		t.Fatalf("%s gave %q, want %q", what, got, want)
	}
}

func TestDepthLimit(t *testing.T) {
	nested := func(n int) []byte { return []byte(strings.Repeat("[", n) + strings.Repeat("]", n)) }
	if err := Check(nested(4), 4); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if err := Check(nested(5), 4); !errors.Is(err, ErrDepth) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestWalkingAllocatesNothing(t *testing.T) {
	data := []byte(`{"a\n":"x\ty","b":[1,{"c":null}]}`)
	var s Scanner
	allocations := testing.AllocsPerRun(10, func() {
		s.Reset(data, 8)
		s.Object()
		for _, ok := s.Key(); ok; _, ok = s.Key() {
			s.Unique()
		}
		if err := s.End(); err != nil {
			t.Fatal(err)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
