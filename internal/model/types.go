package model

import (
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Type is a Go type together with the keywords that apply to it. Types form a
// graph, which has cycles where a type is recursive.
//
// All uses of a Go type that add no keywords share one *Type, and so share one
// generated codec. A field that adds keywords gets a shallow copy, whose Origin
// is the shared node. Keywords are never stored on a wrapper, such as a Pointer,
// but on (a copy of) the type that it wraps.
type Type struct {
	Kind   Kind
	Go     *GoType // nil for the parameters of a config
	Pos    diag.Position
	Origin *Type

	Bits int // 8, 16, 32 or 64; int, uint and uintptr count as 64
	Len  int
	Key  *Type // String, Int, Uint or Text, or Mapped to one of them
	Elem *Type
	Body *Body

	Keywords Keywords
	Enum     *Enum // on String, Int, Uint and Text

	// Validate is set if the type itself declares Validate() error. Promoted
	// methods are in Body.Embedded.
	Validate bool

	// ViewPath is set on a copy that one tool's View has changed. It is the
	// handler's name and the copy's path in the result, such as "ListIssues.user".
	ViewPath string
	// Trimmed marks the Slice that View.Budget shortens.
	Trimmed bool

	Conversion *Conversion
	// Optional is set on a mapped type that can be null. A field of that type is optional, as a pointer is.
	Optional bool
	// ResultJSON, if it is set, is the whole schema in results, in place of the keywords.
	ResultJSON *jsontree.Value
	// Decoder and Encoder, if they are set, replace the Codec of the type's kind in one direction.
	Decoder, Encoder string

	WellKnown *WellKnown // nil for a scalar
	// NilIsEmpty is set on a Pointer inside a protobuf message. It is never null: nil is encoded as the zero value.
	NilIsEmpty bool

	// Mirrors is set on a copy that is made for the typed client. It is the server's type.
	Mirrors *Type
	// ReadsNull is set on such a copy of a Pointer in a result, where null is decoded as nil.
	ReadsNull bool
	// NilIsNull is set on a Slice in the output of an SDK's typed handler. It is encoded as null if it is nil.
	NilIsNull bool
	// RefusesNull is set on a SQLNull in arguments whose validator tags ask for a value.
	RefusesNull bool
}

// Conversion says how generated code gets from a type to its Elem and back.
type Conversion struct {
	Field          string // the Go field that holds the Elem, or "" if functions convert it
	Encode, Decode *Func  // one may be nil, if that direction is not used
}

// Func is a function that converts a value to or from the type that it is encoded as.
type Func struct {
	Name    *GoType // written like a named type, with any type arguments; nil for a method
	Method  string  // a method of the value, which takes no arguments
	Pointer bool    // it takes or returns a pointer to the value
	Error   bool    // it also returns an error
}

// Body holds the members of a struct, tuple or union. Copies of a Type share it.
type Body struct {
	Fields   []*Field // in the order that encoding/json writes them
	Embedded [][]Step // embedded values that declare Validate() error, innermost first
	Rest     bool     // a tuple's last field is a Slice that takes the remaining elements
	// Extra holds the keys of a struct that no other field has, or is nil. It is
	// a Map or a Raw, in a field with Go 1.27's embed option.
	Extra   *Field
	Message bool // the struct is a protobuf message

	Discriminator string // "" if variants are told apart by JSON kind
	Variants      []Variant
}

// Field is a property of an object or a position of a tuple. A field's own
// description, default and constraints are in Type.Keywords.
type Field struct {
	Name string // in JSON
	Path []Step // from the struct to the field, through embedded structs
	Type *Type
	Pos  diag.Position

	// Choices, if set, are indexes of View.Choices. A result has the
	// field only if the caller chose one of them, or chose nothing.
	Choices []int
	// InOwnArgs marks a field of View.Args whose Path starts at the handler's own arguments.
	InOwnArgs bool

	// Required is true if the field must be present. That follows from pointers,
	// omitempty, omitzero, a default, Nullable, an embedded pointer on Path, and
	// the keys required and optional. In a tuple, it is false for the trailing
	// omitempty positions and for the rest field.
	Required bool
	// Omit leaves the field out of a result when any one of its tests is true.
	// It is empty for a required field, and for a Nullable, which knows whether it is present.
	Omit   []ZeroTest
	Quoted bool   // the ",string" option, where encoding/json honours it
	Header string // the x-mcp-header name, or ""

	// Proto is set on each field of a protobuf message. It, and not Omit, then says when a result has the field.
	Proto *ProtoField
}

// Step is one selector on the way to a field.
type Step struct {
	Name    string
	Pointer bool // an embedded pointer, which may be nil
}

// ZeroTest tells generated code how to see, with no reflection, that a value is
// empty (omitempty) or zero (omitzero).
type ZeroTest struct {
	How    ZeroHow
	Name   string     // inside Fields: the Go field under test
	Fields []ZeroTest // for ZeroFields
}

// ZeroHow is a way to test a value.
type ZeroHow uint8

// The ways to test a value.
const (
	ZeroCompare   ZeroHow = iota // v == the zero value; the type is comparable
	ZeroNil                      // v == nil
	ZeroLen                      // len(v) == 0
	ZeroMethod                   // v.IsZero()
	ZeroNilMethod                // v == nil || v.IsZero()
	ZeroFields                   // a struct that == cannot compare: every test in Fields is true
	ZeroReflect                  // by reflection, which only the typed client uses
)

// Variant is one member of a union.
type Variant struct {
	Name    string // the discriminator's value
	Type    *Type  // a named type; a Struct if the union has a discriminator
	Pointer bool   // only a pointer to the type implements the interface
	Pos     diag.Position
}

// Enum is the set of a type's constants.
type Enum struct {
	Values []EnumValue // in source order, without duplicates
	Open   bool        // the values are only examples
	ByName bool        // an Int or Uint that is encoded as the strings in Values
	Titles bool        // in a form: oneOf of const and title
	Legacy bool        // in a form: enumNames
	// Inferred is true if no //mcp:enum marks the type, and its constants alone made it an enum.
	Inferred bool
	// Protobuf is true if the names are those of a .proto file. See Type.AllowsNumbers.
	Protobuf bool
}

// EnumValue is one constant.
type EnumValue struct {
	Wire    *jsontree.Value // a string, or a number for an open integer enum
	Const   string          // the constant's name, if generated code can refer to it
	Literal string          // its Go value, as a literal
	Doc     string
}
