package jsontree

import (
	"errors"
	"testing"
)

func TestKeepsOrderAndNumbers(t *testing.T) {
	const compact = `{"z":[1.50,20500000000000000007,{}],"a":{"<":null}}`
	v := MustParse(" " + compact + "\r\n")
	if got := v.Clone().String(); got != compact {
		t.Errorf("got %s", got)
	}
	want := "{\n  \"z\": [\n    1.50,\n    20500000000000000007,\n    {}\n  ],\n  \"a\": {\n    \"<\": null\n  }\n}\n"
	if got := string(v.Indented()); got != want {
		t.Errorf("got %s", got)
	}
}

func TestErrorsHaveLineAndColumn(t *testing.T) {
	for text, want := range map[string][2]int{
		"":                      {1, 1},
		"{\n\"é\": x}":          {2, 6},
		"{\"a\":1,\n \"a\":2}":  {2, 2},
		"[1] 2":                 {1, 5},
		"[\n\n":                 {3, 1},
		"[\"valid\", \"\xff\"]": {1, 12},
	} {
		_, err := Parse([]byte(text))
		if syntax, ok := errors.AsType[*SyntaxError](err); !ok || [2]int{syntax.Line, syntax.Column} != want {
			t.Errorf("%q: got %v, want an error at %v", text, err, want)
		}
	}
}

func TestEqualComparesMeaning(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{`{"a":1,"b":[100]}`, `{"b":[1e2],"a":1.0}`, true},
		{`{"a":1}`, `{"a":1,"b":null}`, false},
		{`[1,2]`, `[2,1]`, false},
		{`"1"`, `1`, false},
		{`9007199254740993`, `9007199254740992`, false},
		{`1e999999999`, `2e999999999`, false},
	} {
		if got := MustParse(test.a).Equal(MustParse(test.b)); got != test.want {
			t.Errorf("%s equals %s: got %v", test.a, test.b, got)
		}
	}
}
