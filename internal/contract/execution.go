package contract

import (
	"cmp"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// DefaultTaskSupport is MCP's default for a tool's execution.taskSupport. Some SDKs list it on every tool.
const DefaultTaskSupport = "forbidden"

// TaskSupport returns a tool's execution.taskSupport: "forbidden", "optional" or "required".
func TaskSupport(tool *jsontree.Value) string {
	return cmp.Or(tool.Get("execution").Get("taskSupport").Text(), DefaultTaskSupport)
}
