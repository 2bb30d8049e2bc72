package safeurl

import (
	"net/url"
	"path"
	"strings"
	"testing"
)

func TestSegment(t *testing.T) {
	for value, want := range map[string]string{
		"a b": "a%20b", "100%": "100%25", "é": "%C3%A9", "a;b": "a%3Bb", "v1.2": "v1.2", "{x}": "%7Bx%7D",
		"": "", ".": "", "..": "", "a/b": "", "a?x=1": "", "a#b": "", `a\b`: "", "a\nb": "", "%2e%2E": "", "a%2Fb": "",
	} {
		if got, err := Segment(value, false); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", value, got, err, want)
		}
	}
	for value, want := range map[string]string{"a/b c": "a/b%20c", "/a": "", "a/": "", "a//b": "", "a/../b": ""} {
		if got, _ := Segment(value, true); got != want {
			t.Errorf("%q with slashes: got %q, want %q", value, got, want)
		}
	}
}

var joinCases = map[string]string{
	"items":                      "/v1/items?v=2",
	"/items/?a=b c":              "/v1/items/?v=2&a=b%20c",
	"/r(a='A2:D7')?$select=x":    "/v1/r(a='A2:D7')?v=2&$select=x",
	"/a%2Fb/50%":                 "/v1/a%2Fb/50%25?v=2",
	"/a...b":                     "/v1/a...b?v=2",
	"@other.invalid":             "/v1/@other.invalid?v=2",
	"/../admin":                  "",
	"/a/%2e%2e/%2e%2e/admin":     "",
	"/%252e%252e/admin":          "",
	"/..;/admin":                 "",
	`/..\admin`:                  "",
	"//other.invalid/":           "",
	"https://other.invalid/path": "",
	"/a#b":                       "",
}

func TestJoin(t *testing.T) {
	base, _ := ParseBase("https://api.invalid/v1/?v=2")
	for target, want := range joinCases {
		got := ""
		if joined, err := Join(base, target); err == nil {
			got = strings.TrimPrefix(joined.String(), "https://api.invalid")
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", target, got, want)
		}
	}
}

func FuzzJoinStaysUnderTheBase(f *testing.F) {
	for target := range joinCases {
		f.Add(target)
	}
	base, _ := ParseBase("https://api.invalid/v1")
	f.Fuzz(func(t *testing.T, target string) {
		joined, err := Join(base, target)
		if err != nil {
			return
		}
		sent, err := url.Parse(joined.String())
		if err != nil || !SameOrigin(sent, base) || !strings.HasPrefix(path.Clean(sent.Path)+"/", "/v1/") {
			t.Fatalf("%q gave %s: %v", target, joined, err)
		}
	})
}
