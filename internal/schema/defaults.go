package schema

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
)

// defaultChains finds defaults that can never be filled in. A default that leaves
// out a field gets that field's default, and in a recursive type this can repeat forever.
type defaultChains struct {
	// endless is true for a field while it is being followed, so that meeting it again is a cycle.
	endless map[*model.Field]bool
}

func (c *defaultChains) isEndless(field *model.Field) bool {
	if endless, known := c.endless[field]; known || field.Default() == nil || field.Required {
		return endless
	}
	if c.endless == nil {
		c.endless = map[*model.Field]bool{}
	}
	c.endless[field] = true
	c.endless[field] = c.fillsEndlessly(field.Type, field.Default())
	return c.endless[field]
}

func (c *defaultChains) fillsEndlessly(t *model.Type, value *jsontree.Value) bool {
	t = t.Held()
	if value.Kind() != jsontree.Object && value.Kind() != jsontree.Array {
		return false
	}
	switch t.Kind {
	case model.Slice, model.Array:
		return slices.ContainsFunc(value.Items(), func(item *jsontree.Value) bool { return c.fillsEndlessly(t.Elem, item) })
	case model.Map:
		return slices.ContainsFunc(value.Members(), func(m jsontree.Member) bool { return c.fillsEndlessly(t.Elem, m.Value) })
	case model.Struct:
		return slices.ContainsFunc(t.Body.Fields, func(field *model.Field) bool {
			return c.fieldIsEndless(field, value.Get(field.Name))
		})
	case model.Tuple:
		return c.tupleIsEndless(t.Body, value.Items())
	case model.Union:
		return slices.ContainsFunc(t.Body.Variants, func(variant model.Variant) bool {
			isChosen := t.Body.Discriminator == "" || value.Get(t.Body.Discriminator).Text() == variant.Name
			return isChosen && variant.Type.JSONKind() == value.Kind() && c.fillsEndlessly(variant.Type, value)
		})
	default:
		return false
	}
}

func (c *defaultChains) fieldIsEndless(field *model.Field, given *jsontree.Value) bool {
	if given == nil {
		return c.isEndless(field)
	}
	return c.fillsEndlessly(field.Type, given)
}

func (c *defaultChains) tupleIsEndless(body *model.Body, items []*jsontree.Value) bool {
	fixed, rest := body.Positions()
	for _, field := range fixed {
		var given *jsontree.Value
		if len(items) > 0 {
			given, items = items[0], items[1:]
		}
		if c.fieldIsEndless(field, given) {
			return true
		}
	}
	return rest != nil && c.fillsEndlessly(rest.Type, jsontree.NewArray(items...))
}
