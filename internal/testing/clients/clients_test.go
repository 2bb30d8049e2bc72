package clients

import (
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// client is one of the official clients.
type client struct {
	name      string
	revisions []string
	run       func(t *testing.T, server endpoint, revision string, script Script) []outcome
}

// runExamples has each client run each example's script, over each transport, in each of its revisions.
func runExamples(t *testing.T, clients ...client) {
	for _, example := range []struct {
		name    string
		command []string
		script  Script
	}{
		{"git", []string{testenv.Build(t, testenv.Root(), "./examples/git"), "--root", Repository(t)}, Git()},
		{"studio", []string{testenv.Build(t, testenv.Root(), "./examples/studio")}, Studio()},
	} {
		for transport, start := range map[string]func(*testing.T, []string) endpoint{"stdio": overStdio, "http": overHTTP} {
			for _, client := range clients {
				for _, revision := range client.revisions {
					t.Run(strings.Join([]string{client.name, example.name, transport, revision}, "/"), func(t *testing.T) {
						server := start(t, example.command)
						example.script.check(t, revision, client.run(t, server, revision, example.script))
						validate(t, revision, example.script, server.recorded())
					})
				}
			}
		}
	}
}

func TestGoClient(t *testing.T) {
	runExamples(t, client{"go-sdk", Revisions, func(t *testing.T, server endpoint, revision string, script Script) []outcome {
		if server.URL != "" {
			return runGoClient(t, &mcp.StreamableClientTransport{Endpoint: server.URL}, revision, script)
		}
		cmd := testenv.Command(t, "", server.Command[0], server.Command[1:]...)
		cmd.Stderr = os.Stderr
		return runGoClient(t, &mcp.CommandTransport{Command: cmd}, revision, script)
	}})
}

func TestTheSchemasRefuseABadReply(t *testing.T) {
	for _, revision := range Revisions {
		for _, line := range []string{
			`{"jsonrpc":"2.0","id":1,"result":{"resultType":"complete","content":[{"type":"text"}]}}`,
			`{"jsonrpc":"2.0","id":1,"error":{"code":1}}`,
			`{"jsonrpc":"2.0","method":"notifications/unheard-of"}`,
		} {
			var m message
			decode(t, []byte(line), &m)
			if schemaOf(t, revision).checkMessage([]byte(line), m, "tools/call") == nil {
				t.Errorf("%s accepts %s", revision, line)
			}
		}
	}
}

// This runs the README's first command.
func TestTheGitExampleReadsThisRepository(t *testing.T) {
	root := testenv.Root()
	head, err := testenv.Command(t, root, "git", "--git-dir=.git", "rev-parse", "HEAD").Output()
	if err != nil {
		t.Skip("this copy of the source is not a git checkout")
	}
	_, rest, _ := strings.Cut(testenv.Read(t, root+"/README.md"), "```sh")
	line, _, _ := strings.Cut(rest, "```")
	command := strings.Fields(line)
	output := testenv.Output(t, testenv.Command(t, root, command[0], command[1:]...))
	if want := `"hash": "` + strings.TrimSpace(string(head)); !strings.Contains(output, want) {
		t.Errorf("got %s, want %s in it", output, want)
	}
}
