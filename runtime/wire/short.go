package wire

// This file holds the fast paths for numbers with few digits and no exponent,
// such as counts and prices. They give exactly what the general code would.

import (
	"math"
	"strconv"
)

// exactDigits is how many decimal digits a float64 always keeps apart.
const exactDigits = 15

var powersOfTen = [exactDigits]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}

// shortNumber reads the JSON number at the start of text, whose magnitude is
// digits / 10^decimals. length is 0 unless the number is short and valid.
func shortNumber(text []byte) (digits int64, decimals, length int) {
	first := 0
	if len(text) > 0 && text[0] == '-' {
		first = 1
	}
	digits, end := addDigits(0, text, first)
	if end == first || text[first] == '0' && end > first+1 {
		return 0, 0, 0
	}
	if end < len(text) && text[end] == '.' {
		point := end
		digits, end = addDigits(digits, text, point+1)
		decimals = end - point - 1
		if decimals == 0 {
			return 0, 0, 0
		}
	}
	if end-first > exactDigits || end < len(text) && text[end]|0x20 == 'e' {
		return 0, 0, 0
	}
	return digits, decimals, end
}

// addDigits appends the digits at text[i:] to n, and returns where they end. It ignores overflow.
func addDigits(n int64, text []byte, i int) (sum int64, end int) {
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		n = n*10 + int64(text[i]-'0')
	}
	return n, i
}

// appendShortFloat appends f if it has at most nine digits before the point and
// six after it. Only one number of so few digits rounds to f, so that is its shortest form.
func appendShortFloat(out []byte, f float64) (_ []byte, ok bool) {
	const scale = 1_000_000
	size := math.Abs(f)
	scaled := int64(size*scale + 0.5)
	if size == 0 || size >= 1e9 || float64(scaled)/scale != size {
		return out, false
	}
	if f < 0 {
		out = append(out, '-')
	}
	out = strconv.AppendInt(out, scaled/scale, 10)
	fraction := uint32(scaled % scale)
	if fraction != 0 {
		out = append(out, '.')
	}
	for ; fraction != 0; fraction = fraction * 10 % scale {
		out = append(out, '0'+byte(fraction*10/scale))
	}
	return out, true
}
