package main

import (
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/test/clients"
)

func TestWithTheOfficialClient(t *testing.T) {
	root := rootAt(t, clients.Repository(t))
	clients.OverPipes(t, clients.Git(), func() (*runtime.Server, error) {
		return runtime.NewServer(runtime.Options{}, routers(root)...)
	})
}
