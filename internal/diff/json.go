package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsontree"
)

// canonical returns a text that two values share exactly if they are equal as JSON.
func canonical(v *jsontree.Value) string {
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
		for _, member := range sortedMembers(v) {
			b.WriteString(jsontree.Quote(member.Key))
			writeCanonical(b, member.Value)
			b.WriteByte(',')
		}
		b.WriteByte('}')
	default:
		b.WriteString(v.String())
	}
}

func same(a, b *jsontree.Value) bool { return a == b || canonical(a) == canonical(b) }

func sortedMembers(v *jsontree.Value) []jsontree.Member {
	byKey := func(a, b jsontree.Member) int { return cmp.Compare(a.Key, b.Key) }
	return slices.SortedFunc(slices.Values(v.Members()), byKey)
}

// without returns a shallow copy of an object, less some keys.
func without(v *jsontree.Value, keys ...string) *jsontree.Value {
	rest := jsontree.NewObject(slices.Clone(v.Members())...)
	rest.Delete(keys...)
	return rest
}

// keysOf returns the keys that any of the objects has, sorted.
func keysOf(objects ...*jsontree.Value) []string {
	var keys []string
	for _, object := range objects {
		for _, member := range object.Members() {
			keys = append(keys, member.Key)
		}
	}
	return sortedSet(keys)
}

func sortedSet(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// distinct drops repeats in place, and keeps the order.
func distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		repeat := seen[item]
		seen[item] = true
		return repeat
	})
}

// valueSet holds JSON values by their canonical text. Nil stands for every value.
type valueSet map[string]*jsontree.Value

func newValueSet(values ...*jsontree.Value) valueSet {
	set := make(valueSet, len(values))
	for _, value := range values {
		set[canonical(value)] = value
	}
	return set
}

func (s valueSet) intersect(other valueSet) valueSet {
	switch {
	case s == nil:
		return other
	case other == nil:
		return s
	case len(other) < len(s):
		return other.intersect(s)
	}
	both := valueSet{}
	for key, value := range s {
		if other[key] != nil {
			both[key] = value
		}
	}
	return both
}

func (s valueSet) isEmpty() bool { return s != nil && len(s) == 0 }
