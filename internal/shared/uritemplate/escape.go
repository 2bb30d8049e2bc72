package uritemplate

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const escapeLength = len("%20")

// normalize rewrites a URI so that equivalent URIs are equal. It decodes the escapes
// of unreserved and non-ASCII characters, and writes the others in upper case. It
// fails on a malformed escape and on invalid UTF-8.
func normalize(text string) (string, bool) {
	return unescape(text, func(c byte) bool {
		return c >= utf8.RuneSelf || isAlnum(rune(c)) || strings.IndexByte("-._~", c) >= 0
	})
}

// decode decodes every escape of normalized text.
func decode(text string) string {
	text, _ = unescape(text, func(byte) bool { return true })
	return text
}

func unescape(text string, wanted func(byte) bool) (string, bool) {
	if !strings.Contains(text, "%") {
		return text, utf8.ValidString(text)
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		if text[i] != '%' {
			out = append(out, text[i])
			i++
			continue
		}
		if i+escapeLength > len(text) {
			return "", false
		}
		c, err := strconv.ParseUint(text[i+1:i+escapeLength], 16, 8)
		switch {
		case err != nil:
			return "", false
		case wanted(byte(c)):
			out = append(out, byte(c))
		default:
			out = appendEscape(out, byte(c))
		}
		i += escapeLength
	}
	return string(out), utf8.Valid(out)
}

func appendEscape(out []byte, c byte) []byte {
	const hex = "0123456789ABCDEF"
	return append(out, '%', hex[c>>4], hex[c&0xf])
}

// insideEscape reports whether cutting normalized text at i would split an escape.
func insideEscape(text string, i int) bool {
	return i >= 1 && text[i-1] == '%' || i >= 2 && text[i-2] == '%'
}

func isAlnum(r rune) bool {
	return '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}
