package wire

import (
	"cmp"
	"math"
	"math/bits"
	"strconv"
)

// decimal is a JSON number, exactly: 0.digits × 10^point. Its digits have no
// zero at either end, and zero has none at all. They are not copied, so they
// may hold the literal's own decimal point.
type decimal[T string | []byte] struct {
	negative bool
	digits   T
	count    int
	point    int
}

// hugeExponent is past every limit, and leaves room to add a literal's length in 32 bits.
const hugeExponent = 100_000_000

// parseDecimal reads a valid JSON number in time linear in its text, whatever its exponent.
func parseDecimal[T string | []byte](literal T) decimal[T] {
	first, last, dot, end := -1, -1, -1, 0
	for ; end < len(literal) && literal[end]|0x20 != 'e'; end++ {
		switch c := literal[end]; {
		case c == '.':
			dot = end
		case c > '0':
			if first < 0 {
				first = end
			}
			last = end
		}
	}
	if first < 0 {
		return decimal[T]{}
	}
	if dot < 0 {
		dot = end
	}
	d := decimal[T]{negative: literal[0] == '-', digits: literal[first : last+1], count: last + 1 - first, point: dot - first}
	if dot < first {
		d.point++
	} else if dot < last {
		d.count--
	}
	d.point += parseExponent(literal[end:])
	return d
}

func parseExponent[T string | []byte](text T) int {
	exponent, sign := 0, 1
	for i := 1; i < len(text); i++ {
		switch c := text[i]; c {
		case '-':
			sign = -1
		case '+':
		default:
			exponent = min(exponent*10+int(c-'0'), hugeExponent)
		}
	}
	return sign * exponent
}

func (d decimal[T]) sign() int {
	switch {
	case d.count == 0:
		return 0
	case d.negative:
		return -1
	}
	return 1
}

func (d decimal[T]) isInteger() bool { return d.point >= d.count }

func compareDecimals[A, B string | []byte](a decimal[A], b decimal[B]) int {
	if a.sign() != b.sign() {
		return cmp.Compare(a.sign(), b.sign())
	}
	if a.point != b.point {
		return a.sign() * cmp.Compare(a.point, b.point)
	}
	for i, j := 0, 0; i < len(a.digits) && j < len(b.digits); i, j = i+1, j+1 {
		if a.digits[i] == '.' {
			i++
		}
		if b.digits[j] == '.' {
			j++
		}
		if a.digits[i] != b.digits[j] {
			return a.sign() * cmp.Compare(a.digits[i], b.digits[j])
		}
	}
	return a.sign() * cmp.Compare(a.count, b.count)
}

// compareWholeParts orders two JSON numbers if it can without their fractions, as it can for most bounds.
func compareWholeParts(a []byte, b string) (order int, ok bool) {
	x, xIsWhole, xOK := wholePart(a)
	y, yIsWhole, yOK := wholePart(b)
	return cmp.Compare(x, y), xOK && yOK && (x != y || xIsWhole && yIsWhole)
}

// wholePart rounds towards zero a short number that has no exponent.
func wholePart[T string | []byte](literal T) (n int64, isWhole, ok bool) {
	const mostDigits = 18
	sign, isWhole := int64(1), true
	for i := range min(len(literal), mostDigits) {
		switch c := literal[i]; {
		case c-'0' <= 9:
			if isWhole {
				n = n*10 + int64(c-'0')
			}
		case c == '.':
			isWhole = false
		case c == '-':
			sign = -1
		default:
			return 0, false, false
		}
	}
	return sign * n, isWhole, len(literal) <= mostDigits
}

// magnitude returns the absolute value of an integer, if it fits.
func (d decimal[T]) magnitude() (n uint64, ok bool) {
	const mostDigits = 20
	if d.point > mostDigits {
		return 0, false
	}
	var digits [mostDigits]byte
	for _, c := range d.appendInteger(digits[:0]) {
		digit := uint64(c - '0')
		if n > (math.MaxUint64-digit)/10 {
			return 0, false
		}
		n = n*10 + digit
	}
	return n, true
}

func (d decimal[T]) appendDigits(out []byte) []byte {
	for i := range len(d.digits) {
		if d.digits[i] != '.' {
			out = append(out, d.digits[i])
		}
	}
	return out
}

// appendInteger appends the digits of an integer, with no sign. Zero has none.
func (d decimal[T]) appendInteger(out []byte) []byte {
	out = d.appendDigits(out)
	for range d.point - d.count {
		out = append(out, '0')
	}
	return out
}

// appendCanonical appends a form that equal numbers share.
func (d decimal[T]) appendCanonical(out []byte) []byte {
	if d.negative {
		out = append(out, '-')
	}
	return strconv.AppendInt(append(d.appendDigits(out), 'e'), int64(d.point), 10)
}

// isMultiple reports whether d is a whole multiple of a positive step of at most 19 digits.
func isMultiple(d decimal[[]byte], step decimal[string]) bool {
	if d.count == 0 {
		return true
	}
	zeros := (d.point - d.count) - (step.point - step.count)
	if zeros < 0 {
		return false
	}
	step.point = step.count
	modulus, ok := step.magnitude()
	if !ok || modulus == 0 {
		return false
	}
	var remainder uint64
	shiftIn := func(digit byte) {
		high, low := bits.Mul64(remainder, 10)
		low, carry := bits.Add64(low, uint64(digit), 0)
		remainder = bits.Rem64(high+carry, low, modulus)
	}
	for _, c := range d.digits {
		if c != '.' {
			shiftIn(c - '0')
		}
	}
	// No 64-bit modulus has more factors of 2 or 5 than 64 zeros bring.
	for range min(zeros, 64) {
		shiftIn(0)
	}
	return remainder == 0
}
