// Everything is a server that uses every part of the protocol. Except for those
// of Editor, its names and texts are what the official conformance suite asks for.
//
//	go run ./examples/everything --http :8080
//
//mcp:resource uri=test://static-text name=static-text file=static.txt mime=text/plain
//mcp:resource uri=test://static-binary name=static-binary file=pixel.png mime=image/png
package main

//go:generate go tool mcpgen

import "github.com/mcpgen/mcpgen/runtime"

func main() {
	editor := &Editor{files: projectFiles}
	opts := runtime.Options{Name: "everything", Version: "1.0.0", Complete: editor.complete}
	runtime.Main(opts, MCPRouter(), editor.MCPRouter(), handWritten())
}
