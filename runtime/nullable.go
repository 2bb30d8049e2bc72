package runtime

// Nullable is a field that can be absent, null or a value. The zero Nullable is absent.
type Nullable[T any] struct {
	// Value is the zero T unless the field is present and not null.
	Value T
	// Present is true for a value and for null.
	Present bool
	Null    bool
}
