package model

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Held returns the type behind any pointers and Nullables, which has the keywords.
func (t *Type) Held() *Type {
	// Elem is nil only while a recursive type is being built.
	for (t.Kind == Pointer || t.Kind == Nullable) && t.Elem != nil {
		t = t.Elem
	}
	return t
}

// NonNil returns the type behind one pointer, or t if it is none.
func (t *Type) NonNil() *Type {
	if t.Kind == Pointer {
		return t.Elem
	}
	return t
}

// Shared returns the node whose codec serves t: its origin, if t only adds annotations.
func (t *Type) Shared() *Type {
	// Only a list that annotates its own elements, and holds itself, nests deeper.
	const mostNesting = 64
	for t.Origin != nil && sameChecks(t, t.Origin, mostNesting) {
		t = t.Origin
	}
	return t
}

func sameChecks(a, b *Type, depth int) bool {
	if a == b {
		return true
	}
	return a != nil && b != nil && depth > 0 && a.Kind == b.Kind && a.Enum == b.Enum && a.Body == b.Body &&
		a.Keywords.sameChecks(&b.Keywords) && sameChecks(a.Elem, b.Elem, depth-1) && sameChecks(a.Key, b.Key, depth-1)
}

func (k *Keywords) sameChecks(o *Keywords) bool {
	sameCount := func(a, b *int) bool { return a == b || a != nil && b != nil && *a == *b }
	return k.Minimum.Equal(o.Minimum) && k.Maximum.Equal(o.Maximum) &&
		k.ExclusiveMinimum.Equal(o.ExclusiveMinimum) && k.ExclusiveMaximum.Equal(o.ExclusiveMaximum) &&
		slices.EqualFunc(k.MultipleOf, o.MultipleOf, (*jsontree.Value).Equal) &&
		sameCount(k.MinLength, o.MinLength) && sameCount(k.MaxLength, o.MaxLength) &&
		slices.Equal(k.Patterns, o.Patterns) && k.Format == o.Format &&
		sameCount(k.MinItems, o.MinItems) && sameCount(k.MaxItems, o.MaxItems) && k.UniqueItems == o.UniqueItems &&
		slices.EqualFunc(k.OneOf, o.OneOf, (*jsontree.Value).Equal) && k.Closed == o.Closed && k.JSON.Equal(o.JSON)
}

// Constrains reports whether any of the keywords can make a value invalid.
func (k *Keywords) Constrains() bool { return !k.sameChecks(&Keywords{}) }

// Children returns the types that a value of t holds directly.
func (t *Type) Children() []*Type {
	var children []*Type
	for _, child := range []*Type{t.Key, t.Elem} {
		if child != nil {
			children = append(children, child)
		}
	}
	if t.Body != nil {
		for _, field := range t.Body.Fields {
			children = append(children, field.Type)
		}
		for _, variant := range t.Body.Variants {
			children = append(children, variant.Type)
		}
	}
	return children
}

// Values returns the only values that t allows, or nil if it is no closed enum.
func (t *Type) Values() []*jsontree.Value {
	if t.Keywords.OneOf != nil || t.Enum == nil || t.Enum.Open {
		return t.Keywords.OneOf
	}
	return t.Enum.wires()
}

// Examples returns the sample values of t: its own, or else the constants of an open enum.
func (t *Type) Examples() []*jsontree.Value {
	if t.Keywords.Examples != nil || t.Enum == nil || t.Values() != nil {
		return t.Keywords.Examples
	}
	return t.Enum.wires()
}

func (e *Enum) wires() []*jsontree.Value {
	values := make([]*jsontree.Value, len(e.Values))
	for i, value := range e.Values {
		values[i] = value.Wire
	}
	return values
}

// ByName reports whether t is an integer enum that travels as strings.
func (t *Type) ByName() bool { return t.Enum != nil && t.Enum.ByName }

