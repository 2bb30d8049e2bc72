package emit

import "github.com/dave/jennifer/jen"

// place is where a Go value lives: an addressable expression, or a pointer to it.
type place struct {
	code      *jen.Statement
	isPointer bool
}

func variable(code *jen.Statement) place { return place{code: code} }

func pointerTo(code *jen.Statement) place { return place{code: code, isPointer: true} }

// operand returns a copy of the expression, for uses where Go dereferences a
// pointer implicitly: selecting a field, calling a method or slicing an array.
//
//go:noinline
func (p place) operand() *jen.Statement { return jen.Add(p.code) }

//go:noinline
func (p place) address() *jen.Statement {
	if p.isPointer {
		return p.operand()
	}
	return jen.Op("&").Add(p.code)
}

//go:noinline
func (p place) value() *jen.Statement {
	if p.isPointer {
		return jen.Op("*").Add(p.code)
	}
	return p.operand()
}

func (p place) field(name string) place { return variable(p.operand().Dot(name)) }
