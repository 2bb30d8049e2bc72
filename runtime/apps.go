package runtime

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/shared/mcpapps"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// hasApps reports whether the server offers the page of an MCP App.
func hasApps(c *catalog) bool {
	return slices.ContainsFunc(c.entries[KindResource], func(e *entry) bool {
		return strings.HasPrefix(e.Name, mcpapps.Scheme)
	})
}

// declaresApps reports whether a client's capabilities say that it shows MCP Apps.
func declaresApps(capabilities rawjson.Value) bool {
	for mimeType := range capabilities.Get("extensions", mcpapps.Extension, "mimeTypes").Items() {
		if mcpapps.IsPageType(mimeType.Str()) {
			return true
		}
	}
	return false
}
