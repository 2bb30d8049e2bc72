//go:build external && unix

package declared

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

var programs string // the folder for programs that are built once for all tests

func TestMain(m *testing.M) {
	var err error
	if programs, err = os.MkdirTemp("", "mcpgen-declared"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(programs)
	m.Run()
}

var build = sync.OnceValue(func() error {
	output, err := exec.Command("go", "build", "-C", testenv.Root(), "-o", programs, "./cmd/mcpserve").CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
})

func mcpserve(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	if err := build(); err != nil {
		t.Fatal(err)
	}
	return testenv.Command(t, testenv.Root(), filepath.Join(programs, "mcpserve"), args...)
}

func start(t *testing.T, cmd *exec.Cmd) *server {
	t.Helper()
	return connect(t, &mcp.CommandTransport{Command: cmd})
}

// serveElsewhere serves a config from a process whose time zone is not UTC.
func serveElsewhere(t *testing.T, config, database string) *server {
	cmd := mcpserve(t, writeConfig(t, t.TempDir(), config), "--database", database)
	cmd.Env = append(os.Environ(), "TZ=America/St_Johns")
	return start(t, cmd)
}

func TestCommandListsTheProfileThatItIsGiven(t *testing.T) {
	config := writeConfig(t, t.TempDir(), newMock(t, nil).backend("")+httpTool("GET", "/a", `name = "n"`))
	for profile, isClosed := range map[string]bool{"portable": true, "gemini": false} {
		cmd := mcpserve(t, config, "--profile", profile)
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
			Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
		if err != nil {
			t.Fatal(err)
		}
		list, err := session.ListTools(t.Context(), nil)
		session.Close()
		if err != nil || strings.Contains(toJSON(list), `"additionalProperties":false`) != isClosed {
			t.Errorf("%s: got %s, %v", profile, toJSON(list), err)
		}
	}
}

func TestImportWarningsNameTheConfig(t *testing.T) {
	dir := t.TempDir()
	openDB(t, "sqlite", filepath.Join(dir, "shop.db"), "CREATE TABLE log (line text)")
	wantIn(t, runIn(t, dir, 0, "import", "database", "shop.db", "--out", "shop.toml"), "shop.toml: warning: table log has no get")
}

func TestCommandSaysWhyItCannotStart(t *testing.T) {
	broken := writeConfig(t, t.TempDir(), "[[tools]]\nname = 'a'\nscript = '1'\ndescripton = 'x'\nparameters = [{name = 'n', type = 'integer', default = 'x'}]")
	for _, c := range []struct{ args, want []string }{
		{nil, []string{"Usage: mcpserve CONFIG"}},
		{[]string{"absent.toml"}, []string{"absent.toml: cannot read the file"}},
		{[]string{broken}, []string{`tools.toml:5:1: unknown key "tools.descripton"; did you mean description?`, "tools.toml:6:"}},
		{[]string{"--database", "absent.db", "examples/declared/tools.toml"}, []string{"absent.db does not exist"}},
		{[]string{"--database", "", "examples/declared/tools.toml"}, []string{"-database: it is blank"}},
		{[]string{"--base-url=", "examples/declared/tools.toml"}, []string{"-base-url: it is blank"}},
		{[]string{writeConfig(t, t.TempDir(), "database.type = 'athena'\n"+sqlTool("SELECT 1"))}, []string{"athena", "*sql.DB"}},
	} {
		cmd := mcpserve(t, c.args...)
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		if stdout, _ := cmd.Output(); cmd.ProcessState.ExitCode() != 2 || len(stdout) > 0 {
			t.Errorf("%v: %v, with %q on stdout", c.args, cmd.ProcessState, stdout)
		}
		for _, want := range c.want {
			if !strings.Contains(stderr.String(), want) {
				t.Errorf("%v: got %s, want %q", c.args, &stderr, want)
			}
		}
	}
}
