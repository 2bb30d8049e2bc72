package main

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/mcpgen/mcpgen/internal/testing/clients"
	"github.com/mcpgen/mcpgen/runtime"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestWithTheOfficialClient(t *testing.T) {
	clients.OverPipes(t, clients.Studio(), func() (*runtime.Server, error) {
		return runtime.NewServer(runtime.Options{}, NewStudio().MCPRouter())
	})
}