// JSONKind returns the one kind of JSON that t takes on the wire, or Absent if it can take several.
func (t *Type) JSONKind() jsontree.Kind {
	if t.Keywords.JSON != nil {
		return kindsByTypeName[t.Keywords.JSON.Get("type").Text()]
	}
	switch t.Kind {
	case Bool:
		return jsontree.Bool
	case Int, Uint, Float, Number, BigInt:
		if t.ByName() {
			return jsontree.String
		}
		return jsontree.Number
	case String, Bytes, Time, Duration, Text:
		return jsontree.String
	case Slice, Array, Tuple:
		return jsontree.Array
	case Map, Struct:
		return jsontree.Object
	case Union:
		if t.Body.Discriminator != "" {
			return jsontree.Object
		}
	default:
	}
	return jsontree.Absent
}

var kindsByTypeName = map[string]jsontree.Kind{
	"boolean": jsontree.Bool, "integer": jsontree.Number, "number": jsontree.Number,
	"string": jsontree.String, "array": jsontree.Array, "object": jsontree.Object,
}

// TakesNull reports whether null is one of the values of t in an input.
func (t *Type) TakesNull() bool {
	switch {
	case t.Kind == Pointer:
		return t.Elem.TakesNull()
	case t.Keywords.JSON != nil:
		return AllowsNull(t.Keywords.JSON)
	}
	return t.Kind == Nullable || t.Kind == Any || t.Kind == Raw
}

// AllowsNull reports whether a json= schema accepts null.
func AllowsNull(schema *jsontree.Value) bool {
	isNull := func(v *jsontree.Value) bool { return v.Kind() == jsontree.Null }
	refusesNull := func(v *jsontree.Value) bool { return !AllowsNull(v) }
	for _, member := range schema.Members() {
		value, allowed := member.Value, true
		switch member.Key {
		case "type":
			allowed = value.Text() == "null" || slices.Contains(value.Strings(), "null")
		case "const":
			allowed = isNull(value)
		case "enum":
			allowed = slices.ContainsFunc(value.Items(), isNull)
		case "anyOf", "oneOf":
			allowed = slices.ContainsFunc(value.Items(), AllowsNull)
		case "allOf":
			allowed = !slices.ContainsFunc(value.Items(), refusesNull)
		case "not":
			allowed = refusesNull(value)
		}
		if !allowed {
			return false
		}
	}
	return !schema.IsFalse()
}

// Default returns the JSON that stands in for the field when it is absent, or nil.
func (f *Field) Default() *jsontree.Value { return f.Type.Held().Keywords.Default }

// BehindPointer reports whether the field comes from an embedded pointer, and
// so is missing from a result in which that is nil.
func (f *Field) BehindPointer() bool {
	return slices.ContainsFunc(f.Path, func(step Step) bool { return step.Pointer })
}

// Written returns the field's type as a result has it: a pointer that is left
// out when nil is never null.
func (f *Field) Written() *Type {
	if len(f.Omit) > 0 {
		return f.Type.NonNil()
	}
	return f.Type
}

// Positions splits a tuple's fields into its fixed positions and its rest, which may be nil.
func (b *Body) Positions() (fixed []*Field, rest *Field) {
	if !b.Rest {
		return b.Fields, nil
	}
	return b.Fields[:len(b.Fields)-1], b.Fields[len(b.Fields)-1]
}

// Length returns the fewest and the most elements of a tuple. Most is -1 if there is no limit.
func (b *Body) Length() (least, most int) {
	fixed, rest := b.Positions()
	for i, field := range fixed {
		if field.Required {
			least = i + 1
		}
	}
	if rest == nil {
		return least, len(fixed)
	}
	counts := rest.Type.Keywords
	if counts.MinItems != nil && *counts.MinItems > 0 {
		least = len(fixed) + *counts.MinItems
	}
	if counts.MaxItems != nil {
		return least, len(fixed) + *counts.MaxItems
	}
	return least, -1
}

// WrapsResult reports whether a tool's result is no object, and so is sent as {"result": …}.
func (h *Handler) WrapsResult() bool { return h.Value.NonNil().JSONKind() != jsontree.Object }

// ResultKey holds a result that is no object.
const ResultKey = "result"
