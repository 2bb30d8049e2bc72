package wire

import (
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// Variant looks ahead for a union's discriminator, and returns which of names
// is its value. The caller then decodes that variant's struct. If none matches,
// Variant records a problem, skips the value and returns "".
func (d *Decoder) Variant(discriminator string, names ...string) string {
	before := d.in.Mark
	var f frame
	if !d.openObject(&f) {
		return ""
	}
	d.top().key = discriminator
	var name string
	if d.seek(discriminator) {
		DecodeEnum(d, &name, names...)
	} else if d.running() {
		d.fail(missing + "; it is " + oneOf(names))
	}
	d.pop()
	d.in.Rewind(before)
	if name == "" {
		d.in.Raw()
		return ""
	}
	d.discriminator = discriminator
	return name
}

// seek skips members of the open object until it reaches the value of key.
func (d *Decoder) seek(key string) bool {
	for found, ok := d.in.Key(); ok; found, ok = d.in.Key() {
		if string(found) == key {
			return true
		}
		d.skipValue()
	}
	return false
}

// minCachedSize is the size in bytes from which a cache lookup is cheaper than scanning a value again.
const minCachedSize = 256

// skipValue skips a value, and remembers the sizes of the large ones in it.
// Without that, unions nested n deep whose discriminators come last would
// have their innermost value scanned n times.
//
// It returns how many of the value's bytes are in the cache. Only the other
// bytes count towards caching the value around it, which keeps the cache small
// when many brackets surround little else.
func (d *Decoder) skipValue() (cached int) {
	kind := d.in.Kind()
	if kind == jsonscan.Invalid {
		d.in.Raw()
		return 0
	}
	start, place := d.in.Offset(), d.in.Next()
	if size, known := d.sizes[place]; known {
		d.in.Advance(start + size)
		return size
	}
	switch kind {
	case jsonscan.Object:
		d.in.Object()
		for d.in.SkipKey() {
			cached += d.skipValue()
		}
	case jsonscan.Array:
		for d.in.Array(); d.in.Item(); {
			cached += d.skipValue()
		}
	default:
		d.in.Raw()
	}
	if size := d.in.Offset() - start; size-cached >= minCachedSize && d.in.Err() == nil {
		if d.sizes == nil {
			d.sizes = map[*byte]int{}
		}
		d.sizes[place], cached = size, size
	}
	return cached
}

// Kind returns which of kinds the next value has, for a union with no
// discriminator. They are "null", "boolean", "number", "string", "array" and "object".
// If none matches, Kind records a problem, skips the value and returns "".
func (d *Decoder) Kind(kinds ...string) string {
	if kind := typeNames[d.in.Kind()]; slices.Contains(kinds, kind) {
		return kind
	}
	d.mismatch(describeTypes(kinds))
	return ""
}
