package wire

// This file handles a struct with a field that takes its unknown keys: a map or
// a jsontext.Value with Go 1.27's embed option.

import (
	"maps"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// ExtensibleObject starts reading an object whose unknown keys the caller decodes too.
func (d *Decoder) ExtensibleObject(fields []Field) Object {
	o := d.Object(fields)
	o.extensible = true
	return o
}

// isExtra reports whether an unknown key is data. A union's discriminator is
// not, nor is a key that a host has added to the arguments by itself.
func (o *Object) isExtra(key string) bool {
	fromHost := len(o.d.path) == 1 && !o.d.strict && isInjected(key)
	return !fromHost && (key != o.discriminator || key == "")
}

// DecodeExtra reads the value of an unknown key into a map.
func DecodeExtra[M ~map[K]V, K ~string, V any](d *Decoder, v *M, key string, decode func(*Decoder, *V) Value) {
	if !d.spend(costOfMap[K, V]().entry(len(*v))) {
		return
	}
	if *v == nil {
		*v = M{}
	}
	var value V
	decode(d, &value)
	(*v)[K(key)] = value
}

// DecodeExtraRaw adds an unknown key and its value to the JSON object in v.
func DecodeExtraRaw[T ~[]byte](d *Decoder, v *T, key string) {
	value := d.raw()
	if !d.spend(len(value.raw)) {
		return
	}
	object := append([]byte(*v), '{')
	if len(*v) > 0 {
		object = append(object[:len(*v)-len("}")], ',')
	}
	object = append(jsonscan.AppendString(object, key), ':')
	*v = append(append(object, value.raw...), '}')
}

// EncodeExtra adds the entries of a map to the open object, sorted by key. None may have a declared key.
func EncodeExtra[M ~map[K]V, K ~string, V any](e *Encoder, v *M, encode func(*Encoder, *V) Value, declared ...string) {
	for _, key := range slices.Sorted(maps.Keys(*v)) {
		if value := (*v)[key]; e.extraKey(string(key), declared) {
			encode(e, &value)
		}
	}
}

// EncodeExtraRaw adds the members of the JSON object in v, which may be empty, to the open object.
func EncodeExtraRaw[T ~[]byte](e *Encoder, v *T, declared ...string) {
	if len(*v) == 0 {
		return
	}
	e.top().key = "(embedded)"
	if err := jsonscan.Check([]byte(*v), e.maxDepth); err != nil {
		e.fail(err.Error())
		return
	}
	object := e.scalar(jsonscan.AppendCompact(nil, []byte(*v))).Type("object")
	for key, value := range object.members() {
		if e.extraKey(string(key), declared) {
			e.raw(value)
		}
	}
}

// extraKey writes a key, and reports whether its value is to be written.
func (e *Encoder) extraKey(key string, declared []string) bool {
	if !e.running() {
		return false
	}
	e.Key(key)
	if slices.Contains(declared, key) {
		e.fail("is both a field and a key of the embedded value")
		return false
	}
	return true
}
