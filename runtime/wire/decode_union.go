package wire

import (
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// Variant looks ahead for a union's discriminator, and returns which of names
// it holds. The caller then decodes that variant's struct. If it holds none,
// Variant reports that, skips the value and returns "".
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
	if d.in.Rewind(before); name == "" {
		d.in.Raw()
		return ""
	}
	d.discriminator = discriminator
	return name
}

// seek reads on in the open object, up to the value of key.
func (d *Decoder) seek(key string) bool {
	for found, ok := d.in.Key(); ok; found, ok = d.in.Key() {
		if string(found) == key {
			return true
		}
		d.passOver()
	}
	return false
}

// worthRemembering is the size from which looking a value up is cheaper than reading it again.
const worthRemembering = 256

// passOver skips a value, and remembers the sizes of the large ones in it.
// Without that, unions nested n deep whose discriminators come last would
// have their innermost value scanned n times.
func (d *Decoder) passOver() {
	kind := d.in.Kind()
	if kind == jsonscan.Invalid {
		d.in.Raw()
		return
	}
	start, place := d.in.Offset(), d.in.Next()
	if size, known := d.sizes[place]; known {
		d.in.Advance(start + size)
		return
	}
	switch kind {
	case jsonscan.Object:
		d.in.Object()
		for _, ok := d.in.Key(); ok; _, ok = d.in.Key() {
			d.passOver()
		}
	case jsonscan.Array:
		for d.in.Array(); d.in.Item(); {
			d.passOver()
		}
	default:
		d.in.Raw()
	}
	if size := d.in.Offset() - start; size >= worthRemembering && d.in.Err() == nil {
		if d.sizes == nil {
			d.sizes = map[*byte]int{}
		}
		d.sizes[place] = size
	}
}

// Kind returns which of kinds the next value has, for a union with no
// discriminator. They are "boolean", "number", "string", "array" and "object".
// If it has none, Kind reports that, skips the value and returns "".
func (d *Decoder) Kind(kinds ...string) string {
	if kind := typeNames[d.in.Kind()]; slices.Contains(kinds, kind) {
		return kind
	}
	d.mismatch(describeTypes(kinds))
	return ""
}
