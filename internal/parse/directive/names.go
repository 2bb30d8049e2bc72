package directive

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words splits a Go name into lower-case words: GetHTTPStatus is get, http and
// status, UserIDs is user and ids, and IPv6 is one word. A digit
// stays with the word before it.
func Words(name string) []string {
	var words []string
	for part := range strings.SplitSeq(name, "_") {
		runes, start := []rune(part), 0
		for i := range runes {
			if i+1 == len(runes) || startsWord(runes, i+1) {
				words = append(words, strings.ToLower(string(runes[start:i+1])))
				start = i + 1
			}
		}
	}
	return words
}

func startsWord(runes []rune, i int) bool {
	lowerAt := func(j int) bool { return j < len(runes) && unicode.IsLower(runes[j]) }
	if !unicode.IsUpper(runes[i]) {
		return false
	}
	if !unicode.IsUpper(runes[i-1]) {
		return true
	}
	plural := lowerAt(i+1) && runes[i+1] == 's' && !lowerAt(i+2)
	version := i+2 < len(runes) && runes[i+1] == 'v' && unicode.IsDigit(runes[i+2])
	return lowerAt(i+1) && !plural && !version
}

// SnakeCase gives a Go name as the default name of a tool or a variant.
func SnakeCase(name string) string { return strings.Join(Words(name), "_") }

// CamelCase gives a Go name as names=camel does: UserID is userId.
func CamelCase(name string) string {
	words := Words(name)
	for i := 1; i < len(words); i++ {
		words[i] = Capitalize(words[i])
	}
	return strings.Join(words, "")
}

// Capitalize puts the first letter of text in upper case.
func Capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if !unicode.IsLower(first) {
		return text
	}
	return string(unicode.ToTitle(first)) + text[size:]
}
