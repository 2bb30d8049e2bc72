// Package client tests the typed client that //mcp:package client generates. It
// generates one for testdata/tools.go, and runs the tests that are beside that file.
package client
