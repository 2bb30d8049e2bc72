// Package mcpapps holds the names that the MCP Apps extension (2026-01-26) defines.
package mcpapps

import "mime"

const (
	// Extension identifies MCP Apps in a client's or a server's capabilities.
	Extension = "io.modelcontextprotocol/ui"
	// Scheme starts the URI of an app's page.
	Scheme = "ui://"
	// PageType is the MIME type of an app's page.
	PageType = "text/html;profile=mcp-app"
)

// IsPageType reports whether mimeType is [PageType], with any spacing or other parameters.
func IsPageType(mimeType string) bool {
	media, params, err := mime.ParseMediaType(mimeType)
	return err == nil && media == "text/html" && params["profile"] == "mcp-app"
}
