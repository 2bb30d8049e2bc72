package uritemplate_test

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/shared/uritemplate"
)

type values = map[string]string

var matches = []struct {
	template, uri string
	want          values // nil: no match
}{
	{"kv://all", "kv://all", values{}},
	{"kv://all", "kv://all/", nil},
	{"kv://{key}", "kv://a%20b%2fc", values{"key": "a b/c"}},
	{"kv://{key}", "kv://%2541", values{"key": "%41"}},
	{"kv://{key}", "kv://a:b@c,d", values{"key": "a:b@c,d"}},
	{"kv://{key}", "kv://", nil},
	{"kv://{key}", "kv://a/b", nil},
	{"kv://{key}", "kv://a?b", nil},
	{"kv://{key}", "kv://100%", nil},
	{"kv://{key}", "kv://%FF", nil},
	{"kv://{a,b}", "kv://1,2%2C3", values{"a": "1", "b": "2,3"}},
	{"kv://{a,b}", "kv://1,2,3", nil},
	{"kv://{a}-{b}", "kv://x-y-z", values{"a": "x-y", "b": "z"}},
	{"kv://{a}2{b}", "kv://x2y%20z", values{"a": "x", "b": "y z"}},
	{"kv://é/{a}", "kv://%c3%a9/é", values{"a": "é"}},
	{"file:///{+path}", "file:///a/b%20c?d", values{"path": "a/b c?d"}},
	{"file:///{+path}.md", "file:///a.md/b.md", values{"path": "a.md/b"}},
	{"file:///{+dir}{/name}{.ext}", "file:///a/b/c.tar.gz", values{"dir": "a/b", "name": "c.tar", "ext": "gz"}},
	{"map://m{/x,y}", "map://m/1/2", values{"x": "1", "y": "2"}},
	{"map://m{;x,y}", "map://m;x=1;y=2", values{"x": "1", "y": "2"}},
	{"map://m{;x}", "map://m;x=1;y=2", nil},
	{"doc://{id}{#part}", "doc://7#a/b", values{"id": "7", "part": "a/b"}},
	{"log://{+path}{?from,to}", "log://a/b", values{"path": "a/b"}},
	{"log://{+path}{?from,to}", "log://a/b?to=a+b%26&from=", values{"path": "a/b", "from": "", "to": "a+b&"}},
	{"log://x{?from}{&to}", "log://x?to=2", values{"to": "2"}},
	{"log://x{?from}", "log://x?form=1", nil},
	{"log://x{?from}", "log://x?from=1&from=2", nil},
	{"log://x{?from}", "log://x?from=1#top", nil},
	{"log://{id}{?from}", "log://x?id=1", nil},
	{"log://x{?from}{#part}", "log://x?from=1#a?b", values{"from": "1", "part": "a?b"}},
	{"find://a&b?v=1&q={q}{&page}", "find://a&b?v=1&q=go&page=2", values{"q": "go", "page": "2"}},
	{"find://x?q={q}{&page}", "find://x?q=go", values{"q": "go"}},
	{"find://x?q={q}", "find://x?q=go&page=2", nil},
}

func parse(t *testing.T, template string) *uritemplate.Template {
	t.Helper()
	parsed, err := uritemplate.Parse(template)
	if err != nil {
		t.Fatalf("Parse(%q): %v", template, err)
	}
	return parsed
}

func TestMatch(t *testing.T) {
	for _, c := range matches {
		got, ok := parse(t, c.template).Match(c.uri)
		if ok != (c.want != nil) || !maps.Equal(got, c.want) {
			t.Errorf("%s against %s = %q, %t; want %q", c.uri, c.template, got, ok, c.want)
		}
	}
}

func TestVariables(t *testing.T) {
	template := parse(t, "x://{b}/{+a}{?d,c}")
	if got := template.Variables(); !slices.Equal(got, []string{"b", "a", "d", "c"}) {
		t.Errorf("Variables() = %q", got)
	}
	if template.Optional("a") || !template.Optional("c") {
		t.Error("only the query variables should be optional")
	}
}

func TestParseErrors(t *testing.T) {
	for template, want := range map[string]string{
		"x://{a":        "never closed",
		"x://{a{b}":     "never closed",
		"x://a}":        "write %7D",
		"x://a b":       "write %20",
		"x://100%":      "write %25",
		"x://\xff":      "not valid UTF-8",
		"x://{}":        `{}: "" is not a variable's name`,
		"x://{a-b}":     `"a-b" is not a variable's name`,
		"x://{=a}":      `"=a" is not a variable's name`,
		"x://{/path*}":  "write {+path}",
		"x://{a:3}":     "prefix length",
		"x://{a}/{a}":   "used twice",
		"x://{a}{+b}":   "where a ends and b begins",
		"x://{?a}/b":    "can follow the query variables",
		"x://{?a}{b}":   "can follow the query variables",
		"x://?v=1{?a}":  "continue it with {&a}",
		"x://{&a}":      "begin it with {?a}",
		"x://{#f}{?a}":  "after the fragment",
		"x://{?a}#{&b}": "after the fragment",
	} {
		if _, err := uritemplate.Parse(template); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want an error with %q", template, err, want)
		}
	}
}

// A matcher that backtracks would try some 10^20 ways to split this URI.
func TestMatchDoesNotBacktrack(t *testing.T) {
	template := parse(t, "x://{+a}/{+b}/{+c}/{+d}/{+e}/end")
	if _, ok := template.Match("x://" + strings.Repeat("a/", 200_000)); ok {
		t.Error("it matched")
	}
}

func FuzzMatch(f *testing.F) {
	for _, c := range matches {
		f.Add(c.template, c.uri)
	}
	f.Fuzz(func(t *testing.T, template, uri string) {
		parsed, err := uritemplate.Parse(template)
		if err != nil {
			return
		}
		got, ok := parsed.Match(uri)
		for _, name := range parsed.Variables() {
			if ok && (got[name] == "" && !parsed.Optional(name) || !utf8.ValidString(got[name])) {
				t.Errorf("%s = %q", name, got[name])
			}
		}
	})
}

// FuzzExpansion reads values back from their expansions.
func FuzzExpansion(f *testing.F) {
	f.Add("a b/c", "?&=#,;%41")
	f.Add("..", "+\x00é")
	expansions := map[string]string{
		"x://{a}/{b}": "x://A/B", "x://{a,b}": "x://A,B", "x:/{/a,b}": "x://A/B", "x://h{;a,b}": "x://h;a=A;b=B",
		"x://h{?b,a}": "x://h?b=B&a=A", "x://h?v={a}{&b}": "x://h?v=A&b=B", "x://h{.a}{?b}": "x://h.A?b=B",
	}
	escape := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	f.Fuzz(func(t *testing.T, a, b string) {
		if a == "" || b == "" || !utf8.ValidString(a) || !utf8.ValidString(b) {
			return
		}
		for template, expansion := range expansions {
			uri := strings.NewReplacer("A", escape(a), "B", escape(b)).Replace(expansion)
			if got, _ := parse(t, template).Match(uri); !maps.Equal(got, values{"a": a, "b": b}) {
				t.Errorf("%s against %s = %q, want %q and %q", uri, template, got, a, b)
			}
		}
	})
}
