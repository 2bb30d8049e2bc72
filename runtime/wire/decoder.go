package wire

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// Decoder reads a call's arguments and checks them, in one pass.
//
// Unless it is strict, it accepts common mistakes whose meaning is clear:
// a number or a boolean in quotes, an integer for a string, an array or an object
// inside a string, a single value for a list, an enum value in another letter
// case, and null or "" for an optional field that cannot have that value.
type Decoder struct {
	tracker
	in     jsonscan.Scanner
	strict bool
	// inInjectedKey is set inside an entry that a host may have added to a map.
	inInjectedKey bool

	maxBytes, bytesLeft int
	// counted is set when the memory of the next struct has been counted exactly, so that no guess is added.
	counted bool
	// grewByGuess is set once guessItemsLeft has made a list more than double.
	grewByGuess bool

	// strings stores the short decoded strings, so that many share one allocation.
	strings   strings.Builder
	inputSize int

	// presence and nearMisses are stacks. Each struct being decoded adds its own entries.
	presence   []presence
	nearMisses []nearMiss
	defaults   []byte

	// discriminator is set when the next struct is a union's variant. It is the key that named the variant.
	discriminator string
	// sizes caches the lengths of large values that were skipped while looking ahead.
	sizes map[*byte]int
}

// errReported stops the scanner after the real error has been recorded as a problem.
var errReported = errors.New("reported")

// Reset prepares to read data, in which arrays and objects may nest maxDepth deep.
func (d *Decoder) Reset(data []byte, maxDepth int) {
	d.reset()
	d.in.Reset(data, maxDepth)
	d.strict, d.inputSize, d.discriminator, d.sizes = false, len(data), "", nil
	d.presence, d.nearMisses, d.defaults = d.presence[:0], nil, d.defaults[:0]
	d.inInjectedKey, d.counted, d.grewByGuess = false, false, false
	d.MaxBytes(cmp.Or(d.maxBytes, math.MaxInt))
	// One caller's strings must not keep another's alive.
	d.strings.Reset()
}

// Strict makes the decoder accept only what the exact schema does.
func (d *Decoder) Strict() *Decoder {
	d.strict = true
	return d
}

// Err returns nil if the arguments were valid. Otherwise its text has a line
// for each problem, up to ten: the JSON path, and what was expected there.
func (d *Decoder) Err() error {
	if err := d.in.End(); err != nil {
		d.running()
	}
	return d.err("")
}

// running reports whether decoding should continue. It records a scanner's error
// as a problem, so call it while the path still points to the value that failed.
func (d *Decoder) running() bool {
	return d.in.Err() == nil && d.failures <= maxProblems || d.halt()
}

// halt always returns false, which keeps running short enough to be inlined.
func (d *Decoder) halt() bool {
	if err := d.in.Err(); err != nil && !errors.Is(err, errReported) {
		d.fail(err.Error())
	}
	d.in.Abandon(errReported)
	return false
}

// mismatch skips the next value, and reports that it has the wrong type.
func (d *Decoder) mismatch(want string) Value {
	raw := d.in.Raw()
	if !d.running() {
		return Value{}
	}
	return d.expected(want, raw)
}

// Null reads the next value if it is null, and reports whether it was.
func (d *Decoder) Null() bool {
	if d.in.Kind() != jsonscan.Null {
		return false
	}
	d.in.Raw()
	return true
}

// text reads a string. If the next value is not a string, it reports that and returns the zero Value.
func (d *Decoder) text(want string) ([]byte, Value) {
	if d.in.Kind() != jsonscan.String {
		return nil, d.mismatch(want)
	}
	start := d.in.Offset()
	text := d.in.Text()
	if !d.running() {
		return nil, Value{}
	}
	return text, d.scalar(d.in.Since(start))
}

