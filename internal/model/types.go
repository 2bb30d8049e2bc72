package model

import (
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Kind is the form that a type takes on the wire.
type Kind uint8

// The kinds. The comments name the fields of Type that each one uses.
const (
	Invalid  Kind = iota
	Bool          //
	Int           // Bits
	Uint          // Bits
	Float         // Bits
	String        //
	Bytes         // a slice of bytes, as base64
	Time          // time.Time
	Duration      // time.Duration
	Number        // json.Number
	BigInt        // big.Int
	Any           // an interface with no methods
	Raw           // json.RawMessage
	Text          // has MarshalText or UnmarshalText
	Custom        // has MarshalJSON or UnmarshalJSON; Keywords.JSON is set
	Pointer       // Elem
	Nullable      // runtime.Nullable: Elem
	Slice         // Elem
	Array         // Elem, Len
	Map           // Key, Elem
	Struct        // Body.Fields
	Tuple         // Body.Fields, Body.Rest
	Union         // Body.Variants, Body.Discriminator
)

// Type is a Go type with the keywords that apply to it. Types form a graph,
// cyclic where they are recursive.
//
// Every plain use of a Go type shares one *Type, so the pointer is its identity
// and gets one codec. A field that adds keywords has a shallow copy of its own,
// whose Origin is the shared node. Keywords never sit on a Pointer or a
// Nullable, but on (a copy of) what it holds.
type Type struct {
	Kind   Kind
	Go     *GoType // nil for the parameters of a config
	Pos    diag.Position
	Origin *Type

	Bits int // 8, 16, 32 or 64; int, uint and uintptr count as 64
	Len  int
	Key  *Type // String, Int, Uint or Text
	Elem *Type
	Body *Body

	Keywords Keywords
	Enum     *Enum // on String, Int, Uint and Text

	// Validate is set if the type itself declares Validate() error. Promoted
	// methods are in Body.Embedded.
	Validate bool
}

// Body is the inside of a struct, tuple or union. Copies of a Type share it.
type Body struct {
	Fields   []*Field // in the order that encoding/json writes them
	Embedded [][]Step // embedded values that declare Validate() error, innermost first
	Rest     bool     // a tuple's last field is a Slice that takes the remaining elements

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

	// Required is the outcome of pointers, omitempty, omitzero, a default,
	// Nullable, an embedded pointer on Path, and the words required and optional.
	// In a tuple, it is false for the trailing omitempty positions and the rest.
	Required bool
	// Omit says when the field is left out of a result: if any one test holds.
	// It is empty on a required field. A Nullable needs none.
	Omit   []ZeroTest
	Quoted bool   // the ",string" option, where encoding/json honours it
	Header string // the x-mcp-header name, or ""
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

// The ways.
const (
	ZeroCompare   ZeroHow = iota // v == the zero value; the type is comparable
	ZeroNil                      // v == nil
	ZeroLen                      // len(v) == 0
	ZeroMethod                   // v.IsZero()
	ZeroNilMethod                // v == nil || v.IsZero()
	ZeroFields                   // a struct that == cannot compare: all of Fields hold
)

// Variant is one member of a union.
type Variant struct {
	Name    string // the discriminator's value
	Type    *Type  // a named type; a Struct if the union has a discriminator
	Pointer bool   // only the pointer to it implements the interface
	Pos     diag.Position
}

// Enum is the set of a type's constants.
type Enum struct {
	Values []EnumValue // in source order, each wire value once
	Open   bool        // the values are only examples
	ByName bool        // an Int or Uint that travels as the strings in Values
	Titles bool        // in a form: oneOf of const and title
	Legacy bool        // in a form: enumNames
}

// EnumValue is one constant.
type EnumValue struct {
	Wire    *jsontree.Value // a string, or a number for an open integer enum
	Const   string          // the constant's name, if generated code can refer to it
	Literal string          // its Go value, as a literal
	Doc     string
}

// Keywords are JSON Schema's keywords, as a directive or a config gave them.
// Numbers are jsontree numbers, so that they stay exact. Zero means not given.
type Keywords struct {
	Pos diag.Position // of the last directive that added to them

	Title       string
	Description string
	Default     *jsontree.Value
	Examples    []*jsontree.Value
	Deprecated  bool

	Minimum, Maximum                   *jsontree.Value
	ExclusiveMinimum, ExclusiveMaximum *jsontree.Value
	MultipleOf                         []*jsontree.Value // a type's and a field's both hold

	MinLength, MaxLength *int
	Patterns             []string // ECMA-262; a type's and a field's both hold
	Format               string

	MinItems, MaxItems *int
	UniqueItems        bool

	// OneOf is the enum keyword. It replaces the values of Type.Enum, and is a subset of them.
	OneOf []*jsontree.Value
	// Closed makes a Struct refuse unknown keys.
	Closed bool
	// JSON is the whole schema of a Custom, Text, Raw or Any type. Only Title,
	// Description, Default, Examples and Deprecated go with it.
	JSON *jsontree.Value
}
