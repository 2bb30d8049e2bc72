package parse

import (
	"go/types"
	"slices"
)

// Limits on the type arguments of an instance. Only a generic type that
// instantiates itself with ever larger arguments comes near them.
const (
	maxTypeDepth = 64
	maxTypeSize  = 2000
)

// endless reports whether t, or a struct that it embeds, is an instance of a
// generic type that grows without end. The compiler refuses such a type, but
// go/types would search it for a method forever.
func (p *parser) endless(t types.Type) bool {
	named, _ := t.(*types.Named)
	if named != nil && named.TypeArgs().Len() > 0 {
		obj := named.Obj()
		if !p.expanding[obj] && !fits(t, maxTypeDepth, new(maxTypeSize)) {
			p.expanding[obj] = true
			p.diags.Errorf(p.position(obj), "%s holds itself with ever larger type arguments, so its schema has no end; "+
				"use the same arguments at each level", obj.Name())
		}
		if p.expanding[obj] {
			return true
		}
	}
	embedded := embeddedTypes(t)
	if len(embedded) == 0 {
		return false
	}
	if verdict, known := p.embedders.At(t).(bool); known {
		return verdict
	}
	p.embedders.Set(t, false)
	for _, inner := range embedded {
		if p.endless(inner) {
			p.embedders.Set(t, true)
			return true
		}
	}
	return false
}

// fits reports whether t nests no deeper than depth, and contains at most budget
// types. It subtracts the types that it visits from budget.
func fits(t types.Type, depth int, budget *int) bool {
	*budget--
	if depth == 0 || *budget < 0 {
		return false
	}
	var parts []types.Type
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			parts = append(parts, arg)
		}
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Signature:
		parts = []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Type())
		}
	}
	return !slices.ContainsFunc(parts, func(part types.Type) bool { return !fits(part, depth-1, budget) })
}
