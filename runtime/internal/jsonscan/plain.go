package jsonscan

// This file holds the fast paths for plain JSON: ASCII strings with no escape,
// and no space around keys. That is nearly all that clients send. Where the input
// is anything else, a fast path reads nothing, and leaves it to the general code.

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// ones and highs have the lowest and the highest bit of each byte set.
const ones, highs = 0x0101010101010101, 0x8080808080808080

// isPlain reports whether a byte stands for itself in a string.
var isPlain = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// firstSpecial sets the high bit of the first byte in word that is not plain, and
// of no byte before it. Flipping the second bit makes a quote the neighbour of
// the control characters, so that one subtraction finds them all.
func firstSpecial(word uint64) uint64 {
	return (word | (word ^ ones*2 - ones*0x21) | (word ^ ones*'\\' - ones)) & highs
}

// plainWords returns the offset of the first byte from i on that is not plain. It
// looks at eight bytes at a time, so it may stop early in the last seven bytes.
func plainWords(data []byte, i int) int {
	for ; i+8 <= len(data); i += 8 {
		if special := firstSpecial(binary.LittleEndian.Uint64(data[i : i+8])); special != 0 {
			return i + bits.TrailingZeros64(special)>>3
		}
	}
	return i
}

// plainLength returns how many bytes at the start of text are plain.
func plainLength[T string | []byte](text T) int {
	i := 0
	for ; len(text)-i >= 8; i += 8 {
		b := text[i : i+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		if special := firstSpecial(word); special != 0 {
			return i + bits.TrailingZeros64(special)/8
		}
	}
	for i < len(text) && isPlain[text[i]] {
		i++
	}
	return i
}

// PlainString reads a plain string, and returns it with its quotes. Otherwise it returns nil.
func (s *Scanner) PlainString() []byte {
	data, start := s.data, s.pos
	if start >= len(data) || data[start] != '"' {
		return nil
	}
	end := plainWords(data, start+1)
	if end >= len(data) || data[end] != '"' {
		return nil
	}
	s.pos = end + 1
	return data[start : end+1]
}

// keyStart returns the offset after the next key's opening quote, or 0.
func (s *Scanner) keyStart() int {
	switch i := s.pos; {
	case i+2 > len(s.data):
	case s.opened:
		if s.data[i] == '"' {
			return i + 1
		}
	case s.data[i] == ',' && s.data[i+1] == '"':
		return i + 2
	}
	return 0
}

// PlainKey is the fast path of Key. It returns nil if it reads nothing.
func (s *Scanner) PlainKey() []byte {
	data, start := s.data, s.keyStart()
	if start == 0 {
		return nil
	}
	end := plainWords(data, start)
	if end+2 > len(data) || data[end] != '"' || data[end+1] != ':' {
		return nil
	}
	s.pos, s.opened = end+2, false
	return data[start:end:end]
}

// skipPlainMembers skips members of the open object, for as long as they are plain and hold no array or object.
func (s *Scanner) skipPlainMembers() {
	data, i := s.data, s.keyStart()
	if i == 0 {
		return
	}
	for {
		i = plainWords(data, i)
		// With this much left, no test below can pass the end.
		if i+len(`":false`) > len(data) || data[i] != '"' || data[i+1] != ':' {
			return
		}
		i += 2
		switch value := data[i : i+len("false")]; {
		case value[0] == '"':
			i = plainWords(data, i+1) + 1
			if i > len(data) || data[i-1] != '"' {
				return
			}
		case string(value[:4]) == "true" || string(value[:4]) == "null":
			i += 4
		case string(value) == "false":
			i += 5
		default:
			length := NumberLength(data[i:])
			if length == 0 {
				return
			}
			i += length
		}
		s.pos, s.opened = i, false
		if i+2 > len(data) || data[i] != ',' || data[i+1] != '"' {
			return
		}
		i += 2
	}
}

// PutPlain writes text in quotes at out[at:], and reports whether it was all plain and
// had room. It moves whole words, of which the last may overlap the one before.
func PutPlain(out []byte, at int, text string) bool {
	n := len(text)
	if at+n+len(`""`) > len(out) {
		return false
	}
	out[at], out[at+n+1] = '"', '"'
	from, to := []byte(text), out[at+1:at+1+n] // from is only read, so it is not a copy.
	switch {
	case n > 8:
		for i := 0; ; i = min(i+8, n-8) {
			word := binary.LittleEndian.Uint64(from[i : i+8])
			binary.LittleEndian.PutUint64(to[i:i+8], word)
			if special := firstSpecial(word); special != 0 || i == n-8 {
				return special == 0
			}
		}
	case n >= 4:
		first, last := binary.LittleEndian.Uint32(from), binary.LittleEndian.Uint32(from[n-4:n])
		binary.LittleEndian.PutUint32(to, first)
		binary.LittleEndian.PutUint32(to[n-4:n], last)
		return firstSpecial(uint64(first)<<32|uint64(last)) == 0
	case n > 0:
		to[0], to[n/2], to[n-1] = from[0], from[n/2], from[n-1]
		return isPlain[from[0]] && isPlain[from[n/2]] && isPlain[from[n-1]]
	}
	return true
}
