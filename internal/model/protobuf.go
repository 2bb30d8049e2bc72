package model

// A protobuf message is a Struct whose fields each have a ProtoField. The
// well-known types that wrap one field, such as StringValue, are Mapped to that field.

// ProtoField says how generated code reads and writes a field of a protobuf message.
type ProtoField struct {
	Alias string // the name in the .proto file, if it differs from the JSON name
	Oneof string // the name of the oneof that the field is in, or ""

	// Wrapper is set for a member of a oneof in the open API. The field's Path is
	// then the interface field of the message, and the field of the Wrapper.
	Wrapper *GoType
	// Get and Set are the field's methods in the opaque and hybrid APIs, which
	// have no Path. Has is set too if the value alone does not show whether it is set.
	Get, Set, Has string
	// Unset tests the value, unless Wrapper or Has tells whether the field is set.
	Unset ZeroHow
}

// WellKnown says which parts of a well-known type its codec works on. One of the fields is set.
type WellKnown struct {
	// Parts are the Go fields that the type's functions in package wire take, such as Seconds and Nanos.
	Parts []string
	// Cases are the members of the oneof in google.protobuf.Value. Each is another kind of JSON.
	Cases []*Field
	// Registry is set for google.protobuf.Any, whose content has a type that is
	// known only when the program runs. Package protojson reads and writes it.
	Registry bool
}

// AllowsNumbers reports whether t is a protobuf enum, in which a value that has no name is encoded as its number.
func (t *Type) AllowsNumbers() bool {
	return t.Enum != nil && t.Enum.Protobuf && t.Keywords.Enum == nil
}

// IsMessage reports whether t is a protobuf message that is encoded field by field.
func (t *Type) IsMessage() bool { return t.Body != nil && t.Body.Message }
