// Package pattern translates JSON Schema patterns, which are ECMA-262 regular
// expressions under the u flag, into Go's syntax.
//
// Clients check a pattern with JavaScript, and the server checks it with Go. They would disagree about
// a pattern that only one of them supports, or that they read differently. Unicode properties follow
// each side's Unicode version.
package pattern

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxRepeat is the largest count that Go's regexp package takes.
const maxRepeat = 1000

// ToGo returns a Go regular expression that matches the same strings as the
// ECMA-262 pattern. If there is none, the error gives the cause and the fix.
func ToGo(ecma string) (goSyntax string, err error) {
	if !utf8.ValidString(ecma) {
		return "", errors.New("it is not valid UTF-8")
	}
	t := translator{rest: ecma, names: map[string]bool{}}
	for t.rest != "" {
		if err := t.term(); err != nil {
			return "", err
		}
	}
	if t.depth > 0 {
		return "", errors.New(`a ( is never closed; close it, or write \( for the character`)
	}
	if _, err := syntax.Parse(t.out.String(), syntax.Perl); err != nil {
		return "", fmt.Errorf("it is too large for Go, where nested counts may multiply to %d at most; "+
			"bound the length with maxLength instead", maxRepeat)
	}
	return t.out.String(), nil
}

type translator struct {
	rest  string // what is still to be read
	out   strings.Builder
	depth int             // of open groups
	names map[string]bool // of groups
}

// take reads prefix, if it comes next.
func (t *translator) take(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

// takeWhile reads the characters that come next and are in set.
func (t *translator) takeWhile(set string) string {
	rest := strings.TrimLeft(t.rest, set)
	taken := t.rest[:len(t.rest)-len(rest)]
	t.rest = rest
	return taken
}

// term translates an anchor, a | or a (, or else an atom and its quantifier.
func (t *translator) term() error {
	for _, same := range []string{"^", "$", "|", `\b`, `\B`} {
		if t.take(same) {
			t.out.WriteString(same)
			return nil
		}
	}
	if t.take("(") {
		return t.openGroup()
	}
	atom, err := t.atom()
	if err != nil {
		return err
	}
	quantifier, err := t.quantifier()
	t.out.WriteString(atom + quantifier)
	return err
}

func (t *translator) atom() (string, error) {
	switch r := t.next(); r {
	case '.':
		return `[^\n\r\x{2028}\x{2029}]`, nil
	case '[':
		return t.class()
	case '\\':
		m, err := t.escape()
		return m.alone(), err
	case ')':
		if t.depth == 0 {
			return "", errors.New(`a ) closes nothing; write \) for the character`)
		}
		t.depth--
		return ")", nil
	case '*', '+', '?':
		return "", fmt.Errorf(`%c has nothing to repeat; write \%[1]c for the character`, r)
	case '{', '}', ']':
		return "", fmt.Errorf(`ECMA-262 has no bare %c here; write \%[1]c for the character`, r)
	default:
		return member{char: r}.alone(), nil
	}
}

func (t *translator) openGroup() error {
	t.depth++
	switch {
	case t.take("?:"):
		t.out.WriteString("(?:")
		return nil
	case t.take("?="), t.take("?!"), t.take("?<="), t.take("?<!"):
		return errors.New("it looks ahead or behind, which Go cannot; " +
			"match the text itself, or check that part in a Validate method")
	case t.take("?P<"):
		return errors.New("ECMA-262 has no (?P<name>…); write (?<name>…)")
	case t.take("?<"):
		if err := t.groupName(); err != nil {
			return err
		}
	case t.take("?"):
		if flags := t.takeWhile("imsU-"); flags != "" {
			return fmt.Errorf(`flags such as (?%s) do not work in every client; `+
				`spell them out, as [Aa] for either case or [\s\S] for any character`, flags)
		}
		return errors.New("(? must begin (?:…) or (?<name>…)")
	}
	t.out.WriteString("(")
	return nil
}

func (t *translator) groupName() error {
	name, rest, closed := strings.Cut(t.rest, ">")
	first, _ := utf8.DecodeRuneInString(name)
	odd := func(r rune) bool { return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if !closed || name == "" || unicode.IsDigit(first) || strings.ContainsFunc(name, odd) {
		return errors.New("a group's name must be an identifier, as in (?<year>…)")
	}
	if t.names[name] {
		return fmt.Errorf("two groups are named %s; rename one", name)
	}
	t.names[name], t.rest = true, rest
	return nil
}

func (t *translator) quantifier() (quantifier string, err error) {
	switch {
	case t.rest != "" && strings.IndexByte("*+?", t.rest[0]) >= 0:
		quantifier = string(t.next())
	case t.take("{"):
		quantifier, err = t.counts()
	default:
		return "", nil
	}
	if t.take("?") {
		quantifier += "?"
	}
	return quantifier, err
}

// counts translates what follows the { of a quantifier. It formats each count again, because Go would
// read one with a leading zero as plain text.
func (t *translator) counts() (string, error) {
	least, hasLeast := t.count()
	comma := t.take(",")
	most, hasMost := t.count()
	switch {
	case !hasLeast || !t.take("}"):
		return "", errors.New(`a { must begin a count such as {2}, {2,} or {0,2}; write \{ for the character`)
	case max(least, most) > maxRepeat:
		return "", fmt.Errorf("a count may be %d at most in Go; use * or +, with minLength and maxLength", maxRepeat)
	case hasMost && most < least:
		return "", fmt.Errorf("the counts in {%d,%d} are out of order; swap them", least, most)
	case hasMost:
		return fmt.Sprintf("{%d,%d}", least, most), nil
	case comma:
		return fmt.Sprintf("{%d,}", least), nil
	}
	return fmt.Sprintf("{%d}", least), nil
}

const decimalDigits = "0123456789"

func (t *translator) count() (n int, found bool) {
	digits := t.takeWhile(decimalDigits)
	n, _ = strconv.Atoi(digits) // On overflow, Atoi returns the largest int, which the caller refuses.
	return n, digits != ""
}
