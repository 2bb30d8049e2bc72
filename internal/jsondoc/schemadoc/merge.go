package schemadoc

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// linkedKeywords are groups of keywords that change one another's meaning, so
// a keyword cannot move into a schema that has another of its group.
var linkedKeywords = [][]string{
	{"properties", "patternProperties", "additionalProperties"},
	{"prefixItems", "items", "additionalItems"},
	{"contains", "minContains", "maxContains"},
	{"if", "then", "else"},
}

// Combine returns a schema for a property that has to match both a and b.
type Combine func(a, b *jsontree.Value) *jsontree.Value

// Merge joins two schema objects that both apply to a value. It returns a copy
// of a with b's keywords added, and the keywords of b that could not be added
// without changing the meaning. Where both have an annotation, a's is kept.
// It calls combine for each property that both declare.
func Merge(a, b *jsontree.Value, combine Combine) (merged, rest *jsontree.Value) {
	var blocked []string
	for _, group := range linkedKeywords {
		if HasAny(a, group...) {
			blocked = append(blocked, group...)
		}
	}
	merged = Without(a)
	var added, left []jsontree.Member
	known := ByKey(a)
	for _, m := range b.Members() {
		switch existing := known[m.Key]; {
		case m.Key == "properties" && existing != nil && !describesOtherKeys(a) && !describesOtherKeys(b):
			merged.Set(m.Key, MergeProperties(combine, existing, m.Value))
		case slices.Contains(blocked, m.Key):
			left = append(left, m)
		case existing == nil:
			added = append(added, m)
		case m.Key == "required":
			merged.Set(m.Key, jsontree.NewArray(Distinct(slices.Concat(existing.Items(), m.Value.Items()))...))
		case m.Key == "type" && len(sharedTypes(a, b)) > 0:
			SetTypes(merged, sharedTypes(a, b))
		case Constrains(m.Key) && !Same(existing, m.Value):
			left = append(left, m)
		}
	}
	return jsontree.NewObject(slices.Concat(merged.Members(), added)...), jsontree.NewObject(left...)
}

// describesOtherKeys reports whether a schema says anything about keys outside its "properties".
func describesOtherKeys(schema *jsontree.Value) bool {
	return HasAny(schema, "patternProperties", "additionalProperties")
}

// MergeProperties joins the values of several "properties" keywords. It calls
// combine for a name that more than one of them has.
func MergeProperties(combine Combine, lists ...*jsontree.Value) *jsontree.Value {
	var merged []jsontree.Member
	index := map[string]int{}
	for _, list := range lists {
		for _, m := range list.Members() {
			if i, known := index[m.Key]; known {
				merged[i].Value = combine(merged[i].Value, m.Value)
				continue
			}
			index[m.Key] = len(merged)
			merged = append(merged, m)
		}
	}
	return jsontree.NewObject(merged...)
}

// sharedTypes returns the types that both schemas allow.
func sharedTypes(a, b *jsontree.Value) []string {
	allows := func(schema *jsontree.Value, name string) bool {
		return HasType(schema, name) || name == "integer" && HasType(schema, "number")
	}
	var shared []string
	for _, name := range slices.Concat(Types(a), Types(b)) {
		if allows(a, name) && allows(b, name) && !slices.Contains(shared, name) {
			shared = append(shared, name)
		}
	}
	return shared
}

// MergeAllOf merges the members of a schema's allOf into the schema itself, in
// place. Keywords that cannot be merged stay in the allOf.
func MergeAllOf(schema *jsontree.Value) {
	var left []*jsontree.Value
	gatherProperties(schema.Get("allOf").Items())
	for pending := Take(schema, "allOf").Get("allOf").Items(); len(pending) > 0; pending = pending[1:] {
		member := pending[0]
		if len(member.Members()) > 0 && !HasAny(member, "unevaluatedItems", "unevaluatedProperties") {
			pending = append(pending, Take(member, "allOf").Get("allOf").Items()...)
			merged, rest := Merge(schema, member, MergeInto)
			*schema, *member = *merged, *rest
		}
		if member.IsFalse() || len(member.Members()) > 0 {
			left = append(left, member)
		}
	}
	if len(left) > 0 {
		schema.Set("allOf", jsontree.NewArray(left...))
	}
}

// MergeInto is a Combine that changes a to include b, and returns a. It changes b too.
func MergeInto(a, b *jsontree.Value) *jsontree.Value {
	switch {
	case a.IsTrue():
		*a = *b
	case a.Kind() == jsontree.Object:
		Conjoin(a, b)
		MergeAllOf(a)
	}
	return a
}

// gatherProperties moves the properties and required lists of an allOf's
// members into one member. Merging them one by one would take quadratic time.
func gatherProperties(members []*jsontree.Value) {
	members = slices.DeleteFunc(slices.Clone(members), func(member *jsontree.Value) bool {
		return !member.Has("properties") || describesOtherKeys(member) || member.Has("unevaluatedProperties")
	})
	if len(members) < 2 {
		return
	}
	var properties, required []*jsontree.Value
	for _, member := range members {
		taken := Take(member, "properties", "required")
		properties = append(properties, taken.Get("properties"))
		required = append(required, taken.Get("required").Items()...)
	}
	members[0].Set("properties", MergeProperties(MergeInto, properties...))
	if len(required) > 0 {
		members[0].Set("required", jsontree.NewArray(Distinct(required)...))
	}
}
