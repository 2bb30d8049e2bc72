package schema

import (
	"math/big"
	"strconv"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
)

type bound struct {
	keyword   string
	value     *jsontree.Value
	exclusive bool
}

func (c *Checker) bounds(t *model.Type, pos diag.Position) {
	k := &t.Keywords
	lower := c.representable(t, pos, bound{"minimum", k.Minimum, false}, bound{"exclusiveMinimum", k.ExclusiveMinimum, true})
	upper := c.representable(t, pos, bound{"maximum", k.Maximum, false}, bound{"exclusiveMaximum", k.ExclusiveMaximum, true})
	if t.Kind == model.Int || t.Kind == model.Uint {
		lowest, highest := t.IntegerRange()
		lower = append(lower, bound{"the type's lowest value", lowest, false})
		upper = append(upper, bound{"the type's highest value", highest, false})
	}
	for _, low := range lower {
		for _, high := range upper {
			if !hasValueBetween(t, low, high) {
				c.Diagnostics.Errorf(pos, "no value lies between %s %s and %s %s; change one of them",
					low.keyword, low.value, high.keyword, high.value)
				return
			}
		}
	}
}

// representable returns the bounds that are given and that t can represent. It reports the others.
func (c *Checker) representable(t *model.Type, pos diag.Position, bounds ...bound) []bound {
	var held []bound
	for _, b := range bounds {
		if b.value == nil {
			continue
		}
		if why := cannotHold(t, b.value); why != "" {
			c.Diagnostics.Errorf(pos, "%s %s %s; change the bound or the type", b.keyword, b.value, why)
			continue
		}
		held = append(held, b)
	}
	return held
}

func cannotHold(t *model.Type, number *jsontree.Value) (why string) {
	exact := number.Rat()
	switch {
	case exact == nil:
		return "has too many digits"
	case t.Kind == model.Float:
		if _, err := strconv.ParseFloat(number.String(), t.Bits); err != nil {
			return "does not fit a " + strconv.Itoa(t.Bits) + "-bit float"
		}
	case t.Kind == model.Int || t.Kind == model.Uint:
		lowest, highest := t.IntegerRange()
		if exact.Cmp(lowest.Rat()) < 0 || exact.Cmp(highest.Rat()) > 0 {
			return "is outside what the type holds, " + lowest.String() + " to " + highest.String()
		}
		if !exact.IsInt() && t.Go != nil {
			return "is not an integer"
		}
	}
	return ""
}

func hasValueBetween(t *model.Type, low, high bound) bool {
	gap := new(big.Rat).Sub(high.value.Rat(), low.value.Rat())
	isInteger := t.Kind == model.Int || t.Kind == model.Uint || t.Kind == model.BigInt
	switch {
	case low.exclusive && high.exclusive && isInteger && low.value.Rat().IsInt():
		return gap.Cmp(big.NewRat(1, 1)) > 0
	case low.exclusive || high.exclusive:
		return gap.Sign() > 0
	}
	return gap.Sign() >= 0
}
