package directive

import (
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
)

// A buried directive is one inside another comment, where it has no effect. It
// usually comes from joining a directive's line to the description above it.

// lastDirective captures a directive, its name and its first key, where it ends a
// comment: after a full stop, or as the last line of a /* */ comment. Elsewhere
// it is likely to be part of a sentence, or of code that was commented out.
var lastDirective = regexp.MustCompile(`(?:\.[ \t]+|\n[ \t*]*)(//mcp:([a-z]+))(?:[ \t]+(\w+).*)?\s*(?:\*/)?$`)

// reportBuried reports a directive that ends any comment.
func reportBuried(comment string, pos diag.Position, diags *diag.List) {
	m := lastDirective.FindStringSubmatchIndex(comment)
	if m == nil {
		return
	}
	s, firstKey := findSpec(comment[m[4]:m[5]]), ""
	if m[6] >= 0 {
		firstKey = comment[m[6]:m[7]]
	}
	if s != nil && (firstKey == "" || firstKey == "items" || s.findKey(firstKey) != nil) {
		reportBuriedAt(comment, m[2], pos, diags)
	}
}

// CheckTrailing reports a directive anywhere in a comment that follows a
// declaration on its line, where it cannot be code that was commented out.
func CheckTrailing(comment string, pos diag.Position, diags *diag.List) {
	space := max(strings.Index(comment, " "+Prefix+Schema), strings.Index(comment, " "+Prefix+Enum))
	if space >= 0 {
		reportBuriedAt(comment, space+1, pos, diags)
	}
}

func reportBuriedAt(comment string, offset int, pos diag.Position, diags *diag.List) {
	if !strings.Contains(comment[:offset], "\n") {
		pos.Column += offset
	}
	diags.Errorf(pos, "this directive is inside another comment; put it on a line of its own, above the declaration")
}
