package model

import (
	"math"
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Held returns the type inside any wrappers, such as pointers. That type has the keywords.
func (t *Type) Held() *Type {
	// Elem is nil only while a recursive type is being built.
	for t.Is(Wrapper) && t.Elem != nil {
		t = t.Elem
	}
	return t
}

// NonNil returns the type behind one pointer, or t if t is not a pointer.
func (t *Type) NonNil() *Type {
	if t.Kind == Pointer {
		return t.Elem
	}
	return t
}

// Encoded returns the type that a Mapped type is encoded as, or t if t is not Mapped.
func (t *Type) Encoded() *Type {
	for t.Kind == Mapped && t.Elem != nil { // as in Held
		t = t.Elem
	}
	return t
}

// InResult returns t with the keywords that it has in a result.
func (t *Type) InResult() *Type {
	if t.ResultJSON == nil {
		return t
	}
	result := *t
	result.Keywords = Keywords{JSON: t.ResultJSON}
	for _, keyword := range KeywordTable {
		if values := t.Keywords.Get(keyword); keyword.Role == Annotation && values != nil {
			result.Keywords.Add(keyword, values[0])
		}
	}
	return &result
}

// Shared returns the node whose codec is used for t. That is the origin of t if
// t only adds annotations to it, and otherwise t.
func (t *Type) Shared() *Type {
	// The limit ends the comparison for a list that contains itself and annotates its own elements.
	const maxNesting = 64
	for t.Origin != nil && sameChecks(t, t.Origin, maxNesting) {
		t = t.Origin
	}
	return t
}

func sameChecks(a, b *Type, depth int) bool {
	if a == b {
		return true
	}
	return a != nil && b != nil && depth > 0 && a.Kind == b.Kind && a.Enum == b.Enum && a.Body == b.Body &&
		a.RefusesNull == b.RefusesNull && a.Keywords.sameChecks(&b.Keywords) &&
		sameChecks(a.Elem, b.Elem, depth-1) && sameChecks(a.Key, b.Key, depth-1)
}

// Children returns the types that a value of t holds directly.
func (t *Type) Children() []*Type {
	var children []*Type
	for _, child := range []*Type{t.Key, t.Elem} {
		if child != nil {
			children = append(children, child)
		}
	}
	if t.Body != nil {
		for _, field := range t.Body.AllFields() {
			children = append(children, field.Type)
		}
		for _, variant := range t.Body.Variants {
			children = append(children, variant.Type)
		}
	}
	return children
}

// Values returns the only values that t allows, or nil if it is not a closed enum.
func (t *Type) Values() []*jsontree.Value {
	if t.Keywords.Enum != nil || t.Enum == nil || t.Enum.Open {
		return t.Keywords.Enum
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

// ByName reports whether t is an integer enum that is encoded as the names of its constants.
func (t *Type) ByName() bool { return t.Enum != nil && t.Enum.ByName }

// IntegerRange returns the least and the greatest value of an Int or a Uint.
func (t *Type) IntegerRange() (lowest, highest *jsontree.Value) {
	allOnes := uint64(math.MaxUint64) >> (64 - t.Bits)
	if t.Kind == Uint {
		return jsontree.NewInt(0), jsontree.NewNumber(strconv.FormatUint(allOnes, 10))
	}
	lowest = jsontree.NewNumber("-" + strconv.FormatUint(allOnes/2+1, 10))
	return lowest, jsontree.NewNumber(strconv.FormatUint(allOnes/2, 10))
}

// TakesNull reports whether null is a valid value of t in arguments.
func (t *Type) TakesNull() bool {
	switch {
	case t.Kind == Pointer || t.Kind == Mapped:
		return t.Elem.TakesNull()
	case t.Keywords.JSON != nil:
		return AllowsNull(t.Keywords.JSON)
	}
	return t.Is(AcceptsNull) && !t.RefusesNull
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

// Default returns the JSON that is used when the field is absent, or nil. A
// required field's default is only listed in the schema.
func (f *Field) Default() *jsontree.Value { return f.Type.Held().Keywords.Default }

// BehindPointer reports whether the field comes from an embedded pointer.
// A result leaves the field out when that pointer is nil.
func (f *Field) BehindPointer() bool {
	return slices.ContainsFunc(f.Path, func(step Step) bool { return step.Pointer })
}

// Written returns the type of the field in a result. It drops a pointer that
// is left out when nil, since such a field is never null.
func (f *Field) Written() *Type {
	if len(f.Omit) > 0 {
		return f.Type.NonNil()
	}
	return f.Type
}

// AllFields returns the fields, followed by Extra if there is one.
func (b *Body) AllFields() []*Field {
	if b.Extra == nil {
		return b.Fields
	}
	return append(slices.Clip(b.Fields), b.Extra)
}

// Positions splits a tuple's fields into its fixed positions and its rest field, which may be nil.
func (b *Body) Positions() (fixed []*Field, rest *Field) {
	if !b.Rest {
		return b.Fields, nil
	}
	return b.Fields[:len(b.Fields)-1], b.Fields[len(b.Fields)-1]
}

// Length returns the minimum and maximum length of a tuple. The maximum is -1 if there is no limit.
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

// WrapsResult reports whether a tool's result is not an object, and so is sent as {"result": …}.
func (h *Handler) WrapsResult() bool { return h.Value.NonNil().JSONKind() != jsontree.Object }

// ResultKey is the property that holds a result that is not an object.
const ResultKey = "result"
