// Package jsontree holds JSON documents as trees that keep the order of keys
// and the exact text of numbers. Schemas and contracts are built from them.
package jsontree

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds. Absent is the kind of a nil *Value.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String returns the kind's name in JSON Schema's "type" keyword.
func (k Kind) String() string {
	return [...]string{"absent", "null", "boolean", "number", "string", "array", "object"}[k]
}

// Value is one JSON value. A nil *Value is an absent value. Methods that only read accept nil, so
// lookups can be chained: v.Get("a").Get("b").Text().
type Value struct {
	kind    Kind
	text    string
	items   []*Value
	members []Member
}

// Member is one key of an object, with its value.
type Member struct {
	Key   string
	Value *Value
}

// NewNull returns null.
func NewNull() *Value { return &Value{kind: Null, text: "null"} }

// NewBool returns true or false.
func NewBool(b bool) *Value { return &Value{kind: Bool, text: strconv.FormatBool(b)} }

// NewInt returns a number.
func NewInt(n int) *Value { return NewNumber(strconv.Itoa(n)) }

// NewNumber returns a number. The literal must be a valid JSON number.
func NewNumber(literal string) *Value { return &Value{kind: Number, text: literal} }

// NewString returns a string.
func NewString(s string) *Value { return &Value{kind: String, text: s} }

// NewArray returns an array.
func NewArray(items ...*Value) *Value { return &Value{kind: Array, items: items} }

// NewStrings returns an array of strings.
func NewStrings(texts ...string) *Value {
	array := NewArray()
	for _, text := range texts {
		array.Append(NewString(text))
	}
	return array
}

// NewObject returns an object. The keys must differ.
func NewObject(members ...Member) *Value { return &Value{kind: Object, members: members} }

// Kind returns the JSON type.
func (v *Value) Kind() Kind {
	if v == nil {
		return Absent
	}
	return v.kind
}

// IsTrue reports whether v is the boolean true.
func (v *Value) IsTrue() bool { return v.Kind() == Bool && v.text == "true" }

// IsFalse reports whether v is the boolean false.
func (v *Value) IsFalse() bool { return v.Kind() == Bool && v.text == "false" }

// Text returns the content of a string, and "" for any other kind.
func (v *Value) Text() string {
	if v.Kind() != String {
		return ""
	}
	return v.text
}

// maxExponent keeps a literal such as 1e999999999 from being expanded.
const maxExponent = 10000

// Rat returns the exact value of a number. It is nil for any other kind, and
// for an exponent too large to expand.
func (v *Value) Rat() *big.Rat {
	if v.Kind() != Number {
		return nil
	}
	if i := strings.IndexAny(v.text, "eE"); i >= 0 {
		if exp, err := strconv.Atoi(v.text[i+1:]); err != nil || exp > maxExponent || exp < -maxExponent {
			return nil
		}
	}
	r, _ := new(big.Rat).SetString(v.text)
	return r
}

// Int returns the value of a whole number that fits an int.
func (v *Value) Int() (n int, ok bool) {
	r := v.Rat()
	if r == nil || !r.IsInt() {
		return 0, false
	}
	n, err := strconv.Atoi(r.Num().String())
	return n, err == nil
}

// Items returns the elements of an array. The slice is not a copy.
func (v *Value) Items() []*Value {
	if v == nil {
		return nil
	}
	return v.items
}

// Strings returns the elements of an array that are strings.
func (v *Value) Strings() []string {
	var texts []string
	for _, item := range v.Items() {
		if item.Kind() == String {
			texts = append(texts, item.text)
		}
	}
	return texts
}

// Members returns the members of an object, in order. The slice is not a copy.
func (v *Value) Members() []Member {
	if v == nil {
		return nil
	}
	return v.members
}

// Get returns the value of an object's key, or nil.
func (v *Value) Get(key string) *Value {
	if i := v.index(key); i >= 0 {
		return v.members[i].Value
	}
	return nil
}

// Has reports whether v is an object with that key.
func (v *Value) Has(key string) bool { return v.index(key) >= 0 }

func (v *Value) index(key string) int {
	return slices.IndexFunc(v.Members(), func(m Member) bool { return m.Key == key })
}

// Set sets a key's value and returns v. An existing key keeps its position, and a new one goes last. A
// nil value deletes the key.
func (v *Value) Set(key string, value *Value) *Value {
	switch i := v.index(key); {
	case value == nil:
		v.Delete(key)
	case i >= 0:
		v.members[i].Value = value
	default:
		v.members = append(v.members, Member{key, value})
	}
	return v
}

// Delete removes keys from an object.
func (v *Value) Delete(keys ...string) {
	v.members = slices.DeleteFunc(v.members, func(m Member) bool { return slices.Contains(keys, m.Key) })
}

// Append adds elements to an array.
func (v *Value) Append(items ...*Value) { v.items = append(v.items, items...) }

// Clone returns a deep copy.
func (v *Value) Clone() *Value {
	if v == nil {
		return nil
	}
	clone := &Value{kind: v.kind, text: v.text, items: slices.Clone(v.items), members: slices.Clone(v.members)}
	for i, item := range clone.items {
		clone.items[i] = item.Clone()
	}
	for i, member := range clone.members {
		clone.members[i].Value = member.Value.Clone()
	}
	return clone
}

// Equal reports whether two values are equal as JSON. It ignores the order of keys, and 1.0 equals 1.
func (v *Value) Equal(other *Value) bool {
	if v.Kind() != other.Kind() {
		return false
	}
	switch v.Kind() {
	case Absent:
		return true
	case Number:
		if v.text == other.text {
			return true
		}
		a, b := v.Rat(), other.Rat()
		return a != nil && b != nil && a.Cmp(b) == 0
	case Array:
		return slices.EqualFunc(v.items, other.items, (*Value).Equal)
	case Object:
		return len(v.members) == len(other.members) &&
			!slices.ContainsFunc(v.members, func(m Member) bool { return !m.Value.Equal(other.Get(m.Key)) })
	default:
		return v.text == other.text
	}
}
