package lint

import (
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

func patternSyntax(n *schemadoc.Node) string {
	for _, text := range append(schemadoc.Keys(n.Schema.Get("patternProperties")), n.Schema.Get("pattern").Text()) {
		if _, err := pattern.ToGo(withinGo(text)); err != nil {
			return "JavaScript refuses the pattern: " + err.Error()
		}
	}
	return ""
}

// beyondGo matches regexp features that JavaScript has and Go may lack. It also matches every other
// escape, so that an escaped character is not mistaken for one of those features.
var beyondGo = regexp.MustCompile(`(?s)\\[pP]\{\w+(?:=\w+)?\}|\\k<\w+>|\\u\{\w+\}|\\.|\(\?<?[=!]|\{\d+(?:,\d*)?\}`)

// withinGo replaces each such feature with one that Go has and that is valid in the same places. The
// translator then refuses only what JavaScript refuses.
func withinGo(text string) string {
	return beyondGo.ReplaceAllStringFunc(text, func(part string) string {
		switch {
		case part[0] == '(':
			return "(?:"
		case part[0] == '{':
			return "{1}"
		case strings.ContainsRune("pPk", rune(part[1])) && len(part) > 2, '1' <= part[1] && part[1] <= '9':
			return `\w`
		}
		return part
	})
}
