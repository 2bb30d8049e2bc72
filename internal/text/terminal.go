package text

import (
	"fmt"
	"strings"
	"unicode"
)

// ForTerminal makes text of several lines safe to print. It keeps line breaks
// and tabs, and writes other control characters as escapes such as \u001b.
// JSON has the same escapes, so JSON text keeps its meaning.
func ForTerminal(text string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
