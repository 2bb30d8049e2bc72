package diff

import (
	"math/big"
)

// bound is one end of a range of numbers. The zero bound is no limit.
type bound struct {
	value     *big.Rat
	exclusive bool
}

// side is the direction in which a bound gets tighter.
type side int

const (
	lowerSide side = 1
	upperSide side = -1
)

// compare returns a positive number if b is tighter than other, and a negative one if it is looser.
func (b bound) compare(other bound, s side) int {
	switch {
	case b.value == nil || other.value == nil:
		return compareBools(b.value != nil, other.value != nil)
	case b.value.Cmp(other.value) != 0:
		return b.value.Cmp(other.value) * int(s)
	}
	return compareBools(b.exclusive, other.exclusive)
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func (b bound) tighter(other bound, s side) bound {
	if b.compare(other, s) >= 0 {
		return b
	}
	return other
}

// snapped returns the bound moved inward to the nearest multiple of step that it allows.
func (b bound) snapped(step *big.Rat, s side) bound {
	if b.value == nil || step == nil {
		return b
	}
	steps := new(big.Rat).Quo(b.value, step)
	whole := new(big.Int).Div(steps.Num(), steps.Denom()) // rounds down
	if steps.IsInt() && b.exclusive || !steps.IsInt() && s == lowerSide {
		whole.Add(whole, big.NewInt(int64(s)))
	}
	return bound{value: steps.Mul(steps.SetInt(whole), step)}
}

func (b bound) String() string {
	switch {
	case b.value == nil:
		return "none"
	case b.exclusive:
		return decimal(b.value) + " (exclusive)"
	}
	return decimal(b.value)
}

func decimal(n *big.Rat) string {
	digits, _ := n.FloatPrec()
	return n.FloatString(digits)
}

// divides reports whether n is a multiple of step. Every number is a multiple of a nil step.
func divides(step, n *big.Rat) bool {
	return step == nil || n != nil && new(big.Rat).Quo(n, step).IsInt()
}

// commonMultiple returns the least step that both divide.
func commonMultiple(a, b *big.Rat) *big.Rat {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	ratio := new(big.Rat).Quo(a, b)
	return new(big.Rat).Mul(a, new(big.Rat).SetInt(ratio.Denom()))
}
