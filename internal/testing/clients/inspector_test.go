//go:build external

package clients

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func TestInspector(t *testing.T) {
	t.Parallel()
	program := testenv.Build(t, testenv.Root(), "./examples/everything")
	url := "http://" + StartHTTP(t, testenv.Command(t, "", program)).Address + "/mcp"
	for _, c := range []struct{ server, flags, want string }{
		{program, "--method tools/call --tool-name test_header_param --tool-arg region=north", `"region": "north"`},
		{url, "--method prompts/get --prompt-name test_simple_prompt", `"role": "user"`},
	} {
		args := append([]string{"node_modules/.bin/mcp-inspector", "--cli", c.server}, strings.Fields(c.flags)...)
		cmd := testenv.Node(t, args...)
		cmd.Env = append(cmd.Environ(), "MCP_STORAGE_DIR="+t.TempDir()) // keeps the Inspector out of the home folder
		if got := testenv.Output(t, cmd); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s in it", c.flags, got, c.want)
		}
	}
}
