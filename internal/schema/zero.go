package schema

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
)

// AllowsZero reports whether the zero value of a number, a string or a boolean
// is valid in arguments. It is true for every other type.
func AllowsZero(t *model.Type) bool {
	var zero *jsontree.Value
	switch {
	case t.ByName():
		i := slices.IndexFunc(t.Enum.Values, func(value model.EnumValue) bool { return value.Literal == "0" })
		if i < 0 {
			return false
		}
		zero = t.Enum.Values[i].Wire
	case t.Is(model.Numeric):
		zero = jsontree.NewInt(0)
	case t.Kind == model.String:
		zero = jsontree.NewString("")
	case t.Kind == model.Bool:
		zero = jsontree.NewBool(false)
	default:
		return true
	}
	compiled, err := compile(Constraints(t))
	return err == nil && validate(compiled, zero) == nil
}
