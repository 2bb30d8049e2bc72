package types

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

type value = *jsontree.Value

// A shape is a Go type, and what the test knows about it independently of mcpgen.
type shape struct {
	expr     string
	keywords []string      // for the //mcp:schema line of the field or type that uses it
	kind     jsontree.Kind // Absent if it takes every kind
	fields   []field       // of a struct
	elem     *shape        // of a slice, an array or a map

	// draw gives a valid value. Recursion ends where depth runs out.
	draw func(t *rapid.T, depth int) sample
	// adapt turns what encoding/json writes into what mcpgen should. It is nil where they agree.
	adapt func(standard value) value
	// excuse gives the documented exception that a value falls under, if any. It may be nil.
	excuse func(v value) exception

	nameable  bool // type N expr has the same form on the wire
	nilable   bool // a pointer or an interface
	isPointer bool
	isUnion   bool
	takesLone bool // a slice that may be sent as its only item
	isByte    bool // a slice of it is base64
	defaulted bool // a drawn value may be its default
}

// A sample is one value, written properly and as a sloppy host might.
type sample struct{ clean, sloppy value }

// An exception is a documented way in which the decoder and the schema differ.
type exception string

// The decoder refuses these, though the schema may not.
const (
	overflow     exception = "past the range of the Go type"
	vastExponent exception = "a big.Int whose exponent stands for hundreds of digits"
	leapSecond   exception = "a leap second in a time.Time"
	ajvFormat    exception = "a format that Ajv refuses"
	ownUnmarshal exception = "refused by the type's own UnmarshalText"
	nearMiss     exception = "a near miss of a key"
)

// The decoder accepts this, though the schema may not.
const hostKey exception = "a key with an underscore in a closed struct"

func (s *shape) adapted(standard value) value {
	if s.adapt == nil {
		return standard
	}
	return s.adapt(standard)
}

func (s *shape) excused(v value) exception {
	if s.excuse == nil || v == nil {
		return ""
	}
	return s.excuse(v)
}

// A builder draws the declarations of one argument struct.
type builder struct {
	t      *rapid.T
	prefix string
	count  int
	source strings.Builder
	// omittable holds the JSON names of fields that a result may leave out.
	omittable map[string]bool
	// hasOddArray is set once there is an array that == may not compare. mcpgen refuses omitzero on one.
	hasOddArray bool
}

// name returns an identifier that the package does not have yet.
func (b *builder) name(stem string) string {
	b.count++
	return fmt.Sprintf("%s%sN%d", stem, b.prefix, b.count)
}

func (b *builder) declare(format string, args ...any) {
	fmt.Fprintf(&b.source, format+"\n\n", args...)
}

func directive(keywords []string) string {
	if len(keywords) == 0 {
		return ""
	}
	return "//mcp:schema " + strings.Join(keywords, " ") + "\n"
}

// below draws evenly from [0, n). rapid's own integers favour small values, to help shrinking.
func below(t *rapid.T, n int) int {
	bits := 0
	for range 12 {
		if bits <<= 1; rapid.Bool().Draw(t, "bit") {
			bits++
		}
	}
	return bits % n
}

func oneIn(t *rapid.T, n int) bool { return below(t, n) == 0 }

func pick[T any](t *rapid.T, choices ...T) T { return choices[below(t, len(choices))] }

// shape draws any type. One that has keywords needs a field or a name to carry them.
func (b *builder) shape(depth int) *shape {
	if depth == 0 || oneIn(b.t, 3) {
		return b.scalar()
	}
	s := pick(b.t, b.slice, b.slice, b.array, b.dictionary, b.pointer, b.object,
		b.object, b.generic, b.tuple, b.taggedUnion, b.kindUnion)(depth - 1)
	if oneIn(b.t, 8) {
		return b.alias(s)
	}
	return s
}

// bare draws a type that needs nothing to carry its keywords.
func (b *builder) bare(depth int) *shape {
	for {
		if s := b.shape(depth); len(s.keywords) == 0 {
			return s
		} else if s.nameable {
			return b.named(s)
		}
	}
}

func (b *builder) named(s *shape) *shape {
	named := *s
	named.expr, named.keywords, named.nameable = b.name("Named"), nil, false
	b.declare("%stype %s %s", directive(s.keywords), named.expr, s.expr)
	return &named
}

func (b *builder) alias(s *shape) *shape {
	alias := *s
	alias.expr = b.name("Alias")
	b.declare("type %s = %s", alias.expr, s.expr)
	return &alias
}

// asText sometimes sends an array or an object as JSON text.
func asText(t *rapid.T, s sample) sample {
	if oneIn(t, 5) {
		s.sloppy = jsontree.NewString(s.sloppy.String())
	}
	return s
}

func isNull(v value) bool { return v.Kind() == jsontree.Null }

func mapItems(items []value, f func(value) value) value {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = f(item)
	}
	return jsontree.NewArray(items...)
}
