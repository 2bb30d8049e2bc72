package runtime

import "github.com/mcpgen/mcpgen/runtime/wire"

// Nullable is a field that can be absent, null or a value. The zero Nullable is absent.
type Nullable[T any] struct {
	// Value is the zero T unless the field is present and not null.
	Value T
	// Present is true for a value and for null.
	Present bool
	// Null is true for null.
	Null bool
}

// NullableOf returns a Nullable that holds value.
func NullableOf[T any](value T) Nullable[T] { return Nullable[T]{Value: value, Present: true} }

// Null returns a Nullable that is null.
func Null[T any]() Nullable[T] { return Nullable[T]{Present: true, Null: true} }

// Get returns the value, and whether there is one.
func (n Nullable[T]) Get() (value T, ok bool) { return n.Value, n.Present && !n.Null }

// IsZero reports whether the field is absent, so that omitzero leaves it out.
func (n Nullable[T]) IsZero() bool { return !n.Present && !n.Null }

// MarshalJSON lets encoding/json write a Nullable. Generated code does not call it.
func (n Nullable[T]) MarshalJSON() ([]byte, error) {
	if value, ok := n.Get(); ok {
		return wire.MarshalAny(&value)
	}
	return []byte("null"), nil
}

// UnmarshalJSON lets encoding/json read a Nullable. Generated code does not call it.
func (n *Nullable[T]) UnmarshalJSON(data []byte) error {
	*n = Nullable[T]{Present: true, Null: string(data) == "null"}
	if n.Null {
		return nil
	}
	return wire.UnmarshalAny(data, &n.Value)
}
