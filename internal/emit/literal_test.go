package emit

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

func TestTextLiteralOfAnyLength(t *testing.T) {
	for _, lines := range []int{0, 1, 2, 500, 501, 5000} {
		var text strings.Builder
		for i := range lines {
			fmt.Fprintf(&text, "line %q\n", fmt.Sprint(i))
		}
		source := textLiteral(text.String()).GoString()
		value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, source)
		if err != nil || constant.StringVal(value.Value) != text.String() {
			t.Fatalf("%d lines came back changed (%v)", lines, err)
		}
		if got := strings.Count(source, "\n") + 1; got != max(1, lines) {
			t.Errorf("%d lines took %d", lines, got)
		}
		tree, _ := parser.ParseExpr(source) // Eval has parsed it.
		deepest := 0
		ast.PreorderStack(tree, nil, func(_ ast.Node, parents []ast.Node) bool {
			deepest = max(deepest, len(parents))
			return true
		})
		if deepest > 600 {
			t.Errorf("%d lines nest %d deep, which gofmt is slow to print", lines, deepest)
		}
	}
}

func TestSplitLong(t *testing.T) {
	long := strings.Repeat("word ", 30)
	for _, text := range []string{"", "Short. Very.", long, "First. " + long + "end.\n\nNext\xff " + strings.Repeat("é", 90)} {
		lines := splitLong(text)
		if got := strings.Join(lines, ""); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
		for _, line := range lines {
			if len(line) > lineWidth && strings.Contains(line, " ") {
				t.Errorf("%q is too long", line)
			}
		}
	}
	if lines := splitLong("First. " + long); lines[0] != "First. " {
		t.Errorf("a sentence does not start a line: %q", lines)
	}
}
