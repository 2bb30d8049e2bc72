package jsonscan

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

var escapeLetters = [utf8.RuneSelf]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// AppendString appends text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString[T string | []byte](out []byte, text T) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	start, i := 0, 0
	for {
		i += plainLength(text[i:])
		if i == len(text) {
			return append(append(out, text[start:]...), '"')
		}
		c := text[i]
		if c >= utf8.RuneSelf {
			if _, size := utf8.DecodeRuneInString(string(text[i:min(i+utf8.UTFMax, len(text))])); size > 1 {
				i += size
				continue
			}
		}
		out = append(out, text[start:i]...)
		switch {
		case c >= utf8.RuneSelf:
			out = append(out, string(utf8.RuneError)...)
		case escapeLetters[c] != 0:
			out = append(out, '\\', escapeLetters[c])
		default:
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
		}
		i++
		start = i
	}
}

// AppendJSONString is a faster AppendString for text that is itself valid,
// compact JSON, in which only quotes and backslashes need an escape.
func AppendJSONString(out, compact []byte) []byte {
	size := len(compact) + bytes.Count(compact, []byte{'"'}) + bytes.Count(compact, []byte{'\\'}) + 2
	out = slices.Grow(out, size)
	quoted := out[len(out) : len(out)+size]
	quoted[0] = '"'
	n := 1
	for _, c := range compact {
		// Always write a backslash, and overwrite it if it is not needed. That avoids an unpredictable branch.
		quoted[n] = '\\'
		n += int(needsBackslash[c])
		quoted[n] = c
		n++
	}
	quoted[n] = '"'
	return out[:len(out)+size]
}

var needsBackslash = [256]uint8{'"': 1, '\\': 1}

// AppendCompact appends valid JSON without the space between its tokens.
func AppendCompact[T string | []byte](out []byte, valid T) []byte {
	start := 0
	for i := 0; i < len(valid); i++ {
		switch valid[i] {
		case ' ', '\t', '\r', '\n':
			out = append(out, valid[start:i]...)
			start = i + 1
		case '"':
			for i++; i < len(valid); i++ {
				i += plainLength(valid[i:])
				if i == len(valid) || valid[i] == '"' {
					break
				}
				if valid[i] == '\\' {
					i++
				}
			}
		}
	}
	return append(out, valid[start:]...)
}
