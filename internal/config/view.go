package config

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// viewKeys reads select and budget, once the tool has all its own parameters.
func viewKeys(t *table, tool *model.Tool, plain *spec.Tool) {
	plain.Select, plain.Budget = t.words("select"), t.size("budget")
	if err := resultfit.CheckPaths(plain.Select); err != nil {
		t.Errorf(t.posOf("select"), "in select, %v", err)
	}
	view := &tool.Handler.View
	view.Select, view.Budget, view.Paged = plain.Select, plain.Budget, plain.Budget > 0 && plain.ReadOnly
	if !view.Paged {
		return
	}
	args := tool.Handler.Args.Body
	for _, field := range args.Fields {
		if field.Name == resultfit.OffsetKey {
			t.Errorf(field.Pos, "budget adds the argument %q to a read-only tool; give this parameter another name", field.Name)
			return
		}
	}
	args.Fields = append(args.Fields, model.OffsetField(t.posOf("budget")))
}

// size reads a number of bytes, such as 40000 or "40KiB". It returns 0 if the key is missing.
func (t *table) size(key string) int {
	const want = resultfit.SizeSyntax + ", which is in quotes if it has a unit"
	n := t.get(key, want, unstable.Integer, unstable.String)
	if n == nil {
		return 0
	}
	bytes, ok := resultfit.ParseSize(strings.ReplaceAll(n.text, "_", ""))
	if !ok {
		t.Errorf(t.posOf(key), "%s must be %s", t.qualified(key), want)
	}
	return bytes
}
