package directive

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

// FuzzCommentText checks that reflowing changes only the space between words.
func FuzzCommentText(f *testing.F) {
	for _, seed := range []string{"A\nb.\n\n  - c\n    d\n1. e", "\tcode\n```\nx\n```", "# H\n| a |\n> q\n1", "日本\n語"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source := "// " + strings.ReplaceAll(text, "\n", "\n// ") + "\npackage p"
		file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments)
		if err != nil || strings.Contains(source, maintainersLine) || strings.Contains(source, "\r") {
			t.Skip()
		}
		squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
		if got := CommentText(file.Doc); squeeze(got) != squeeze(text) {
			t.Errorf("got %q", got)
		}
	})
}
