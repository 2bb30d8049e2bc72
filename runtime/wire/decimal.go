package wire

import (
	"cmp"
	"math"
	"math/bits"
	"strconv"
)

// decimal is the exact value of a JSON number: 0.digits × 10^point. digits has no
// leading or trailing zeros, and is empty for zero. It is a slice of the
// literal, so it may contain the literal's decimal point, which count leaves out.
type decimal[T string | []byte] struct {
	negative bool
	digits   T
	count    int
	point    int
}

// hugeExponent caps exponents. It is larger than every limit, but small enough
// that adding a literal's length does not overflow 32 bits.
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
	digits := literal[first : last+1]
	d := decimal[T]{negative: literal[0] == '-', digits: digits, count: len(digits), point: dot - first}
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

// wholePart returns the integer that a number starts with, and where that ends. It ignores overflow.
func wholePart[T string | []byte](literal T) (n int64, end int) {
	for ; end < len(literal); end++ {
		if digit := literal[end] - '0'; digit <= 9 {
			n = n*10 + int64(digit)
		} else if end > 0 {
			break
		}
	}
	if literal[0] == '-' {
		n = -n
	}
	return n, end
}

func hasExponent[T string | []byte](literal T) bool {
	for i := range len(literal) {
		if literal[i] > '9' {
			return true
		}
	}
	return false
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

// appendInteger appends the digits of an integer, with no sign. For zero it appends nothing.
func (d decimal[T]) appendInteger(out []byte) []byte {
	out = d.appendDigits(out)
	for range d.point - d.count {
		out = append(out, '0')
	}
	return out
}

// appendCanonical appends a text that is the same for equal numbers, such as 1.0 and 1.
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
	// Each zero adds a factor of 2 and of 5. A 64-bit modulus has fewer than 64 of either, so more change nothing.
	for range min(zeros, 64) {
		shiftIn(0)
	}
	return remainder == 0
}
