package wire

import (
	"cmp"
	"slices"
)

// EncodeSlice writes an array. Nil is the empty array.
func EncodeSlice[S ~[]E, E any](e *Encoder, v *S, encode func(*Encoder, *E) Value) Value {
	return EncodeArray(e, *v, encode)
}

// EncodeSliceOrNull is like [EncodeSlice], but writes null for nil.
func EncodeSliceOrNull[S ~[]E, E any](e *Encoder, v *S, encode func(*Encoder, *E) Value) Value {
	if *v == nil {
		return e.Null()
	}
	return EncodeSlice(e, v, encode)
}

// EncodeArray writes the elements of v as an array.
func EncodeArray[E any](e *Encoder, v []E, encode func(*Encoder, *E) Value) Value {
	if !e.Array() {
		return Value{}
	}
	EncodeItems(e, v, encode)
	return e.EndArray()
}

// EncodeItems adds the elements of v to the open array.
func EncodeItems[E any](e *Encoder, v []E, encode func(*Encoder, *E) Value) {
	for i := 0; i < len(v) && e.running(); i++ {
		encode(e.Item(), &v[i])
	}
}

// EncodePointer writes null for nil, or else the value.
func EncodePointer[P ~*T, T any](e *Encoder, v *P, encode func(*Encoder, *T) Value) Value {
	if *v == nil {
		return e.Null()
	}
	return encode(e, *v)
}

// EncodeNonNil writes the value behind a pointer whose schema has no null.
func EncodeNonNil[P ~*T, T any](e *Encoder, v *P, encode func(*Encoder, *T) Value) Value {
	if *v == nil {
		return e.fail("expected a value, got nil")
	}
	return encode(e, *v)
}

// EncodeNullable writes the parts of a runtime.Nullable as null or as the value.
func EncodeNullable[T any](e *Encoder, v *T, present, null bool, encode func(*Encoder, *T) Value) Value {
	if !present || null {
		return e.Null()
	}
	return encode(e, v)
}

type mapEntry[V any] struct {
	key   string
	value V
}

// EncodeMap writes an object with its keys sorted. Nil is the empty object.
func EncodeMap[M ~map[K]V, K comparable, V any](
	e *Encoder, v *M, encodeKey func(*Encoder, *K) Value, encodeValue func(*Encoder, *V) Value,
) Value {
	if !e.fits(len(*v)) || !e.Object() {
		return Value{}
	}
	entries := sortedEntries(e, *v, encodeKey)
	for i := 0; i < len(entries) && e.running(); i++ {
		e.Key(entries[i].key)
		if i > 0 && entries[i].key == entries[i-1].key {
			e.fail("two keys of the map are both written this way")
		}
		encodeValue(e, &entries[i].value)
	}
	return e.EndObject()
}

// sortedEntries sorts a map by its keys' JSON text. To get that text, it
// encodes each key and then removes it from the output again.
func sortedEntries[K comparable, V any](e *Encoder, v map[K]V, encodeKey func(*Encoder, *K) Value) []mapEntry[V] {
	entries := make([]mapEntry[V], 0, len(v))
	start := len(e.out)
	e.top().key = "(key)"
	var (
		key   K
		value V
	)
	for key, value = range v {
		if written := encodeKey(e, &key); written.t != nil {
			entries = append(entries, mapEntry[V]{string(written.text()), value})
		}
		e.out = e.out[:start]
	}
	slices.SortFunc(entries, func(a, b mapEntry[V]) int { return cmp.Compare(a.key, b.key) })
	return entries
}
