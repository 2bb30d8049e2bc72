package wire

import "bytes"

// raw reads any value, as it is written.
func (d *Decoder) raw() Value {
	raw := d.in.Unique()
	if !d.running() {
		return Value{}
	}
	return d.scalar(raw)
}

// DecodeRaw keeps any value as it is written, for a json.RawMessage.
func DecodeRaw[T ~[]byte](d *Decoder, v *T) Value {
	value := d.raw()
	if !d.spend(len(value.raw)) {
		return Value{}
	}
	*v = bytes.Clone(value.raw)
	return value
}

type jsonUnmarshaler[T any] interface {
	*T
	UnmarshalJSON([]byte) error
}

// DecodeJSON reads a value with the type's UnmarshalJSON.
func DecodeJSON[T any, P jsonUnmarshaler[T]](d *Decoder, v P) Value {
	value := d.raw()
	if value.t == nil || !d.spend(len(value.raw)) {
		return Value{}
	}
	if err := v.UnmarshalJSON(bytes.Clone(value.raw)); err != nil {
		return d.fail(withoutGoNames(err))
	}
	return value
}

// DecodeChecked decodes a value only if it passes check, so that a type's own
// unmarshal method never sees input that its schema refuses.
func DecodeChecked[T any](d *Decoder, v *T, check Check, decode func(*Decoder, *T) Value) Value {
	before := d.in.Mark
	raw := d.in.Unique()
	if !d.running() || !d.passes(check, raw) {
		return Value{}
	}
	d.in.Rewind(before)
	return decode(d, v)
}
