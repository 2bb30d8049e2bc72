package schemadoc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// Canonical returns a string that is the same for two values if and only if they are equal as JSON.
func Canonical(v *jsontree.Value) string {
	var b strings.Builder
	writeCanonical(&b, v)
	return b.String()
}

func writeCanonical(b *strings.Builder, v *jsontree.Value) {
	switch number := v.Rat(); {
	case number != nil:
		b.WriteString(number.RatString())
	case v.Kind() == jsontree.Array:
		b.WriteByte('[')
		for _, item := range v.Items() {
			writeCanonical(b, item)
			b.WriteByte(',')
		}
		b.WriteByte(']')
	case v.Kind() == jsontree.Object:
		b.WriteByte('{')
		for _, member := range SortedMembers(v) {
			b.WriteString(jsontree.Quote(member.Key))
			writeCanonical(b, member.Value)
			b.WriteByte(',')
		}
		b.WriteByte('}')
	default:
		b.WriteString(v.String())
	}
}

// SortedMembers returns an object's members in the order of their keys.
func SortedMembers(v *jsontree.Value) []jsontree.Member {
	byKey := func(a, b jsontree.Member) int { return cmp.Compare(a.Key, b.Key) }
	return sorted.Copy(v.Members(), byKey)
}

// Same reports whether two values are equal as JSON. Unlike Value.Equal, it is not quadratic in the
// number of an object's keys.
func Same(a, b *jsontree.Value) bool { return a == b || Canonical(a) == Canonical(b) }

// Distinct returns the values without duplicates.
func Distinct(values []*jsontree.Value) []*jsontree.Value {
	if len(values) < 2 {
		return values
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(v *jsontree.Value) bool {
		key := Canonical(v)
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
}

// Keys returns an object's keys, in order.
func Keys(object *jsontree.Value) []string {
	var names []string
	for _, m := range object.Members() {
		names = append(names, m.Key)
	}
	return names
}

// ByKey indexes an object, for a caller that looks up many of its keys.
func ByKey(object *jsontree.Value) map[string]*jsontree.Value {
	values := make(map[string]*jsontree.Value, len(object.Members()))
	for _, m := range object.Members() {
		values[m.Key] = m.Value
	}
	return values
}

// SetOf returns a set of the names.
func SetOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// Filter returns a shallow copy of an object, with the keys that pass a test.
func Filter(object *jsontree.Value, keep func(key string) bool) *jsontree.Value {
	members := slices.DeleteFunc(slices.Clone(object.Members()), func(m jsontree.Member) bool { return !keep(m.Key) })
	return jsontree.NewObject(members...)
}

// Only returns a shallow copy of an object, with just some keys.
func Only(object *jsontree.Value, keys ...string) *jsontree.Value { return Filter(object, among(keys)) }

// Without returns a shallow copy of an object, without the given keys.
func Without(object *jsontree.Value, keys ...string) *jsontree.Value {
	listed := among(keys)
	return Filter(object, func(key string) bool { return !listed(key) })
}

// among returns a function that reports whether a key is in the list. It uses a set for a long list.
func among(keys []string) func(string) bool {
	const short = 16
	if len(keys) <= short {
		return func(key string) bool { return slices.Contains(keys, key) }
	}
	set := SetOf(keys)
	return func(key string) bool { return set[key] }
}
