package wire

import (
	"bytes"
	"errors"
	"net"
	"time"
)

// DecodeConverted decodes a value of type W, and has convert store it in v.
// convert sees only values that passed their checks.
func DecodeConverted[T, W any](d *Decoder, v *T, decode func(*Decoder, *W) Value, convert func(*T, W) error) Value {
	var decoded W
	before := d.failures
	value := decode(d, &decoded)
	if !d.running() || d.failures > before {
		return Value{}
	}
	if err := convert(v, decoded); err != nil {
		return d.fail(withoutGoNames(err))
	}
	return value
}

// EncodeConverted writes the value that convert returns for v.
func EncodeConverted[T, W any](e *Encoder, v *T, encode func(*Encoder, *W) Value, convert func(*T) (W, error)) Value {
	converted, err := convert(v)
	if err != nil {
		return e.fail(err.Error())
	}
	return encode(e, &converted)
}

// DecodeSQLNull reads null or a value into the two fields of a type such as sql.NullString.
func DecodeSQLNull[T any](d *Decoder, v *T, valid *bool, decode func(*Decoder, *T) Value) Value {
	*valid = !d.Null()
	if !*valid {
		return d.null()
	}
	return decode(d, v)
}

// EncodeSQLNull writes the two fields of a type such as sql.NullString, as null or as the value.
func EncodeSQLNull[T any](e *Encoder, v *T, valid *bool, encode func(*Encoder, *T) Value) Value {
	if !*valid {
		return e.Null()
	}
	return encode(e, v)
}

// DecodeStandard reads a value with encoding/json. It is for a type whose
// method this package cannot call, such as Go 1.27's UnmarshalJSONFrom.
func DecodeStandard[T any](d *Decoder, v *T) Value {
	value := d.raw()
	if value.t == nil || !d.spend(len(value.raw)) {
		return Value{}
	}
	if err := UnmarshalAny(value.raw, v); err != nil {
		return d.fail(withoutGoNames(err))
	}
	return value
}

// EncodeStandard writes a value with encoding/json. It is for a type whose
// method this package cannot call, such as Go 1.27's MarshalJSONTo.
func EncodeStandard[T any](e *Encoder, v *T) Value {
	text, err := MarshalAny(v)
	if err != nil {
		return e.fail(err.Error())
	}
	return e.raw(text)
}

// DecodeDecimal is DecodeJSON for a number of arbitrary precision. It refuses a
// number such as 1e999999999, whose few bytes would stand for a great deal of work.
func DecodeDecimal[T any, P jsonUnmarshaler[T]](d *Decoder, v P) Value {
	return DecodeChecked(d, (*T)(v), isModestNumber, func(d *Decoder, v *T) Value { return DecodeJSON(d, P(v)) })
}

// isModestNumber checks the size of a number, which may be inside a string.
func isModestNumber(v Value) Value {
	const maxLength, maxExponentDigits = 10_000, 3
	text := v.raw
	if text[0] == '"' {
		text = v.text()
	}
	var exponent []byte
	if i := bytes.LastIndexAny(text, "eE"); i >= 0 {
		exponent = bytes.TrimLeft(text[i+1:], "+-0")
	}
	if len(text) > maxLength || len(exponent) > maxExponentDigits {
		return v.t.fail("expected a number of at most 10000 characters, with an exponent from -999 to 999")
	}
	return v
}

// FormatIPNet returns a network in CIDR notation, or "" for the zero value.
func FormatIPNet(network *net.IPNet) string {
	if network.IP == nil {
		return ""
	}
	return network.String()
}

// ParseIPNet is the inverse of FormatIPNet. Unlike net.ParseCIDR's network, the
// result keeps the host bits of an address such as 192.0.2.7/24.
func ParseIPNet(text string) (net.IPNet, error) {
	if text == "" {
		return net.IPNet{}, nil
	}
	ip, network, err := net.ParseCIDR(text)
	if err != nil {
		return net.IPNet{}, err
	}
	return net.IPNet{IP: ip[len(ip)-len(network.Mask):], Mask: network.Mask}, nil
}

// ParseHardwareAddr is net.ParseMAC, except that "" is the empty address.
func ParseHardwareAddr(text string) (net.HardwareAddr, error) {
	if text == "" {
		return nil, nil
	}
	return net.ParseMAC(text)
}

// ParseLocation is time.LoadLocation, except that it refuses "Local", since a
// caller does not know the server's time zone.
func ParseLocation(name string) (*time.Location, error) {
	if name == "Local" {
		return nil, errors.New(`expected the name of a time zone, such as "Europe/Paris", got "Local"`)
	}
	return time.LoadLocation(name)
}
