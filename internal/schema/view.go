package schema

import (
	"fmt"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
)

// addTruncated adds, to the output schema of a tool with a budget, the property that says what was left out.
func addTruncated(root *jsontree.Value, view *model.View) *jsontree.Value {
	if view.Budget == 0 {
		return root
	}
	names := []string{"returned", "total"}
	if view.Paged {
		names = append(names, "next_offset")
	}
	counts := jsontree.NewObject()
	for _, name := range names {
		counts.Set(name, typed("integer"))
	}
	root.Get("properties").Set(resultfit.TruncatedKey, typed("object").
		Set("description", jsontree.NewString(fmt.Sprintf("Present if the list %q was shortened to fit.", view.List))).
		Set("properties", counts).
		Set("required", jsontree.NewStrings(names...)))
	return root
}
