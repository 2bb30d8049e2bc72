package main

import (
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/test/clients"
)

func TestWithTheOfficialClient(t *testing.T) {
	clients.OverPipes(t, clients.Studio(), func() (*runtime.Server, error) {
		return runtime.NewServer(runtime.Options{}, NewStudio().MCPRouter())
	})
}
