package pattern_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
)

var translations = []struct{ ecma, matching, other string }{
	{`^[a-z][\w-]{0,3}$`, "a_b-", "a_b-c"},
	{`^a$`, "a", "a\n"},
	{`^.$`, "😀", "\r"},
	{`^.$`, "\u0085", "\u2028"},
	{`^\s+$`, "\v\u00a0\ufeff", "\u0085"},
	{`^[\S]$`, "\u200b", "\u3000"},
	{`^[^\S\n]$`, "\u00a0", "\n"},
	{`^\u00e9\u{1F600}\uD83D\uDE00\x41\cJ\0$`, "é😀😀A\n\x00", "é"},
	{`^(?:\uD800|a)$`, "a", "\ufffd"},
	{`^(?<year>\d{04})\/$`, "2024/", "2{04}/"},
	{`^[^]$`, "\n", ""},
	{`[]|a`, "a", "]"},
	{`^[[\b^-]+$`, "[\b^-", "b"},
	{`^\p{Letter}\p{gc=Nd}\P{Lu}\p{Script=Greek}$`, "é٣aλ", "é٣Aλ"},
	{`^\p{sc=Old_Italic}\P{sc=Old_Italic}$`, "𐌀a", "𐌀𐌀"},
	{`\bcat\b`, "a cat", "cats"},
}

func TestToGo(t *testing.T) {
	for _, c := range translations {
		translated, err := pattern.ToGo(c.ecma)
		if err != nil {
			t.Errorf("ToGo(%#q): %v", c.ecma, err)
			continue
		}
		if re := regexp.MustCompile(translated); !re.MatchString(c.matching) || re.MatchString(c.other) {
			t.Errorf("%#q became %#q, which should match %q and not %q", c.ecma, translated, c.matching, c.other)
		}
	}
}

func TestPlainPatternsStayReadable(t *testing.T) {
	const plain = `^(?:[a-z0-9]+\.)*\d{2,4}?|(x)$`
	if got, err := pattern.ToGo(plain); got != plain {
		t.Errorf("got %#q, %v", got, err)
	}
}

var refusals = map[string]string{
	`(?i)a`:          "[Aa]",
	`(?s:.)`:         "flags such as (?s)",
	`\Aa`:            "write ^",
	`a\z`:            "write $",
	`[[:alpha:]]`:    "write A-Za-z",
	`[[:^digit:]]`:   "[^0-9]",
	`\pL`:            `\p{L}`,
	`\p{Greek}`:      `\p{Script=Greek}`,
	`\p{letter}`:     "not a property",
	`\p{Emoji}`:      "not a property",
	`\Q.\E`:          "escape each character",
	`(?P<a>b)`:       "write (?<name>",
	`(?<a>b)(?<a>c)`: "two groups are named a",
	`(?<1>b)`:        "identifier",
	`a\-b`:           "drop the backslash",
	`[\_]`:           "drop the backslash",
	`\x{41}`:         `\u{…}`,
	`\u{110000}`:     "code point",
	`\012`:           "octal",
	`a(?!b)`:         "Validate method",
	`(?<=a)b`:        "Validate method",
	`(a)\1`:          "backreference",
	`(?<a>b)\k<a>`:   "backreference",
	`a{,2}`:          `write \{`,
	`a}`:             `write \}`,
	`a{2,1}`:         "out of order",
	`a{1,1001}`:      "maxLength",
	`(a{100}){100}`:  "multiply",
	`a**`:            "nothing to repeat",
	`^*`:             "nothing to repeat",
	`[\w-a]`:         `write \-`,
	`[b-a]`:          "out of order",
	`[a`:             "never closed",
	`(a`:             "never closed",
	`a)`:             "closes nothing",
	`a\`:             "ends with a backslash",
	"\xff":           "UTF-8",
}

func TestRefusals(t *testing.T) {
	for ecma, want := range refusals {
		if _, err := pattern.ToGo(ecma); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ToGo(%#q) = %v, want an error with %q", ecma, err, want)
		}
	}
}

// FuzzToGo shows that every translation compiles. test/ecma compares their meaning with Node's.
func FuzzToGo(f *testing.F) {
	for _, c := range translations {
		f.Add(c.ecma)
	}
	for ecma := range refusals {
		f.Add(ecma)
	}
	f.Fuzz(func(t *testing.T, ecma string) {
		translated, err := pattern.ToGo(ecma)
		if err != nil {
			return
		}
		if _, err := regexp.Compile(translated); err != nil {
			t.Errorf("%#q became %#q: %v", ecma, translated, err)
		}
	})
}
