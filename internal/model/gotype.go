package model

import (
	"unicode"
	"unicode/utf8"
)

// GoKind is the form of a Go type expression.
type GoKind uint8

// The forms.
const (
	GoNamed   GoKind = iota // Name, Package and Args; predeclared types and "any" have no Package
	GoPointer               // Elem
	GoSlice                 // Elem
	GoArray                 // Len, Elem
	GoMap                   // Key, Elem
	GoStruct                // Fields
	GoChan                  // Elem, Name: "chan", "<-chan" or "chan<-"
	GoFunc                  // Params, Results, Variadic
	GoIface                 // Fields: methods, whose Type is a GoFunc, and embedded interfaces
)

// GoType says how generated code writes a type.
type GoType struct {
	Kind        GoKind
	Name        string
	Package     string // import path
	PackageName string
	Args        []*GoType
	Len         int
	Key, Elem   *GoType
	Fields      []GoField

	Params, Results []*GoType
	Variadic        bool // the last of Params is a GoSlice

	// Hidden marks a type that the generated file cannot name, such as an
	// unexported type of another package. Only scalars, Text and Custom types may
	// be hidden, and only as the type of a field or behind the field's pointer,
	// because there Go infers the type.
	Hidden bool

	// Shape is the underlying GoStruct of a Struct or Tuple that this module
	// declares, with every field, exported or not. Generated code asserts it,
	// so that it stops compiling when the struct changes. It is set only on
	// Type.Go itself, and is nil if a field's type
	// cannot be written in a way that suits every build.
	Shape *GoType
	// Embeds are the structs of this module that the type embeds, at any
	// depth, each with its Shape.
	Embeds []*GoType
}

// GoField is a field of a struct type expression, or a method of an interface.
type GoField struct {
	Name string // "" if embedded
	Type *GoType
	Tag  string
}

// Label returns an identifier that stands for the type, such as PageUser for
// Page[User]. Two types may share one.
func (g *GoType) Label() string {
	if g == nil {
		return ""
	}
	switch g.Kind {
	case GoNamed:
		first, size := utf8.DecodeRuneInString(g.Name)
		label := string(unicode.ToUpper(first)) + g.Name[size:]
		for _, arg := range g.Args {
			label += arg.Label()
		}
		return label
	case GoPointer:
		return g.Elem.Label()
	case GoSlice, GoArray:
		return g.Elem.Label() + "List"
	case GoMap:
		return g.Elem.Label() + "Map"
	default:
		return "Struct"
	}
}
