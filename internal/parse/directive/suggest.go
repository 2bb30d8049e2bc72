package directive

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
)

// nearDirective captures the start of a comment, the prefix as it was typed, the
// separator, the name, and the first word after it. The start may have a space that
// gofmt added, as it does to any comment that it does not see as a directive.
var nearDirective = regexp.MustCompile(`^(//+[ \t]*[@+]?|/\*+\s*(?://)?)(?i:(mcpgen|mcp|mpc|cmp))` +
	`([ \t]*:+[ \t]*|[-_.;/ ])([\pL_-]+)[ \t]*(\w*)`)

// Mentioned is a quick test of Go source. If it is false, the source has no
// directive, not even a misspelt one.
func Mentioned(source []byte) bool {
	for {
		i := bytes.IndexByte(source, '/')
		if i < 0 {
			return false
		}
		source = source[i:]
		if bytes.HasPrefix(source, []byte(Prefix)) || startsLikeDirective(source) {
			return true
		}
		source = source[1:]
		source = source[len(source)-len(bytes.TrimLeft(source, "/")):]
	}
}

func startsLikeDirective(source []byte) bool {
	if !bytes.HasPrefix(source, []byte("//")) && !bytes.HasPrefix(source, []byte("/*")) {
		return false
	}
	word := bytes.TrimLeft(source, "/*@+ \t\r\n\f")
	word = bytes.ToLower(word[:min(len(word), len("mcp"))])
	return string(word) == "mcp" || string(word) == "mpc" || string(word) == "cmp"
}

func reportNearMiss(comment string, pos diag.Position, diags *diag.List) {
	meant, typed := intended(comment)
	switch {
	case typed == Prefix+meant:
		diags.Errorf(pos, "a space must follow the directive's name; write %s key=value", typed)
	case meant != "":
		diags.Errorf(pos, "%q is not a directive; write %s%s", typed, Prefix, meant)
	case strings.HasPrefix(comment, Prefix):
		typed = firstWord(comment)
		diags.Errorf(pos, "%q is not a directive; the directives are %s", typed, strings.Join(Names(), ", "))
	default:
		reportBuried(comment, pos, diags)
	}
}

// intended returns the directive that a comment was meant to be, if any, and
// the words that were typed for it. The less a comment looks like a directive,
// the better its name and keys must match, so that ordinary comments about MCP are not reported.
func intended(comment string) (meant, typed string) {
	m := nearDirective.FindStringSubmatchIndex(comment)
	if m == nil {
		return "", ""
	}
	group := func(n int) string { return comment[m[2*n]:m[2*n+1]] }
	lead, prefix, separator, name, next := group(1), group(2), group(3), group(4), group(5)
	meant = diag.Closest(name, Names())
	if meant == "" {
		return "", ""
	}
	exact := strings.EqualFold(name, meant)
	rest := strings.TrimSpace(strings.TrimSuffix(comment[m[9]:], "*/"))
	keyed := rest == "" || next == "items" || findSpec(meant).findKey(next) != nil
	var likely bool
	switch {
	case strings.HasPrefix(comment, Prefix):
		likely = true
	case separator == ":":
		likely = keyed || exact && strings.EqualFold(prefix, "mcp")
	case strings.Contains(separator, ":"):
		likely = keyed && name == meant && (lead == "//" || prefix == "mcp")
	default:
		likely = keyed && name == meant && prefix == "mcp" && (lead == "//" || separator != " ")
	}
	if !likely {
		return "", ""
	}
	return meant, comment[:m[9]]
}

// synonyms are keys that people bring from MCP's own field names and from other tools.
var synonyms = map[string]string{
	"min": "minimum", "max": "maximum", "minlen": "minLength", "maxlen": "maxLength",
	"regex": "pattern", "regexp": "pattern", "oneof": "enum", "unique": "uniqueItems",
	"mimetype": "mime", "uritemplate": "uri", "path": "file", "tag": "discriminator",
}

func (s *spec) closestKey(word string) string {
	word = strings.TrimSuffix(strings.ToLower(word), "hint")
	if synonym := synonyms[word]; s.findKey(synonym) != nil {
		return synonym
	}
	return diag.Closest(word, s.keyNames())
}

// advise says what to write in place of an unknown key.
func (s *spec) advise(word string) string {
	if word == "description" || word == "desc" {
		return "write the description as a comment"
	}
	if strings.Contains(word, ",") {
		return "put spaces between keys, not commas"
	}
	if closest := s.closestKey(word); closest != "" {
		return diag.DidYouMean(closest)
	}
	for _, other := range table {
		if other.on&s.on != 0 && other.findKey(word) != nil {
			return "it belongs to " + Prefix + other.name
		}
	}
	if len(s.keys) == 0 {
		return "it takes none"
	}
	return "its keys are " + strings.Join(s.keyNames(), ", ")
}
