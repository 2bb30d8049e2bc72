// Package sorted sorts for the generator. The functions of package slices are
// generic, so each package that calls one compiles its own copy of the algorithm.
// Those of package sort are compiled once, which shortens every user's first build.
package sorted

import (
	"slices"
	"sort"
)

// InPlace sorts list, and keeps equal elements in their order.
func InPlace[T any](list []T, compare func(a, b T) int) {
	sort.SliceStable(list, func(i, j int) bool { return compare(list[i], list[j]) < 0 })
}

// Copy is like InPlace, but sorts a copy. It returns nil for an empty list.
func Copy[T any](list []T, compare func(a, b T) int) []T {
	copied := append([]T(nil), list...)
	InPlace(copied, compare)
	return copied
}

// Distinct returns a sorted copy of texts, without repeats. It returns nil for an empty list.
// If it were inlined, each caller's package would compile the generic sort again.
//
//go:noinline
func Distinct(texts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}

// Keys returns the keys of m in order.
func Keys[V any](m map[string]V) []string {
	keys := make([]string, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	return Distinct(keys)
}
