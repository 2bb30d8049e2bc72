package diff

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// keysOf returns the keys that any of the objects has, sorted.
func keysOf(objects ...*jsontree.Value) []string {
	var keys []string
	for _, object := range objects {
		keys = append(keys, schemadoc.Keys(object)...)
	}
	return sortedSet(keys)
}

func sortedSet(lists ...[]string) []string {
	all := slices.Concat(lists...)
	return sorted.Distinct(all)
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

// valueSet holds JSON values by their canonical text. A nil set contains every value.
type valueSet map[string]*jsontree.Value

func newValueSet(values ...*jsontree.Value) valueSet {
	set := make(valueSet, len(values))
	for _, value := range values {
		set[schemadoc.Canonical(value)] = value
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
