package diff

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/text"
)

// Accept marks the changes that a file lists, one to a line, in the text or the
// Markdown format. It returns a warning for each line that matches no change.
//
// It skips empty lines, lines that start with #, and the summary, so a saved
// report is a valid file.
func (r Report) Accept(name string, content []byte) (warnings diag.List) {
	byLine := map[string][]*Change{}
	for i := range r.Changes {
		c := &r.Changes[i]
		for _, line := range []string{c.text(), c.markdown()} {
			byLine[lineKey(line)] = append(byLine[lineKey(line)], c)
		}
	}
	for i, line := range strings.Split(string(text.ToUTF8(content)), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") || summaryLine.MatchString(line) {
			continue
		}
		matches := byLine[lineKey(line)]
		for _, c := range matches {
			c.Accepted = true
		}
		if len(matches) == 0 {
			warnings.Warnf(diag.Position{File: name, Line: i + 1},
				"this line matches no change; remove it, or copy it again from the output of mcpgen diff")
		}
	}
	return warnings
}

// linePrefixes are what a format prints before a change.
var linePrefixes = []string{Breaking.String(), Additive.String(), Wording.String(), acceptedLabel, "-"}

// lineKey returns the part of a line that identifies a change. It ignores
// spacing and backticks, which are lost when a line is copied from a web page.
func lineKey(line string) string {
	words := strings.Fields(strings.ReplaceAll(line, "`", ""))
	if len(words) > 0 && slices.Contains(linePrefixes, strings.ToLower(words[0])) {
		words = words[1:]
	}
	return strings.Join(words, " ")
}
