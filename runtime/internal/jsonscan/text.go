package jsonscan

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
)

// Text reads a string and returns its content.
func (s *Scanner) Text() []byte {
	if s.peek() != '"' {
		s.fail("expected a string")
		return nil
	}
	start := s.pos + 1
	escaped := s.skipString()
	if s.err != nil {
		return nil
	}
	text := s.data[start : s.pos-1 : s.pos-1]
	if !escaped {
		return text
	}
	if cap(s.unescaped)-len(s.unescaped) < len(text) {
		// Growing the buffer would copy the earlier texts, whose callers keep the old one alive too.
		s.unescaped = make([]byte, 0, max(len(text), min(2*cap(s.unescaped), keptBytes)))
	}
	start = len(s.unescaped)
	s.unescaped = appendUnescaped(s.unescaped, text)
	return s.unescaped[start:len(s.unescaped):len(s.unescaped)]
}

// Unquote returns the content of a string that has been scanned before.
func Unquote(raw []byte) []byte {
	text := raw[1 : len(raw)-1]
	if bytes.IndexByte(text, '\\') < 0 {
		return text
	}
	return appendUnescaped(make([]byte, 0, len(text)), text)
}

// skipString reads the string at pos, and reports whether it has escapes.
func (s *Scanner) skipString() (escaped bool) {
	data, i := s.data, s.pos+1
	for {
		i += plainLength(data[i:])
		var size int
		var cause string
		switch {
		case i == len(data):
		case data[i] == '"':
			s.pos = i + 1
			return escaped
		case data[i] == '\\':
			escaped, cause = true, "invalid escape, or half of a surrogate pair"
			_, size = readEscape(data[i:])
		case data[i] < ' ':
			cause = "a control character in a string must be escaped"
		default:
			cause = "invalid UTF-8"
			if _, size = utf8.DecodeRune(data[i:]); size == 1 {
				size = 0
			}
		}
		if size == 0 {
			s.pos = i
			s.fail(cause)
			return false
		}
		i += size
	}
}

var shortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// readEscape reads the escape that text starts with. Its size is 0 if it is invalid.
func readEscape(text []byte) (r rune, size int) {
	if len(text) >= 2 && shortEscapes[text[1]] != 0 {
		return rune(shortEscapes[text[1]]), 2
	}
	r, ok := readHexEscape(text)
	if !ok {
		return 0, 0
	}
	if !utf16.IsSurrogate(r) {
		return r, 6
	}
	low, ok := readHexEscape(text[6:])
	r = utf16.DecodeRune(r, low)
	if !ok || r == utf8.RuneError {
		return 0, 0
	}
	return r, 12
}

func readHexEscape(text []byte) (r rune, ok bool) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	for _, c := range text[2:6] {
		switch {
		case c-'0' <= 9:
			r = r<<4 | rune(c-'0')
		case (c|0x20)-'a' <= 5:
			r = r<<4 | rune((c|0x20)-'a'+10)
		default:
			return 0, false
		}
	}
	return r, true
}

func appendUnescaped(out, text []byte) []byte {
	for {
		i := bytes.IndexByte(text, '\\')
		if i < 0 {
			return append(out, text...)
		}
		r, size := readEscape(text[i:])
		out = utf8.AppendRune(append(out, text[:i]...), r)
		text = text[i+size:]
	}
}
