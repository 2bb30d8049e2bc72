// Package text handles text from outside: it decodes files as editors save
// them, and escapes what a terminal or Markdown would act on.
package text

import (
	"strconv"
	"strings"
	"unicode"
)

// Printable escapes the characters that would end a line or control a terminal.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// Fence returns a Markdown code fence for text: at least least backticks, and more
// than any run of them in text.
func Fence(text string, least int) string {
	run := 0
	for _, r := range text {
		run++
		if r != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// WithLF replaces each CRLF, and each CR on its own, with LF.
func WithLF(text string) string { return lineEnds.Replace(text) }