// literal reads a number or a boolean, which may be in quotes unless the decoder is strict.
func (d *Decoder) literal(kind jsonscan.Kind, want string) Value {
	switch d.in.Kind() {
	case kind:
		raw := d.in.Raw()
		if d.running() {
			return d.scalar(raw)
		}
		return Value{}
	case jsonscan.String:
		if inner, ok := d.wrapped(kind); ok {
			return d.scalar(inner)
		}
	default:
	}
	return d.mismatch(want)
}

// wrapped reads a string whose content is JSON of the given kind, and returns
// that JSON. If the next value is anything else, it reads nothing.
func (d *Decoder) wrapped(kind jsonscan.Kind) (inner []byte, ok bool) {
	if d.strict || d.in.Kind() != jsonscan.String {
		return nil, false
	}
	before := d.in.Mark
	inner = bytes.Trim(d.in.Text(), " \t\r\n")
	// Each level of JSON inside a string is another unescaped copy of all that it contains.
	if jsonscan.KindOf(inner) == kind && d.spend(len(inner)) && d.in.IsJSON(inner) {
		return inner, true
	}
	d.in.Rewind(before)
	return nil, false
}

// frame is an array or an object being read.
type frame struct {
	// outer is where to continue afterwards, if the value was JSON inside a string.
	outer     jsonscan.Mark
	unwrapped bool
}

// unwrap puts the scanner at the opening bracket inside the next value, if that
// is a string that contains JSON of the given kind.
func (d *Decoder) unwrap(kind jsonscan.Kind, f *frame) bool {
	inner, ok := d.wrapped(kind)
	if ok {
		f.outer, f.unwrapped = d.in.Enter(inner), true
	}
	return ok
}

func (d *Decoder) openObject(f *frame) bool {
	if d.in.Kind() != jsonscan.Object && !d.unwrap(jsonscan.Object, f) {
		d.mismatch("an object")
		return false
	}
	start := d.in.Offset()
	if !d.in.Object() {
		return d.running()
	}
	d.pushObject(start)
	return true
}

func (d *Decoder) openArray(f *frame) bool {
	if d.in.Kind() != jsonscan.Array && !d.unwrap(jsonscan.Array, f) {
		d.mismatch("an array")
		return false
	}
	start := d.in.Offset()
	if !d.in.Array() {
		return d.running()
	}
	d.pushArray(start)
	return true
}

// nextItem steps to the next element of the open array.
func (d *Decoder) nextItem() bool {
	if !d.running() || !d.in.Item() {
		return false
	}
	d.top().index++
	return true
}

func (d *Decoder) close(f *frame) Value {
	closed := d.pop()
	if !d.running() {
		return Value{}
	}
	raw := d.in.Since(closed.start)
	if f.unwrapped {
		d.in.Rewind(f.outer)
	}
	return d.container(closed, raw)
}

// enterDefault makes a default's JSON the next input, as if it were inside the
// array or object that closed at end.
func (d *Decoder) enterDefault(end jsonscan.Mark, text string) {
	d.in.Rewind(end)
	if cap(d.defaults)-len(d.defaults) < len(text) {
		d.defaults = make([]byte, 0, max(len(text), blockSize))
	}
	start := len(d.defaults)
	d.defaults = append(d.defaults, text...)
	d.in.EnterInside(d.defaults[start:])
}

// blockSize is the size of the allocations that short strings and defaults share.
const blockSize = 1024

// newString copies text out of the input, whose buffer is reused. A handler
// that keeps a short string keeps at most one block alive with it.
func (d *Decoder) newString(text []byte) string {
	if !d.spend(len(text)) {
		return ""
	}
	if len(text) > blockSize/4 || len(text) < 2 {
		return string(text)
	}
	if d.strings.Cap()-d.strings.Len() < len(text) {
		d.strings.Reset()
		d.strings.Grow(max(len(text), min(d.inputSize, blockSize)))
	}
	start := d.strings.Len()
	d.strings.Write(text)
	return d.strings.String()[start:]
}

// New is [Alloc] without the counting. Files from the first release of mcpgen call it.
func New[P ~*T, T any](p *P) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}
