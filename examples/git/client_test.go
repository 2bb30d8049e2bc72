package main

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/mcpgen/mcpgen/internal/testing/clients"
	"github.com/mcpgen/mcpgen/runtime"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestWithTheOfficialClient(t *testing.T) {
	root := rootAt(t, clients.Repository(t))
	clients.OverPipes(t, clients.Git(), func() (*runtime.Server, error) {
		return runtime.NewServer(runtime.Options{}, routers(root)...)
	})
}
