package wire

import (
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
)

// view is what an Encoder leaves out of a result, for a tool with fields or budget=.
type view struct {
	// wanted is indexed by the choices of the argument "fields". If it is empty, all are wanted.
	wanted []bool

	budget int // 0 if there is none
	offset int
	paged  bool
	// total is the length of the list that EncodeTrimmed was given, and ends
	// holds the position in the output after each element that it wrote.
	total int
	ends  []int
}

func (v *view) reset() { *v = view{wanted: v.wanted[:0], ends: v.ends[:0]} }

// Choose makes Wants true only for the chosen paths of the argument "fields",
// and returns e. If there are none it uses defaults, and without those, all paths.
func (e *Encoder) Choose(chosen []int, defaults ...int) *Encoder {
	if len(chosen) == 0 {
		chosen = defaults
	}
	for _, choice := range chosen {
		for len(e.view.wanted) <= choice {
			e.view.wanted = append(e.view.wanted, false)
		}
		e.view.wanted[choice] = true
	}
	return e
}

// Wants reports whether the caller chose any of these paths, or chose nothing and so gets everything.
func (e *Encoder) Wants(choices ...int) bool {
	wanted := e.view.wanted
	for _, choice := range choices {
		if choice < len(wanted) && wanted[choice] {
			return true
		}
	}
	return len(wanted) == 0
}

// Budget keeps the result, an object, within size bytes, and returns e. It does
// so by dropping elements from the end of the list that EncodeTrimmed writes,
// but never the first one. The result then gets the key "result_truncated".
func (e *Encoder) Budget(size int) *Encoder {
	e.view.budget = size
	return e
}

// HasBudget reports whether Budget was called for this result.
func (e *Encoder) HasBudget() bool { return e.view.budget > 0 }

// From makes EncodeTrimmed skip offset elements, and returns e. A shortened
// result then also tells the offset at which to continue.
func (e *Encoder) From(offset int) *Encoder {
	e.view.offset, e.view.paged = offset, true
	return e
}

// EncodeTrimmed is EncodeSlice for the one list of a result that Budget
// shortens. It stops at the first element that does not fit.
func EncodeTrimmed[S ~[]E, E any](e *Encoder, v *S, encode func(*Encoder, *E) Value) Value {
	if !e.Array() {
		return Value{}
	}
	list, replyLimit := *v, e.maxBytes
	e.view.total = len(list)
	for i := e.view.offset; i < len(list) && e.running(); i++ {
		encode(e.Item(), &list[i])
		if e.fits(0) {
			e.view.ends = append(e.view.ends, len(e.out))
			// With the budget as the limit, a large element is abandoned as soon as it passes it.
			e.maxBytes = min(replyLimit, e.view.budget)
		} else if len(e.view.ends) > 0 {
			e.dropElement()
			break
		}
	}
	e.maxBytes = replyLimit
	if len(e.view.ends) > 0 {
		e.tooLarge, e.stopped = false, false
	}
	return e.EndArray()
}

// dropElement removes what has been written of the open array's current element.
func (e *Encoder) dropElement() {
	e.out = e.out[:e.view.ends[len(e.view.ends)-1]]
	e.top().index--
	e.discriminator = "" // the element may have stopped between Variant and Object
	// These are keyed by addresses in the output, which other values will take.
	e.hashes, e.length, e.floatBits = nil, cachedInt{}, cachedInt{}
}

// applyBudget runs before the result's closing brace is written. EncodeTrimmed
// could not know the size of what follows the list, so this drops more elements
// if it must, and then says what is missing.
func (e *Encoder) applyBudget() {
	v := &e.view
	kept := len(v.ends)
	if kept == 0 {
		return
	}
	listEnd := v.ends[kept-1]
	after := len(e.out) - listEnd + len("}")
	var buffer [128]byte
	notice := v.appendNotice(buffer[:0], kept)
	for kept > 1 && v.ends[kept-1]+after+len(notice) > v.budget {
		kept--
		notice = v.appendNotice(buffer[:0], kept)
	}
	e.out = append(slices.Delete(e.out, v.ends[kept-1], listEnd), notice...)
}

// appendNotice appends the member "result_truncated", unless the kept elements reach the end of the list.
func (v *view) appendNotice(out []byte, kept int) []byte {
	next := v.offset + kept
	if next == v.total {
		return out
	}
	out = strconv.AppendInt(append(out, `,"`+resultfit.TruncatedKey+`":{"returned":`...), int64(kept), 10)
	out = strconv.AppendInt(append(out, `,"total":`...), int64(v.total), 10)
	if v.paged {
		out = strconv.AppendInt(append(out, `,"next_offset":`...), int64(next), 10)
	}
	return append(out, '}')
}
