package wire

import (
	"errors"
	"strconv"
	"unsafe"
)

// A few bytes of JSON can stand for a large Go value: "{}," for any struct, for
// example. So the decoder counts what it allocates, and stops at a limit.

const (
	// guessedFieldBytes is counted for each field of a struct whose memory may not
	// have been counted. Files from the first release of mcpgen allocate pointers
	// and union variants without telling the decoder their size.
	guessedFieldBytes = 16
	// guessedItemBytes is counted for each element of a tuple's open end, for the same reason.
	guessedItemBytes = 8
	// interfaceBytes is the most that a pointer to a value, or an interface that holds it, can take.
	interfaceBytes = 16
)

// MaxBytes limits the memory that the input and the values decoded from it may
// take together, and returns d. The limit stays after a Reset, which starts the
// count again. It does not cover what a type's own unmarshal method allocates.
func (d *Decoder) MaxBytes(limit int) *Decoder {
	d.maxBytes, d.bytesLeft = limit, limit-d.inputSize
	return d
}

// Counted counts *p, which was just allocated, against the decoder's memory limit, and returns p.
func Counted[T any](d *Decoder, p *T) *T {
	d.spend(sizeOf[T]())
	d.counted = true
	return p
}

// Alloc returns the value that *p points to. If *p is nil, it allocates one and
// counts it against the decoder's memory limit.
func Alloc[P ~*T, T any](d *Decoder, p *P) *T {
	if *p == nil {
		*p = Counted(d, new(T))
	}
	return *p
}

func sizeOf[T any]() int {
	var p *T
	return int(unsafe.Sizeof(*p))
}

// spend counts bytes against the limit. Past it, it stops the decoder and returns false.
func (d *Decoder) spend(bytes int) bool {
	if bytes > d.bytesLeft {
		return d.overspent()
	}
	d.bytesLeft -= bytes
	return true
}

// spendEach is spend for count values, with no overflow.
func (d *Decoder) spendEach(count, size int) bool {
	if count > d.bytesLeft/size {
		return d.overspent()
	}
	return d.spend(count * size)
}

func (d *Decoder) overspent() bool {
	limit := "the limit of " + strconv.Itoa(d.maxBytes) + " bytes of memory"
	d.in.Stop(errors.New("the arguments would take more than " + limit + "; send less at a time"))
	return d.running()
}

// mapCost approximates the memory of a Go map.
type mapCost struct{ empty, slot, indirect int }

func costOfMap[K, V any]() mapCost {
	const header, largestInline, pointer = 48, 128, 8
	if size := sizeOf[V](); size > largestInline {
		return mapCost{empty: header + size, slot: sizeOf[K]() + pointer + 1, indirect: size}
	}
	return mapCost{empty: header, slot: sizeOf[K]() + sizeOf[V]() + 1}
}

// entry is the cost of adding to a map that has n entries. A map starts with
// eight slots, and a larger one keeps up to about half of its slots free.
func (c mapCost) entry(n int) int {
	const firstSlots = 8
	switch {
	case n == 0:
		return firstSlots*c.slot + c.indirect
	case n < firstSlots:
		return c.indirect
	}
	return 2*c.slot + c.indirect
}
