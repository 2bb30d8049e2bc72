// Package report turns measurements into Markdown tables and a chart.
package report

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Series holds one measure, with a value from each round.
type Series []float64

// Median returns the middle value.
func (s Series) Median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[len(s)/2] + sorted[(len(s)-1)/2]) / 2
}

// String gives the median, and the range if the values differ.
func (s Series) String() string {
	low, high := Number(slices.Min(s)), Number(slices.Max(s))
	if low == high {
		return low
	}
	return fmt.Sprintf("%s (%s–%s)", Number(s.Median()), low, high)
}

// Number formats a figure, with one decimal place below 100 and with commas from 1,000.
func Number(x float64) string {
	if x < 99.95 {
		return strings.TrimSuffix(strconv.FormatFloat(x, 'f', 1, 64), ".0")
	}
	digits := strconv.Itoa(int(math.Round(x)))
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Table is a list of rows, of which the first holds the headings. Every column except the first holds figures.
type Table [][]string

// Add adds a row.
func (t *Table) Add(label string, cells ...string) {
	*t = append(*t, append([]string{label}, cells...))
}

// String gives Markdown that also reads well in a terminal.
func (t Table) String() string {
	widths := make([]int, len(t[0]))
	for _, row := range t {
		for i, cell := range row {
			widths[i] = max(widths[i], len([]rune(cell)))
		}
	}
	var b strings.Builder
	for n, row := range t {
		fmt.Fprintf(&b, "| %-*s |", widths[0], row[0])
		for i, cell := range row[1:] {
			fmt.Fprintf(&b, " %*s |", widths[i+1], cell)
		}
		if n == 0 {
			fmt.Fprintf(&b, "\n|%s|", strings.Repeat("-", widths[0]+2))
			for _, width := range widths[1:] {
				fmt.Fprintf(&b, "%s:|", strings.Repeat("-", width+1))
			}
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// Ratio formats a ÷ b, with two decimal places below 2.
func Ratio(a, b float64) string {
	if a/b < 2 {
		return strconv.FormatFloat(a/b, 'f', 2, 64)
	}
	return Number(a / b)
}

// Replace puts text between the comments <!-- name --> and <!-- /name --> of a page.
func Replace(path, name, text string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	opening, closing := "<!-- "+name+" -->", "<!-- /"+name+" -->"
	before, rest, _ := bytes.Cut(page, []byte(opening))
	_, after, found := bytes.Cut(rest, []byte(closing))
	if !found {
		return fmt.Errorf("%s does not contain %s followed by %s", path, opening, closing)
	}
	updated := fmt.Appendf(nil, "%s%s\n%s\n%s%s", before, opening, strings.TrimSpace(text), closing, after)
	return os.WriteFile(path, updated, 0o666)
}
