package wire

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func numberLiterals() *rapid.Generator[string] {
	return rapid.StringMatching(`-?(0|[1-9][0-5]{0,3}|9{17,19})(\.[0-5]{1,4})?([eE][+-]?0?[0-9])?`)
}

func exactly(literal string) *big.Rat {
	r, _ := new(big.Rat).SetString(literal)
	return r
}

func TestDecimalsAgreeWithBigRat(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		for range 50 {
			a, b := numberLiterals().Draw(t, "a"), numberLiterals().Draw(t, "b")
			x, y := parseDecimal([]byte(a)), parseDecimal(b)
			want := exactly(a).Cmp(exactly(b))
			if got := compareDecimals(x, y); got != want {
				t.Fatalf("comparing %s with %s gave %d", a, b, got)
			}
			if got := (Value{raw: []byte(a)}).compare(b); got != want {
				t.Fatalf("checking %s against %s gave %d", a, b, got)
			}
			if same := string(x.appendCanonical(nil)) == string(y.appendCanonical(nil)); same != (want == 0) {
				t.Fatalf("%s and %s: same canonical form = %v", a, b, same)
			}
			if x.isInteger() != exactly(a).IsInt() {
				t.Fatalf("%s: isInteger = %v", a, x.isInteger())
			}
			if y.count <= 19 && exactly(b).Sign() > 0 && isMultiple(x, y) != new(big.Rat).Quo(exactly(a), exactly(b)).IsInt() {
				t.Fatalf("%s is a multiple of %s: got %v", a, b, isMultiple(x, y))
			}
		}
	})
}
