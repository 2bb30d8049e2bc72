// Command studio serves a small in-memory game editor. Its tools keep their
// descriptions in the Markdown files under docs.
package main

//go:generate go tool mcpgen

import "github.com/mcpgen/mcpgen/runtime"

func main() {
	runtime.Main(runtime.Options{Name: "studio", Version: "1.0.0"}, NewStudio().MCPRouter())
}
