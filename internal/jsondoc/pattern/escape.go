package pattern

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

var (
	escapedSets = map[rune]string{'d': `\d`, 'D': `\D`, 'w': `\w`, 'W': `\W`, 's': space, 'S': notSpace}
	controls    = map[rune]rune{'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v'}

	// foreignEscapes gives the fix for each escape of Go and Perl that ECMA-262 lacks.
	foreignEscapes = map[rune]string{
		'A': "write ^", 'z': "write $", 'Z': "write $", 'a': `write \x07`,
		'Q': "escape each character instead", 'E': "escape each character instead",
	}
)

// escape translates what follows a backslash.
func (t *translator) escape() (member, error) {
	if t.rest == "" {
		return member{}, errors.New(`it ends with a backslash; write \\ for the character`)
	}
	switch r := t.next(); {
	case escapedSets[r] != "":
		return member{set: escapedSets[r]}, nil
	case controls[r] != 0:
		return member{char: controls[r]}, nil
	case strings.ContainsRune(`^$\.*+?()[]{}|/`, r):
		return member{char: r}, nil
	case r == 'p' || r == 'P':
		return t.property(r)
	case r == 'c':
		return t.controlLetter()
	case r == 'x':
		if char, ok := t.hex(2); ok {
			return member{char: char}, nil
		}
		return member{}, errors.New(`\x takes two hexadecimal digits; write \u{…} for more`)
	case r == 'u':
		return t.codePoint()
	case r == '0':
		if t.takeWhile(decimalDigits) != "" {
			return member{}, errors.New(`ECMA-262 has no octal escapes; write \x and two hexadecimal digits`)
		}
		return member{char: 0}, nil
	case r == 'k' || '1' <= r && r <= '9':
		return member{}, fmt.Errorf(`\%c is a backreference, which Go lacks; check that part in a Validate method`, r)
	case foreignEscapes[r] != "":
		return member{}, fmt.Errorf(`ECMA-262 has no \%c; %s`, r, foreignEscapes[r])
	default:
		return member{}, fmt.Errorf(`ECMA-262 has no \%c here under the u flag; drop the backslash`, r)
	}
}

func (t *translator) controlLetter() (member, error) {
	if r := t.next(); r <= unicode.MaxASCII && unicode.IsLetter(r) {
		return member{char: r % 32}, nil
	}
	return member{}, errors.New(`\c takes a letter, as in \cJ`)
}

// hex reads n hexadecimal digits.
func (t *translator) hex(n int) (rune, bool) {
	if len(t.rest) < n {
		return 0, false
	}
	value, err := strconv.ParseUint(t.rest[:n], 16, 31)
	if err != nil || value > unicode.MaxRune {
		return 0, false
	}
	t.rest = t.rest[n:]
	return rune(value), true
}

// codePoint translates what follows \u.
func (t *translator) codePoint() (member, error) {
	if t.take("{") {
		if r, ok := t.hex(max(0, strings.IndexByte(t.rest, '}'))); ok && t.take("}") {
			return member{char: r}, nil
		}
	} else if r, ok := t.hex(4); ok {
		return member{char: t.joinSurrogates(r)}, nil
	}
	return member{}, errors.New(`\u takes four hexadecimal digits, or a code point in braces, as in \u{1F600}`)
}

// joinSurrogates reads the second half of a pair such as \uD83D\uDE00, if high begins one.
func (t *translator) joinSurrogates(high rune) rune {
	ahead := translator{rest: t.rest}
	if !ahead.take(`\u`) {
		return high
	}
	low, _ := ahead.hex(4)
	joined := utf16.DecodeRune(high, low)
	if joined == unicode.ReplacementChar {
		return high
	}
	t.rest = ahead.rest
	return joined
}
