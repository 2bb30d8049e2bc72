package diff

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"

	"github.com/mcpgen/mcpgen/internal/text"
)

// How much of a value, and of a list, a message quotes.
const (
	maxExcerpt     = 60
	excerptLeading = 20
	maxListed      = 8
)

// code returns a Markdown code span, so that the text cannot become markup, a link or a mention.
func code(span string) string {
	span = text.Printable(span)
	fence := text.Fence(span, 1)
	if len(fence) > 1 || span == "" {
		span = " " + span + " "
	}
	return fence + span + fence
}

// excerpt quotes text, or if it is long, the part around an offset.
func excerpt(text string, offset int) string {
	runes := []rune(text)
	if len(runes) <= maxExcerpt {
		return code(text)
	}
	start := max(utf8.RuneCountInString(text[:offset])-excerptLeading, 0)
	end := min(start+maxExcerpt, len(runes))
	text = string(runes[start:end])
	if start > 0 {
		text = "…" + text
	}
	if end < len(runes) {
		text += "…"
	}
	return code(text)
}

func commonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func list(texts []string) string {
	var quoted []string
	for _, text := range texts[:min(len(texts), maxListed)] {
		quoted = append(quoted, excerpt(text, 0))
	}
	if more := len(texts) - maxListed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), more)
	}
	return strings.Join(quoted, ", ")
}

// step is the part of a path that selects a property.
func step(name string) string {
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	if name == "" || strings.ContainsFunc(name, isOdd) {
		return "[" + jsontree.Quote(name) + "]"
	}
	return "." + name
}
