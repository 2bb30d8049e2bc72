// Package resultfit holds the names and rules of select=, fields and budget=,
// which Go tools and declared tools share.
package resultfit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The names that the keys add to a tool's arguments and to its result.
const (
	FieldsKey    = "fields"
	OffsetKey    = "result_offset"
	TruncatedKey = "result_truncated"
)

// SizeSyntax describes what ParseSize accepts, for an error message.
const SizeSyntax = "a positive number of bytes below 2GiB, such as 40000 or 40KiB"

var units = map[string]int{"": 1, "b": 1, "kb": 1000, "kib": 1 << 10, "mb": 1000 * 1000, "mib": 1 << 20}

// ParseSize reads a number of bytes, such as 40000 or 40KiB.
func ParseSize(text string) (bytes int, ok bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	digits := strings.TrimRight(text, "kmib")
	n, err := strconv.Atoi(strings.TrimSpace(digits))
	unit := units[text[len(digits):]]
	if err != nil || n <= 0 || unit == 0 || n > math.MaxInt32/unit {
		return 0, false
	}
	return n * unit, true
}

// CheckPaths returns the first mistake in a list of paths that can be found without knowing the result's type.
func CheckPaths(paths []string) error {
	for i, path := range paths {
		if path == "" || strings.HasPrefix(path, ".") || strings.HasSuffix(path, ".") {
			return fmt.Errorf("%q is not a path; write property names with a dot between them, such as user.login", path)
		}
		if slices.Contains(paths[:i], path) {
			return fmt.Errorf("%s is listed twice; keep one", path)
		}
		for _, other := range paths {
			if strings.HasPrefix(path, other+".") {
				return fmt.Errorf("%s already includes %s; keep one", other, path)
			}
		}
	}
	return nil
}
