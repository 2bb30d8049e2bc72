package contract

import (
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/shared/polltool"
	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
)

// ShowsBudget reports whether an output schema is that of a tool with budget=.
// Under task=poll, the tool's own result is one level down.
func ShowsBudget(output *jsontree.Value) bool {
	properties := output.Get("properties")
	return properties.Has(resultfit.TruncatedKey) || properties.Get(polltool.Result).Get("properties").Has(resultfit.TruncatedKey)
}
