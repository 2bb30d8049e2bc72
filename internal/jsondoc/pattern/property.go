package pattern

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// property translates what follows \p or \P.
func (t *translator) property(letter rune) (member, error) {
	if !t.take("{") {
		return member{}, fmt.Errorf(`\%c needs braces in ECMA-262, as in \%[1]c{L}`, letter)
	}
	name, rest, closed := strings.Cut(t.rest, "}")
	if !closed {
		return member{}, fmt.Errorf(`\%c{ is never closed; close it with }`, letter)
	}
	t.rest = rest
	key, value, _ := strings.Cut(name, "=")
	switch {
	case unicode.Scripts[name] != nil:
		return member{}, fmt.Errorf(`ECMA-262 has no \%c{%s}; write \%[1]c{Script=%[2]s}`, letter, name)
	case (key == "Script" || key == "sc") && unicode.Scripts[value] != nil:
		// Go's regexp package cannot look up such names as Old_Italic and SignWriting.
		if strings.ContainsFunc(value[1:], unicode.IsUpper) {
			return member{set: listCharacters(unicode.Scripts[value], letter == 'P')}, nil
		}
	case name == "Any" || name == "ASCII" || name == "Assigned", isCategory(name):
		value = name
	case key != "General_Category" && key != "gc" || !isCategory(value):
		return member{}, fmt.Errorf(`\%c{%s} is not a property that both Go and ECMA-262 have; `+
			`use a general category such as \p{Lu}, a script such as \p{Script=Greek}, or list the characters`, letter, name)
	}
	return member{set: fmt.Sprintf(`\%c{%s}`, letter, cmp.Or(unicode.CategoryAliases[value], value))}, nil
}

func isCategory(name string) bool {
	return unicode.Categories[name] != nil || unicode.CategoryAliases[name] != ""
}

// listCharacters lists the characters in a table, or those outside it, as the content of a class.
func listCharacters(table *unicode.RangeTable, outside bool) string {
	var content strings.Builder
	wanted := func(r rune) bool { return r <= unicode.MaxRune && unicode.Is(table, r) != outside }
	for r := rune(0); r <= unicode.MaxRune; r++ {
		if low := r; wanted(low) {
			for wanted(r + 1) {
				r++
			}
			content.WriteString(classRange(low, r))
		}
	}
	return content.String()
}
