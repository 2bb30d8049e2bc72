package parse

import (
	"go/types"

	"github.com/mcpgen/mcpgen/internal/model"
)

// settleOmit decides when an optional field of type t is left out of a result.
func (p *parser) settleOmit(field *model.Field, s *slot, t *model.Type) {
	if t.Kind == model.Nullable || t.Kind == model.Invalid {
		return
	}
	goType := s.field().Type()
	add := func(test model.ZeroTest) {
		if len(field.Omit) == 0 || field.Omit[0].How != test.How {
			field.Omit = append(field.Omit, test)
		}
	}
	// A nil union has no JSON, so an optional one is left out whatever its tag says.
	if how, ok := emptyTest(goType); ok && (s.has("omitempty") || t.Kind == model.Union && !s.has("omitzero")) {
		add(model.ZeroTest{How: how})
	}
	if !s.has("omitzero") {
		return
	}
	if hasMethod(goType, isZero) {
		add(model.ZeroTest{How: zeroMethod(goType)})
	} else if test, ok := p.zeroTest(goType); ok {
		add(test)
	} else {
		p.fields[field].problems[output] = "is omitzero, but generated code cannot see whether a " + p.typeName(goType) +
			" is zero; make the field a pointer, " +
			"or give the type an IsZero method"
	}
}

// emptyTest returns the test for omitempty. A struct is never empty, nor is an array with elements.
func emptyTest(t types.Type) (model.ZeroHow, bool) {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return model.ZeroCompare, true
	case *types.Pointer, *types.Interface:
		return model.ZeroNil, true
	case *types.Slice, *types.Map:
		return model.ZeroLen, true
	case *types.Array:
		return model.ZeroLen, u.Len() == 0
	}
	return 0, false
}

func zeroMethod(t types.Type) model.ZeroHow {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Interface:
		return model.ZeroNilMethod
	}
	return model.ZeroMethod
}

// zeroTest returns the test for the zero value of t, as reflect.Value.IsZero means it.
func (p *parser) zeroTest(t types.Type) (model.ZeroTest, bool) {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Interface, *types.Slice, *types.Map, *types.Signature, *types.Chan:
		return model.ZeroTest{How: model.ZeroNil}, true
	}
	if types.Comparable(t) {
		return model.ZeroTest{How: model.ZeroCompare}, true
	}
	body, ok := t.Underlying().(*types.Struct)
	if !ok {
		array, ok := t.Underlying().(*types.Array)
		return model.ZeroTest{How: model.ZeroLen}, ok && array.Len() == 0
	}
	all := model.ZeroTest{How: model.ZeroFields}
	for v := range body.Fields() {
		if v.Name() == "_" {
			continue
		}
		test, ok := p.zeroTest(v.Type())
		if !ok || !p.canSelect(v) {
			return all, false
		}
		test.Name = v.Name()
		all.Fields = append(all.Fields, test)
	}
	return all, true
}
