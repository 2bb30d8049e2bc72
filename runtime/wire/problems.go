package wire

import (
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

const (
	maxProblems = 10
	// maxQuoted is how many bytes of a caller's value or key a message repeats.
	maxQuoted = 60
	// maxShownSteps is how many steps a message shows at each end of a long path.
	maxShownSteps = 12
)

// tracker knows the path to the current value, and the problems found so far.
type tracker struct {
	path     []step
	problems []string
	// failures counts all problems, including those past maxProblems and those in alternatives being tried.
	failures int
	// trials counts the anyOf, oneOf and not checks in progress. Problems inside them are not reported.
	trials int
	// hashes caches the hashes of the large values that UniqueItems has read.
	hashes map[*byte]hashed
	// length is the last array's length. floatBits is the precision of the last float: 32 or 64.
	length, floatBits cachedInt
}

// cachedInt is a number that describes one JSON value, which is identified by the address of its first byte.
type cachedInt struct {
	start *byte
	n     int
}

func (c cachedInt) describes(raw []byte) bool { return c.start == &raw[0] }

// step is an open array or object, and the current position in it.
type step struct {
	key      string
	index    int // of the current element; inObject for a member
	start    int // offset of the opening bracket
	failures int // the tracker's count when it was opened
}

const inObject = -2

func (t *tracker) reset() {
	t.path, t.problems, t.failures, t.trials, t.hashes = t.path[:0], nil, 0, 0, nil
	t.length, t.floatBits = cachedInt{}, cachedInt{}
}

func (t *tracker) pushObject(start int) {
	t.path = append(t.path, step{index: inObject, start: start, failures: t.failures})
}

func (t *tracker) pushArray(start int) {
	t.path = append(t.path, step{index: -1, start: start, failures: t.failures})
}

func (t *tracker) top() *step { return &t.path[len(t.path)-1] }

func (t *tracker) pop() step {
	closed := *t.top()
	t.top().key = ""
	t.path = t.path[:len(t.path)-1]
	return closed
}

// container returns the Value of a closed array or object, or the zero Value if anything in it was invalid.
func (t *tracker) container(closed step, raw []byte) Value {
	if t.failures > closed.failures {
		return Value{}
	}
	if closed.index != inObject {
		t.length = cachedInt{&raw[0], closed.index + 1}
	}
	return Value{t, raw}
}

func (t *tracker) scalar(raw []byte) Value { return Value{t, raw} }

// full reports whether there are more problems than an error lists, so that work can stop.
func (t *tracker) full() bool { return t.failures > maxProblems }

func (t *tracker) fail(message string) Value {
	t.failures++
	if t.trials == 0 && len(t.problems) < maxProblems {
		t.problems = append(t.problems, t.where()+": "+message)
	}
	return Value{}
}

func (t *tracker) expected(want string, got []byte) Value {
	if t.trials > 0 {
		return t.fail("")
	}
	return t.fail("expected " + want + ", got " + describe(got))
}

func (t *tracker) err(prefix string) error {
	if t.failures == 0 {
		return nil
	}
	text := prefix + strings.Join(t.problems, "\n")
	if t.full() {
		text += "\n(and more)"
	}
	return errors.New(text)
}

// where gives the current path in JSONPath's notation.
func (t *tracker) where() string {
	path := "$"
	for i, s := range t.path {
		switch {
		case i >= maxShownSteps && i < len(t.path)-maxShownSteps:
			if i == maxShownSteps {
				path += "…"
			}
		case s.index != inObject:
			path += "[" + strconv.Itoa(max(s.index, 0)) + "]"
		case isPlainKey(s.key):
			path += "." + s.key
		default:
			path += "[" + quote(s.key) + "]"
		}
	}
	return path
}

func isPlainKey(key string) bool {
	odd := func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return key != "" && len(key) <= maxQuoted && !strings.ContainsFunc(key, odd)
}

func describe(raw []byte) string {
	switch jsonscan.KindOf(raw) {
	case jsonscan.Object:
		return "an object"
	case jsonscan.Array:
		return "an array"
	case jsonscan.String:
		return quote(jsonscan.Unquote(raw))
	default:
		return shorten(raw)
	}
}

func quote[T string | []byte](text T) string {
	return string(jsonscan.AppendString(nil, shorten(text)))
}

func shorten[T string | []byte](text T) string {
	if len(text) <= maxQuoted {
		return string(text)
	}
	end := maxQuoted
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return string(text[:end]) + "…"
}

// quotedList gives "a", "b", "c". The names come from the server, not the caller, so they are not shortened.
func quotedList[T any](items []T, name func(T) string) string {
	var list []byte
	for i, item := range items {
		if i > 0 {
			list = append(list, ", "...)
		}
		list = jsonscan.AppendString(list, name(item))
	}
	return string(list)
}

func oneOf[T ~string](values []T) string {
	return "one of " + quotedList(values, func(value T) string { return string(value) })
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// withoutGoNames drops the call that the standard library's parsers put before
// the cause, as in `netip.ParsePrefix("x"): no '/'`.
func withoutGoNames(err error) string {
	text := err.Error()
	for {
		call, rest, _ := strings.Cut(text, `("`)
		_, cause, found := strings.Cut(rest, `"): `)
		if !found || strings.Contains(call, " ") {
			return text
		}
		text = cause
	}
}
