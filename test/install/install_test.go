//go:build external

// Package install_test installs mcpgen as a user would, outside the checkout
// and with no replace directive, and then starts a server with it.
package install_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/published"
)

const (
	version = published.Version
	tool    = testenv.ModulePath + "/cmd/mcpgen"
)

func TestInstall(t *testing.T) {
	repository := published.Use(t)

	t.Run("every module is tagged", func(t *testing.T) {
		tags := strings.Fields(run(t, repository, "git", "tag", "--points-at", "HEAD"))
		for module := range strings.FieldsSeq(testenv.Go(t, repository, "list", "-m")) {
			want := strings.TrimPrefix(strings.TrimPrefix(module, testenv.ModulePath)+"/"+version, "/")
			if !slices.Contains(tags, want) {
				t.Errorf("%s is not among the tags %q", want, tags)
			}
		}
	})
	t.Run("a service keeps its versions", testPinnedVersions)
	t.Run("init names what it upgrades", testUpgradesAreNamed)
	t.Run("go get -tool", func(t *testing.T) {
		dir := newModule(t)
		testenv.Go(t, dir, "get", "-tool", tool+"@"+version)
		firstServer(t, dir, "go", "tool", "mcpgen")
	})
	t.Run("go install", func(t *testing.T) {
		bin := t.TempDir()
		t.Setenv("GOBIN", bin)
		testenv.Go(t, bin, "install", tool+"@latest")
		wantVersion(t, bin, filepath.Join(bin, "mcpgen"))
	})
	t.Run("go install mcpserve", func(t *testing.T) {
		bin := t.TempDir()
		t.Setenv("GOBIN", bin)
		testenv.Go(t, bin, "install", testenv.ModulePath+"/cmd/mcpserve@"+version)
		config := filepath.Join(repository, "examples", "declared", "tools.toml")
		session := connect(t, testenv.Command(t, bin, filepath.Join(bin, "mcpserve"), config))
		if list, err := session.ListTools(t.Context(), nil); err != nil || len(list.Tools) == 0 {
			t.Errorf("mcpserve listed %v, %v", list, err)
		}
	})
	t.Run("release archive", func(t *testing.T) {
		dist := t.TempDir()
		build := testenv.Command(t, repository, "bash", "scripts/archives", version, runtime.GOOS+"/"+runtime.GOARCH)
		// Trimming paths would compile every dependency again, for minutes.
		build.Env = append(build.Environ(), "DIST="+dist, "GOFLAGS=-trimpath=false -modcacherw")
		testenv.Output(t, build)

		name := fmt.Sprintf("mcpgen_%s_%s_%s", version[1:], runtime.GOOS, runtime.GOARCH)
		archive := name + ".tar.gz"
		sum := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(testenv.Read(t, filepath.Join(dist, archive)))), archive)
		if got := testenv.Read(t, filepath.Join(dist, "checksums.txt")); got != sum {
			t.Errorf("checksums.txt holds %q, want %q", got, sum)
		}
		run(t, dist, "tar", "-xzf", archive)
		run(t, dist, filepath.Join(dist, name, "mcpserve"), "--help")
		firstServer(t, newModule(t), filepath.Join(dist, name, "mcpgen"))
	})
}

func run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	return testenv.Output(t, testenv.Command(t, dir, command[0], command[1:]...))
}

func connect(t *testing.T, server *exec.Cmd) *mcp.ClientSession {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "host", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func newModule(t *testing.T) string {
	dir := t.TempDir()
	testenv.Go(t, dir, "mod", "init", "example.com/hello")
	return dir
}

func wantVersion(t *testing.T, dir string, mcpgen ...string) {
	t.Helper()
	if got, want := run(t, dir, append(mcpgen, "--version")...), "mcpgen "+version+"\n"; got != want {
		t.Errorf("--version printed %q, want %q", got, want)
	}
}

// firstServer goes from an empty module to a call, through the host config that init prints.
func firstServer(t *testing.T, dir string, mcpgen ...string) {
	wantVersion(t, dir, mcpgen...)
	var config struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	if err := json.Unmarshal([]byte(run(t, dir, append(mcpgen, "init")...)), &config); err != nil {
		t.Fatal(err)
	}
	goMod := testenv.Read(t, filepath.Join(dir, "go.mod"))
	if strings.Contains(goMod, "replace") || !strings.Contains(goMod, testenv.ModulePath+" "+version+"\n") {
		t.Errorf("go.mod should need mcpgen %s directly, and replace nothing:\n%s", version, goMod)
	}
	testenv.Go(t, dir, "test", ".")

	// The default shows in the call only if go generate really ran.
	source := testenv.Read(t, filepath.Join(dir, "main.go"))
	testenv.Write(t, dir, map[string]string{"main.go": strings.Replace(source, "default=1", "default=3", 1)})
	testenv.Go(t, dir, "generate", ".")
	run(t, dir, append(mcpgen, "check", ".")...)

	launch := config.MCPServers["hello"]
	session := connect(t, testenv.Command(t, t.TempDir(), launch.Command, launch.Args...))
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "greet", Arguments: map[string]string{"name": "world"}})
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := json.Marshal(result.StructuredContent); string(got) != `{"text":"Hello, world!!!"}` {
		t.Errorf("greet gave %s", got)
	}
}
