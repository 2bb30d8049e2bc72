package sqlscan

import (
	"strings"

	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

type tokenKind uint8

const (
	tokenOther tokenKind = iota // punctuation, a cast or a string
	tokenWord
	tokenName // a quoted identifier
	tokenPlaceholder
	tokenComment
)

type token struct {
	kind       tokenKind
	start, end int
	text       string
}

// is reports whether the token is that keyword or punctuation.
func (t token) is(text string) bool { return strings.EqualFold(t.text, text) }

// lex splits sql into tokens, leaving out space and comments.
func lex(dialect spec.Dialect, sql string) ([]token, *Error) {
	var tokens []token
	for at := 0; at < len(sql); {
		if sql[at] <= ' ' {
			at++
			continue
		}
		kind, size := next(dialect, sql[at:])
		if size < 0 {
			return nil, &Error{at, "this quote or comment is never closed"}
		}
		// The colon of a slice, such as a[low:high], follows its bound directly.
		if kind == tokenPlaceholder && dialect == spec.Postgres && inSlice(tokens, at) {
			kind, size = tokenOther, 1
		}
		if kind != tokenComment {
			tokens = append(tokens, token{kind, at, at + size, sql[at : at+size]})
		}
		at += size
	}
	return tokens, nil
}

func inSlice(before []token, at int) bool {
	n := len(before)
	return n >= 2 && before[n-1].end == at && before[n-1].kind != tokenOther && before[n-2].is("[")
}

// next returns the kind and size of the token that s starts with. The size is -1 if it is never closed.
func next(dialect spec.Dialect, s string) (kind tokenKind, size int) {
	if size := comment(dialect, s); size != 0 {
		return tokenComment, size
	}
	mysql, postgres := dialect == spec.MySQL, dialect == spec.Postgres
	switch c := s[0]; {
	case c == '\'':
		return tokenOther, quoted(s, mysql)
	case c == '"', c == '`' && !postgres:
		return tokenName, quoted(s, mysql && c == '"')
	case c == '[' && dialect == spec.SQLite:
		return tokenName, through(s, 1, "]")
	case postgres && (strings.HasPrefix(s, "E'") || strings.HasPrefix(s, "e'")):
		if size := quoted(s[1:], true); size > 0 {
			return tokenOther, size + 1
		}
		return tokenOther, -1
	case postgres && dollarTag(s) != "":
		return tokenOther, through(s, len(dollarTag(s)), dollarTag(s))
	case strings.HasPrefix(s, "::"):
		return tokenOther, 2
	case c == ':' && len(s) > 1 && isLetter(s[1]):
		return tokenPlaceholder, 1 + span(s[1:], func(c byte) bool { return isLetter(c) || isDigit(c) })
	case isWordByte(c):
		return tokenWord, span(s, isWordByte)
	}
	return tokenOther, 1
}

// comment returns the size of the comment that s starts with, or 0 if there is none.
func comment(dialect spec.Dialect, s string) int {
	mysql := dialect == spec.MySQL
	switch {
	case strings.HasPrefix(s, "--") && (!mysql || len(s) == 2 || s[2] <= ' '), mysql && s[0] == '#':
		return span(s, func(c byte) bool { return c != '\n' })
	case !strings.HasPrefix(s, "/*"):
		return 0
	case dialect != spec.Postgres:
		return through(s, 2, "*/")
	}
	for at, depth := 2, 1; at+1 < len(s); at++ {
		switch s[at : at+2] {
		case "/*":
			depth++
			at++
		case "*/":
			if depth--; depth == 0 {
				return at + 2
			}
			at++
		}
	}
	return -1
}

func quoted(s string, backslashes bool) int {
	for at := 1; at < len(s); at++ {
		switch {
		case backslashes && s[at] == '\\', s[at] == s[0] && at+1 < len(s) && s[at+1] == s[0]:
			at++
		case s[at] == s[0]:
			return at + 1
		}
	}
	return -1
}

// dollarTag returns the $$ or $tag$ that s starts with.
func dollarTag(s string) string {
	if s[0] != '$' || len(s) < 2 || isDigit(s[1]) {
		return ""
	}
	end := 1 + span(s[1:], func(c byte) bool { return c != '$' && isWordByte(c) })
	if end == len(s) || s[end] != '$' {
		return ""
	}
	return s[:end+1]
}

// through returns the size of s up to the end of closing, which it looks for starting at from, or -1.
func through(s string, from int, closing string) int {
	at := strings.Index(s[from:], closing)
	if at < 0 {
		return -1
	}
	return from + at + len(closing)
}

func span(s string, accept func(byte) bool) int {
	n := 0
	for n < len(s) && accept(s[n]) {
		n++
	}
	return n
}

func isLetter(c byte) bool   { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '$' || c >= 0x80 }
