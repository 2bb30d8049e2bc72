package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Contents of Go character classes.
const (
	everything = `\x00-\x{10FFFF}`
	space      = `\t-\r \xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}`
	notSpace   = `\x00-\x08\x0E-\x1F!-\x9F\xA1-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}` +
		`\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{FEFE}\x{FF00}-\x{10FFFF}`
)

// A member of a class is one character, or a set of them such as \d.
type member struct {
	char rune
	set  string // as it is written inside a Go class
}

// alone returns the member in Go's syntax, for use outside a class.
func (m member) alone() string {
	switch {
	case len(m.set) == len(`\d`):
		return m.set
	case m.set != "", utf16.IsSurrogate(m.char):
		return bracket(m.inClass(), false)
	case unicode.IsPrint(m.char):
		return regexp.QuoteMeta(string(m.char))
	}
	return classChar(m.char)
}

func (m member) inClass() string {
	if m.set != "" {
		return m.set
	}
	return classRange(m.char, m.char)
}

// classRange writes a range for a Go class. It leaves out lone surrogates: valid text has none, and Go
// may treat them as U+FFFD.
func classRange(low, high rune) string {
	switch {
	case utf16.IsSurrogate(low) && utf16.IsSurrogate(high):
		return ""
	case low == high:
		return classChar(low)
	}
	return classChar(low) + "-" + classChar(high)
}

func classChar(r rune) string {
	switch {
	case strings.ContainsRune(`\[]^-`, r):
		return `\` + string(r)
	case unicode.IsPrint(r):
		return string(r)
	}
	return fmt.Sprintf(`\x{%X}`, r)
}

// bracket wraps content in a class. Go has no empty class, so [] is written as "not any character".
func bracket(content string, negated bool) string {
	if content == "" {
		content, negated = everything, !negated
	}
	if negated {
		return "[^" + content + "]"
	}
	return "[" + content + "]"
}

// class translates what follows a [.
func (t *translator) class() (string, error) {
	negated := t.take("^")
	var content strings.Builder
	for !t.take("]") {
		item, err := t.classItem()
		if err != nil {
			return "", err
		}
		content.WriteString(item)
	}
	return bracket(content.String(), negated), nil
}

func (t *translator) classItem() (string, error) {
	if err := t.refusePOSIX(); err != nil {
		return "", err
	}
	low, err := t.classMember()
	if err != nil || strings.HasPrefix(t.rest, "-]") || !t.take("-") {
		return low.inClass(), err
	}
	high, err := t.classMember()
	switch {
	case err != nil:
		return "", err
	case low.set != "" || high.set != "":
		return "", errors.New(`a range cannot begin or end with a set such as \w; write \- for a hyphen`)
	case low.char > high.char:
		return "", fmt.Errorf(`the range from %q to %q is out of order; swap its ends, or write \- for a hyphen`,
			low.char, high.char)
	}
	return classRange(low.char, high.char), nil
}

func (t *translator) classMember() (member, error) {
	switch {
	case t.rest == "":
		return member{}, errors.New(`a [ is never closed; close it, or write \[ for the character`)
	case t.take(`\b`):
		return member{char: '\b'}, nil
	case t.take(`\-`):
		return member{char: '-'}, nil
	case t.take(`\`):
		return t.escape()
	}
	return member{char: t.next()}, nil
}

var posixClasses = map[string]string{
	"alnum": `0-9A-Za-z`, "alpha": `A-Za-z`, "ascii": `\x00-\x7F`, "blank": `\t\x20`, "cntrl": `\x00-\x1F\x7F`,
	"digit": `0-9`, "graph": `!-~`, "lower": `a-z`, "print": `\x20-~`, "punct": `!-/:-@\[-\x60{-~`,
	"space": `\t-\r\x20`, "upper": `A-Z`, "word": `\w`, "xdigit": `0-9A-Fa-f`,
}

func (t *translator) refusePOSIX() error {
	ahead := translator{rest: t.rest}
	if !ahead.take("[:") {
		return nil
	}
	negated := ahead.take("^")
	name := ahead.takeWhile("abcdefghijklmnopqrstuvwxyz")
	equivalent, known := posixClasses[name]
	switch {
	case !known || !ahead.take(":]"):
		return nil
	case negated:
		return fmt.Errorf("ECMA-262 has no [:^%s:]; write the class [^%s]", name, equivalent)
	}
	return fmt.Errorf("ECMA-262 has no [:%s:]; write %s in its place", name, equivalent)
}
