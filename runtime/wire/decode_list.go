package wire

import (
	"math"
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// DecodeSlice reads an array. An empty one gives a slice that is not nil.
func DecodeSlice[S ~[]E, E any](d *Decoder, v *S, decode func(*Decoder, *E) Value) Value {
	return DecodeSliceUpTo(d, v, math.MaxInt, decode)
}

// DecodeSliceOrNull is like [DecodeSlice], but reads null as nil.
func DecodeSliceOrNull[S ~[]E, E any](d *Decoder, v *S, decode func(*Decoder, *E) Value) Value {
	if d.Null() {
		*v = nil
		return d.null()
	}
	return DecodeSlice(d, v, decode)
}

// DecodeSliceUpTo is DecodeSlice with the check of maxItems. It builds no element past that count.
func DecodeSliceUpTo[S ~[]E, E any](d *Decoder, v *S, maxItems int, decode func(*Decoder, *E) Value) Value {
	*v = S{}
	if d.atLoneValue() {
		start := d.in.Offset()
		d.pushArray(start)
		d.top().index++
		if d.spend(sizeOf[E]()) {
			decode(d, Append(v))
		}
		if d.close(&frame{}).t == nil {
			return Value{}
		}
		return d.scalar(listOfOne).atMost(maxItems, 1, "item")
	}
	var f frame
	if !d.openArray(&f) {
		return Value{}
	}
	n := 0
	for ; d.nextItem(); n++ {
		if n == maxItems {
			n += d.skipItems()
			break
		}
		if n == cap(*v) {
			capacity, ok := d.nextCapacity(n, max(sizeOf[E](), 1), maxItems)
			if !ok {
				break
			}
			*v = append(make(S, 0, capacity), *v...)
		}
		*v = (*v)[:n+1]
		d.counted = sizeOf[E]() > interfaceBytes
		decode(d, &(*v)[n])
	}
	d.counted = false
	value := d.close(&f)
	if n > maxItems && d.running() {
		return Value{t: &d.tracker}.atMost(maxItems, n, "item")
	}
	return value
}

// skipItems skips the current element of the open array and all that follow, and returns how many they were.
func (d *Decoder) skipItems() (n int) {
	for more := true; more; more = d.in.Item() {
		d.skipValue()
		n++
	}
	return n
}

// nextCapacity returns the capacity that a full slice of n elements should grow
// to, and counts the memory. ok is false if that is past the limit.
func (d *Decoder) nextCapacity(n, size, maxItems int) (capacity int, ok bool) {
	const smallest, large = 16, 256 << 10 // in bytes
	more := max(n, smallest/size, 1)
	if n*size >= large {
		// Counting the rest first means that the slice is allocated just once
		// more, and that one that is too large is refused before it is built.
		before := d.in.Mark
		more = d.skipItems()
		d.in.Rewind(before)
	} else if guess, ok := d.guessItemsLeft(n, size); ok {
		more = guess
	}
	more = min(more, maxItems-n)
	return n + more, d.spendEach(more, size)
}

// guessItemsLeft returns how many more elements the input has room for, if they are
// like the n that have been read. A long list is usually most of the input, so
// this saves it from doubling several times.
//
// The rest of the input may be something else, such as the other rows of a matrix, and
// unused capacity counts against the memory limit. So only one list may more than
// double, by a limited factor, and by a small share of the memory that is left.
func (d *Decoder) guessItemsLeft(n, size int) (guess int, ok bool) {
	const fewest, mostGrowth, shares = 8, 16, 16
	if n < fewest || d.grewByGuess {
		return 0, false
	}
	itemBytes := (d.in.Offset() - d.top().start) / n
	guess = len(d.in.Rest())/itemBytes + n/2
	if guess <= n {
		return guess, true
	}
	d.grewByGuess = guess <= mostGrowth*n && guess*size <= d.bytesLeft/shares
	return guess, d.grewByGuess
}

// listOfOne is what MinItems, MaxItems and UniqueItems see when a single value was sent for a list.
var listOfOne = []byte("[0]")

// atLoneValue reports whether to read the next value as a list of one element.
// Inside another list that would be ambiguous: [1,2] could be [[1],[2]] or [[1,2]].
func (d *Decoder) atLoneValue() bool {
	kind := d.in.Kind()
	if kind == jsonscan.Array || kind == jsonscan.Null || d.strict || len(d.path) > 0 && d.top().index != inObject {
		return false
	}
	before := d.in.Mark
	_, isJSONText := d.wrapped(jsonscan.Array)
	d.in.Rewind(before)
	return !isJSONText
}

// Append adds a zero element to *list and returns its address.
func Append[S ~[]E, E any](list *S) *E {
	if len(*list) == cap(*list) {
		// append grows a large slice by only a quarter, which leaves copies of four times its size behind.
		*list = slices.Grow(*list, len(*list))
	}
	var zero E
	*list = append(*list, zero)
	return &(*list)[len(*list)-1]
}

// DecodeArray reads an array of exactly len(v) elements.
func DecodeArray[E any](d *Decoder, v []E, decode func(*Decoder, *E) Value) Value {
	t := d.Tuple(len(v), len(v))
	for t.Next() {
		decode(d, &v[t.Index])
	}
	return t.Value()
}

// Tuple steps through an array in which each position has its own type.
type Tuple struct {
	// Index is the position that the caller must decode next.
	Index int

	d           *Decoder
	frame       frame
	least, most int
	defaults    []string
	length      int
	phase       phase
	// end is the place after the closing bracket, while defaults are read.
	end jsonscan.Mark
}

// Tuple starts reading an array of least to most elements. A negative most means
// no limit. Each default is the JSON for that position, or "" if it has none.
func (d *Decoder) Tuple(least, most int, defaults ...string) Tuple {
	t := Tuple{d: d, least: least, most: most, defaults: defaults}
	if d.openArray(&t.frame) {
		t.phase = reading
	}
	return t
}

// Next reports whether there is another position to decode.
func (t *Tuple) Next() bool {
	d := t.d
	for t.phase == reading {
		if !d.nextItem() {
			t.phase, t.length, t.end = fillingDefaults, d.top().index+1, d.in.Mark
			break
		}
		t.Index = d.top().index
		if t.Index < t.most || t.most < 0 && d.spend(guessedItemBytes) {
			return true
		}
		d.in.Raw()
	}
	for t.phase == fillingDefaults && d.top().index+1 < len(t.defaults) && d.running() {
		d.top().index++
		t.Index = d.top().index
		if t.defaults[t.Index] != "" {
			d.enterDefault(t.end, t.defaults[t.Index])
			return true
		}
	}
	return false
}

// Value ends the tuple, once Next is false.
func (t *Tuple) Value() Value {
	if t.phase == notOpen {
		return Value{}
	}
	got := t.length
	t.d.top().index = got - 1
	t.d.in.Rewind(t.end)
	value := t.d.close(&t.frame)
	whole := Value{t: &t.d.tracker}
	switch {
	case !t.d.running():
	case t.least == t.most && got != t.least:
		return t.d.fail("expected exactly " + counted(t.least, "item") + ", got " + strconv.Itoa(got))
	case got < t.least:
		return whole.atLeast(t.least, got, "item")
	case t.most >= 0 && got > t.most:
		return whole.atMost(t.most, got, "item")
	}
	return value
}

// DecodeNullable reads a value or null into the parts of a runtime.Nullable.
func DecodeNullable[T any](d *Decoder, v *T, present, null *bool, decode func(*Decoder, *T) Value) Value {
	*present, *null = true, d.Null()
	if *null {
		return d.null()
	}
	return decode(d, v)
}

func (t *tracker) null() Value { return t.scalar([]byte("null")) }
