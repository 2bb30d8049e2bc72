package wire

// This file has what only a typed client needs. It decodes results and encodes arguments.

// DecodePointer reads null as nil, and any other value into a new T.
func DecodePointer[P ~*T, T any](d *Decoder, v *P, decode func(*Decoder, *T) Value) Value {
	if d.Null() {
		return d.null()
	}
	return decode(d, Alloc(d, v))
}

// Problems is Err for a value that is not a tool's result, and has no limit on its size.
func (e *Encoder) Problems() error { return e.err("") }
