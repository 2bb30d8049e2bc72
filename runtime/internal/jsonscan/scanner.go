// Package jsonscan walks and writes JSON text without allocating. It is strict:
// what RFC 8259 forbids is an error, and so is text that is not valid Unicode.
package jsonscan

import (
	"errors"
	"strconv"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds.
const (
	Invalid Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

var kindByFirstByte = [256]Kind{
	'n': Null, 't': Bool, 'f': Bool, '"': String, '[': Array, '{': Object, '-': Number,
	'0': Number, '1': Number, '2': Number, '3': Number, '4': Number,
	'5': Number, '6': Number, '7': Number, '8': Number, '9': Number,
}

// KindOf returns the kind of a value that has no space before it.
func KindOf(raw []byte) Kind {
	if len(raw) == 0 {
		return Invalid
	}
	return kindByFirstByte[raw[0]]
}

// ErrDepth is the error for arrays and objects nested past the limit.
var ErrDepth = errors.New("JSON is nested too deeply")

type syntaxError struct {
	cause  string
	offset int
}

func (e *syntaxError) Error() string {
	return "invalid JSON at byte " + strconv.Itoa(e.offset) + ": " + e.cause
}

// Scanner reads one JSON text, a value at a time. After the first error it
// reads nothing more, and Err returns that error. The slices that it returns
// are valid until Reset.
type Scanner struct {
	Mark
	maxDepth int
	err      error
	// unescaped is never overwritten between resets, so that the slices returned earlier stay valid.
	unescaped []byte
	keys      [][]byte
}

// Mark is a place in the input, which Rewind returns to.
type Mark struct {
	data   []byte
	pos    int
	depth  int
	opened bool // nothing has been read since { or [
}

// keptBytes is the largest buffer that a scanner keeps across a Reset.
const keptBytes = 64 << 10

// Reset prepares to read data, in which arrays and objects may nest maxDepth deep.
func (s *Scanner) Reset(data []byte, maxDepth int) {
	s.Mark, s.maxDepth, s.err = Mark{data: data}, maxDepth, nil
	if s.unescaped = s.unescaped[:0]; cap(s.unescaped) > keptBytes {
		s.unescaped = nil
	}
	s.DropKeys(KeySet{})
}

// Err returns the first error.
func (s *Scanner) Err() error { return s.err }

// Stop ends the scan with err, unless it has an error already.
func (s *Scanner) Stop(err error) {
	if s.err == nil {
		s.err = err
	}
	s.pos = len(s.data)
}

// Abandon ends the scan with err, in place of any error so far.
func (s *Scanner) Abandon(err error) { s.err, s.pos = err, len(s.data) }

func (s *Scanner) fail(cause string) {
	if s.err != nil {
		return
	}
	if s.pos >= len(s.data) {
		cause = "the text ends too soon"
	}
	s.Stop(&syntaxError{cause, s.pos})
}

// End checks that only space is left, and returns the first error.
func (s *Scanner) End() error {
	if s.peek(); s.pos < len(s.data) {
		s.fail("unexpected text after the value")
	}
	return s.err
}

// Offset returns the number of bytes read.
func (s *Scanner) Offset() int { return s.pos }

// Since returns what has been read since offset.
func (s *Scanner) Since(offset int) []byte { return s.data[offset:s.pos] }

// Rest returns what has not been read.
func (s *Scanner) Rest() []byte { return s.data[s.pos:] }

// Take reads the next n bytes, which the caller has found to be one valid value.
func (s *Scanner) Take(n int) []byte {
	s.pos += n
	return s.data[s.pos-n : s.pos]
}

// Advance skips to an offset at which the next value is known to end.
func (s *Scanner) Advance(offset int) { s.pos = offset }

// Next returns the address of the next byte, which must exist. Unlike an offset,
// it identifies a position across all the texts entered since Reset.
func (s *Scanner) Next() *byte { return &s.data[s.pos] }

// Rewind goes back to a mark. It does not clear an error.
func (s *Scanner) Rewind(m Mark) {
	s.Mark = m
	if s.err != nil {
		s.pos = len(s.data)
	}
}

// Enter reads data in place of the input, at the same depth, until the caller
// rewinds to the mark that it returns.
func (s *Scanner) Enter(data []byte) Mark {
	outer := s.Mark
	s.Rewind(Mark{data: data, depth: s.depth})
	return outer
}

// EnterInside is Enter for a value that belongs in the object that was just closed.
func (s *Scanner) EnterInside(data []byte) { s.Rewind(Mark{data: data, depth: s.depth + 1}) }

// IsJSON reports whether data is one JSON value that Enter could read.
func (s *Scanner) IsJSON(data []byte) bool {
	inner := Scanner{Mark: Mark{data: data, depth: s.depth}, maxDepth: s.maxDepth}
	inner.skip()
	return inner.End() == nil
}

// peek skips space and returns the next byte, or 0 at the end.
func (s *Scanner) peek() byte {
	for s.pos < len(s.data) {
		c := s.data[s.pos]
		if c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
		s.pos++
	}
	return 0
}

// Kind returns the kind of the next value, and skips the space before it.
func (s *Scanner) Kind() Kind { return kindByFirstByte[s.peek()] }

// Object reads the start of an object. Key then steps through it.
func (s *Scanner) Object() bool { return s.open('{', "expected an object") }

// Array reads the start of an array. Item then steps through it.
func (s *Scanner) Array() bool { return s.open('[', "expected an array") }

func (s *Scanner) open(bracket byte, otherwise string) bool {
	if s.peek() != bracket {
		s.fail(otherwise)
		return false
	}
	if s.depth >= s.maxDepth {
		s.Stop(ErrDepth)
		return false
	}
	s.pos++
	s.depth++
	s.opened = true
	return true
}

// more reads the comma before the next entry, or else the closing bracket.
func (s *Scanner) more(closing byte) bool {
	c, first := s.peek(), s.opened
	s.opened = false
	switch {
	case c == closing:
		s.pos++
		s.depth--
		return false
	case first:
		return s.err == nil
	case c == ',':
		s.pos++
		return true
	}
	s.fail("expected , or " + string(rune(closing)))
	return false
}

// EndObject reads the closing brace of the open object if that is the next byte, and reports whether it was.
func (s *Scanner) EndObject() bool {
	if s.pos >= len(s.data) || s.data[s.pos] != '}' {
		return false
	}
	s.pos++
	s.depth--
	s.opened = false
	return true
}

// Item reports whether the array has another element, which the caller must read.
func (s *Scanner) Item() bool { return s.more(']') }

// NextKey reports whether the object has another member. The caller reads its
// key as a string, then calls Colon, then reads its value.
func (s *Scanner) NextKey() bool {
	if !s.more('}') {
		return false
	}
	if s.peek() != '"' {
		s.fail("expected a key in double quotes")
		return false
	}
	return true
}

// Colon reads the colon after a key.
func (s *Scanner) Colon() bool {
	if s.peek() != ':' {
		s.fail("expected : after the key")
		return false
	}
	s.pos++
	return true
}

// Key returns the object's next key, whose value the caller must read.
func (s *Scanner) Key() (key []byte, ok bool) {
	if key := s.PlainKey(); key != nil {
		return key, true
	}
	if !s.NextKey() {
		return nil, false
	}
	key = s.Text()
	return key, s.Colon()
}

// Raw returns the next value as it is written. It does not look for duplicate keys.
func (s *Scanner) Raw() []byte {
	s.peek()
	start := s.pos
	s.skip()
	return s.valueSince(start)
}

// Unique is Raw, but refuses an object with a duplicate key.
func (s *Scanner) Unique() []byte {
	s.peek()
	start := s.pos
	s.skipUnique()
	return s.valueSince(start)
}

func (s *Scanner) valueSince(start int) []byte {
	if s.err != nil {
		return nil
	}
	return s.data[start:s.pos]
}

func (s *Scanner) skip() {
	switch s.peek() {
	case '"':
		s.skipString()
	case '{':
		s.skipObject()
	case '[':
		for ok := s.Array(); ok && s.Item(); {
			s.skip()
		}
	case 't':
		s.skipWord("true")
	case 'f':
		s.skipWord("false")
	case 'n':
		s.skipWord("null")
	default:
		s.skipNumber()
	}
}

func (s *Scanner) skipObject() {
	if !s.Object() {
		return
	}
	for s.skipPlainMembers(); !s.EndObject() && s.SkipKey(); s.skipPlainMembers() {
		s.skip()
	}
}

// SkipKey is Key without the work of unescaping.
func (s *Scanner) SkipKey() bool {
	if s.PlainKey() != nil {
		return true
	}
	if !s.NextKey() {
		return false
	}
	s.skipString()
	return s.Colon()
}

// SkipExactly skips text if the input continues with it, and reports whether it does.
func (s *Scanner) SkipExactly(text string) bool {
	end := s.pos + len(text)
	if end > len(s.data) || string(s.data[s.pos:end]) != text {
		return false
	}
	s.pos = end
	return true
}

func (s *Scanner) skipWord(word string) {
	if !s.SkipExactly(word) {
		s.fail("expected " + word)
	}
}

func (s *Scanner) skipNumber() {
	n := NumberLength(s.data[s.pos:])
	if n == 0 {
		s.fail("expected a value")
	}
	s.pos += n
}

// NumberLength returns the length of the JSON number that text starts with, or 0.
func NumberLength(text []byte) int {
	i := 0
	if i < len(text) && text[i] == '-' {
		i++
	}
	if i < len(text) && text[i] == '0' {
		i++
	} else if i = skipDigits(text, i); i == 0 {
		return 0
	}
	if i < len(text) && text[i] == '.' {
		if i = skipDigits(text, i+1); i == 0 {
			return 0
		}
	}
	if i < len(text) && text[i]|0x20 == 'e' {
		i++
		if i < len(text) && (text[i] == '+' || text[i] == '-') {
			i++
		}
		return skipDigits(text, i)
	}
	return i
}

// skipDigits returns the end of the digits at start, or 0 if there are none.
func skipDigits(text []byte, start int) int {
	i := start
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	if i == start {
		return 0
	}
	return i
}

// Check returns an error unless data is one JSON value with no duplicate key.
func Check(data []byte, maxDepth int) error {
	var s Scanner
	return s.Check(data, maxDepth)
}

// Check is the function Check, for a caller that has many texts and so reuses the scanner's memory.
func (s *Scanner) Check(data []byte, maxDepth int) error {
	s.Reset(data, maxDepth)
	s.skipUnique()
	return s.End()
}
