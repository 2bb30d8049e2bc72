package schemadoc

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Discriminator returns the first candidate property that tells the branches
// of a union apart, because each branch fixes it to a different value. It
// returns "" if there is none.
//
// valueOf returns the value that a property's schema is fixed to, or nil. It
// is [OnlyValue], unless the caller follows references or accepts fewer values.
func Discriminator(
	branches []*jsontree.Value, candidates []string, valueOf func(property *jsontree.Value) *jsontree.Value,
) string {
	properties := make([]map[string]*jsontree.Value, len(branches))
	for i, branch := range branches {
		properties[i] = ByKey(branch.Get("properties"))
	}
	for _, name := range candidates {
		var values []*jsontree.Value
		for _, declared := range properties {
			value := valueOf(declared[name])
			if value == nil {
				break
			}
			values = append(values, value)
		}
		if len(Distinct(values)) == len(branches) {
			return name
		}
	}
	return ""
}

// OnlyValue returns the value of a const, or of an enum with one value. Otherwise it returns nil.
func OnlyValue(schema *jsontree.Value) *jsontree.Value {
	if values := AllowedValues(schema); len(values) == 1 {
		return values[0]
	}
	return nil
}

// RequiredByAll returns the properties that every branch requires. There must be at least one branch.
func RequiredByAll(branches []*jsontree.Value) []string {
	names := branches[0].Get("required").Strings()
	for _, branch := range branches[1:] {
		required := SetOf(branch.Get("required").Strings())
		names = slices.DeleteFunc(names, func(name string) bool { return !required[name] })
	}
	return names
}

// Possible returns the branches of a union, without those that no value can
// match. Zod writes such a branch, {"not": {}}, for undefined.
func Possible(branches []*jsontree.Value) []*jsontree.Value {
	return slices.DeleteFunc(slices.Clone(branches), IsNever)
}
