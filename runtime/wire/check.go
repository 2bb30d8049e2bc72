package wire

import (
	"cmp"
	"regexp"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/shared/format"
	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// Value is the JSON that a codec has just read or written. Its methods are JSON
// Schema's keywords. Each records a problem if the value breaks it, and ignores
// values of other types: MinLength accepts any number. A value that already has
// a problem is the zero Value, on which all checks do nothing.
//
// Numbers are given as JSON text, and compared exactly.
type Value struct {
	// The compiler keeps structs of up to four words in registers, so any other state belongs in the tracker.
	t   *tracker
	raw []byte
}

func (v Value) kind() jsonscan.Kind { return jsonscan.KindOf(v.raw) }

// items returns the length of an array.
func (v Value) items() int {
	if !v.t.length.describes(v.raw) {
		count := 0
		for range elements(v.raw) {
			count++
		}
		v.t.length = cachedInt{&v.raw[0], count}
	}
	return v.t.length.n
}

// compare compares a number with bound. Their integer parts nearly always decide.
func (v Value) compare(bound string) int {
	const mostDigits = 18
	x, xEnd := wholePart(v.raw)
	y, yEnd := wholePart(bound)
	if xEnd <= mostDigits && yEnd <= mostDigits {
		areIntegers := xEnd == len(v.raw) && yEnd == len(bound)
		if areIntegers || x != y && !hasExponent(v.raw[xEnd:]) && !hasExponent(bound[yEnd:]) {
			return cmp.Compare(x, y)
		}
	}
	return compareDecimals(parseDecimal(v.raw), parseDecimal(bound))
}

// roundsTo reports whether the number equals bound once it is rounded to the handler's float type.
func (v Value) roundsTo(bound string) bool {
	if !v.t.floatBits.describes(v.raw) {
		return false
	}
	got, _ := strconv.ParseFloat(string(v.raw), v.t.floatBits.n)
	limit, _ := strconv.ParseFloat(bound, v.t.floatBits.n)
	return got == limit
}

// Minimum checks that a number is at least bound.
func (v Value) Minimum(bound string) Value {
	if v.kind() != jsonscan.Number || bound == "0" && v.raw[0] != '-' {
		return v
	}
	if v.compare(bound) < 0 {
		return v.t.expected("at least "+bound, v.raw)
	}
	return v
}

// Maximum checks that a number is at most bound.
func (v Value) Maximum(bound string) Value {
	if v.kind() == jsonscan.Number && v.compare(bound) > 0 {
		return v.t.expected("at most "+bound, v.raw)
	}
	return v
}

// ExclusiveMinimum checks that a number is more than bound.
func (v Value) ExclusiveMinimum(bound string) Value {
	if v.kind() == jsonscan.Number && (v.compare(bound) <= 0 || v.roundsTo(bound)) {
		return v.t.expected("more than "+bound, v.raw)
	}
	return v
}

// ExclusiveMaximum checks that a number is less than bound.
func (v Value) ExclusiveMaximum(bound string) Value {
	if v.kind() == jsonscan.Number && (v.compare(bound) >= 0 || v.roundsTo(bound)) {
		return v.t.expected("less than "+bound, v.raw)
	}
	return v
}

// MultipleOf checks that a number is a whole multiple of step, which is
// positive and has at most 19 significant digits.
func (v Value) MultipleOf(step string) Value {
	if v.kind() == jsonscan.Number && !isMultiple(parseDecimal(v.raw), parseDecimal(step)) {
		return v.t.expected("a multiple of "+step, v.raw)
	}
	return v
}

func (v Value) text() []byte { return jsonscan.Unquote(v.raw) }

func (v Value) atLeast(limit, got int, noun string) Value {
	if got < limit {
		return v.t.fail("expected at least " + counted(limit, noun) + ", got " + strconv.Itoa(got))
	}
	return v
}

func (v Value) atMost(limit, got int, noun string) Value {
	if got > limit {
		return v.t.fail("expected at most " + counted(limit, noun) + ", got " + strconv.Itoa(got))
	}
	return v
}

// longestEscape is the most bytes that JSON spends on a code point, as a surrogate pair.
const longestEscape = 12

// MinLength checks that a string has at least n code points.
func (v Value) MinLength(n int) Value {
	if v.kind() != jsonscan.String || (len(v.raw)-len(`""`)+longestEscape-1)/longestEscape >= n {
		return v
	}
	return v.atLeast(n, utf8.RuneCount(v.text()), "character")
}

// MaxLength checks that a string has at most n code points.
func (v Value) MaxLength(n int) Value {
	if v.kind() != jsonscan.String || len(v.raw)-len(`""`) <= n {
		return v
	}
	return v.atMost(n, utf8.RuneCount(v.text()), "character")
}

// Pattern is a regular expression, compiled when it is first used.
type Pattern struct {
	// Source is the pattern as the schema gives it.
	Source string
	// Go is the same pattern in Go's syntax, if that differs.
	Go string

	once     sync.Once
	compiled *regexp.Regexp
}

func (p *Pattern) matches(text []byte) bool {
	p.once.Do(func() {
		if p.Go != "" {
			p.compiled = regexp.MustCompile(p.Go)
		} else {
			p.compiled = regexp.MustCompile(p.Source)
		}
	})
	return p.compiled.Match(text)
}

// Pattern checks that a string matches p.
func (v Value) Pattern(p *Pattern) Value {
	if v.kind() == jsonscan.String && !p.matches(v.text()) {
		return v.t.expected("a string that matches "+p.Source, v.raw)
	}
	return v
}

// Format checks a string's format. A format that is not enforced accepts any string.
func (v Value) Format(name string) Value {
	if v.kind() == jsonscan.String && !format.Valid(name, v.text()) {
		return v.t.expected(describeFormat(name), v.raw)
	}
	return v
}

func describeFormat(name string) string {
	switch name {
	case "date-time":
		return `an RFC 3339 date-time such as "2030-01-31T15:04:05Z"`
	case "date":
		return `a date such as "2030-01-31"`
	case "time":
		return `a time with its zone, such as "15:04:05Z"`
	case "uri":
		return "an absolute, percent-encoded uri"
	}
	return "a valid " + name
}

// MinItems checks that an array has at least n elements.
func (v Value) MinItems(n int) Value {
	if v.kind() != jsonscan.Array {
		return v
	}
	return v.atLeast(n, v.items(), "item")
}

// MaxItems checks that an array has at most n elements.
func (v Value) MaxItems(n int) Value {
	if v.kind() != jsonscan.Array {
		return v
	}
	return v.atMost(n, v.items(), "item")
}

// Validate runs a decoded value's own check, and reports its error at the value's path.
func (v Value) Validate(value interface{ Validate() error }) Value {
	if v.t == nil {
		return v
	}
	if err := value.Validate(); err != nil {
		return v.t.fail(err.Error())
	}
	return v
}
