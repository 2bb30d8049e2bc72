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
	const reach = 32 // covers all that is written for eight bytes
	size := len(compact) + bytes.Count(compact, []byte{'"'}) + bytes.Count(compact, []byte{'\\'})
	out = append(slices.Grow(out, size+reach+len(`""`)), '"')
	end, i := len(out), 0
	for ; i+8 <= len(compact); i += 8 {
		from, to := (*[8]byte)(compact[i:i+8]), (*[reach]byte)(out[end : end+reach])[:]
		n := putEscaped(to, 0, from[0])
		n = putEscaped(to, n, from[1])
		n = putEscaped(to, n, from[2])
		n = putEscaped(to, n, from[3])
		n = putEscaped(to, n, from[4])
		n = putEscaped(to, n, from[5])
		n = putEscaped(to, n, from[6])
		end += putEscaped(to, n, from[7])
	}
	for _, c := range compact[i:] {
		end = putEscaped(out[:cap(out)], end, c)
	}
	return append(out[:end], '"')
}

// putEscaped writes c at to[n:], with a backslash if it needs one, and returns where it ends.
// It always writes two bytes, because a branch here would often be predicted wrongly.
func putEscaped(to []byte, n int, c byte) int {
	form := escapedForms[c]
	to[n], to[n+1] = byte(form), byte(form>>8)
	return n + int(form>>lengthShift)
}

const lengthShift = 30

// escapedForms holds the bytes to write in its low half, and how many they are in its top two bits.
var escapedForms = func() (table [256]uint32) {
	for c := range uint32(len(table)) {
		table[c] = 1<<lengthShift | c
		if c == '"' || c == '\\' {
			table[c] = 2<<lengthShift | c<<8 | '\\'
		}
	}
	return table
}()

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
