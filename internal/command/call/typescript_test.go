//go:build external

package call_test

import (
	"bufio"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/command/call"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func TestTypeScriptServer(t *testing.T) {
	t.Parallel()
	server := testenv.Node(t, "server.mjs", "http")
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // The end of the test kills it.
	url, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}

	for name, opts := range map[string]call.Options{
		"stdio": onCommand("node", filepath.Join(server.Dir, "server.mjs")), "HTTP": {On: strings.TrimSpace(url)},
	} {
		t.Run(name, func(t *testing.T) {
			got := run(t, opts, "sum numbers=1,2", "y\n4\n")
			got.wantStdout(t, `"sum": 7`)
			wantIn(t, got, got.stderr, "[1/2] adding", "The server asks: One more?")
			run(t, opts, "sum numbers=1,200", "").wantError(t, "numbers.1: the maximum is 100")
		})
	}
}
