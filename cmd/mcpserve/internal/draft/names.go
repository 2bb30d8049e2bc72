package draft

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// MaxName is the longest name of a tool or a parameter that every host accepts.
const MaxName = 64

var notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]+`)

// Identifier replaces each run of characters other than ASCII letters and digits
// with an underscore, and removes those at the ends. The result may be empty.
func Identifier(name string) string {
	return strings.Trim(notAlphanumeric.ReplaceAllString(name, "_"), "_")
}

// SnakeCase turns a name such as "repos/getReadme" into repos_get_readme.
func SnakeCase(name string) string { return directive.SnakeCase(Identifier(name)) }

// Names hands out names that differ from each other. It maps each name in use to
// the last number that was added to it.
type Names map[string]int

// Take returns the ASCII name, cut to MaxName. If that is in use, it adds _2, _3 and so on.
func (n Names) Take(name string) string {
	base := name[:min(len(name), MaxName)]
	name = base
	for n[name] > 0 {
		n[base]++
		suffix := "_" + strconv.Itoa(n[base])
		name = base[:min(len(base), MaxName-len(suffix))] + suffix
	}
	n[name] = 1
	return name
}
