// Package published lets a test fetch this checkout as a released module, with
// no replace directive.
package published

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// Version is the release's tag.
const Version = "v0.99.0"

// Use makes the checkout the latest release, for the commands that the test runs from now on.
// It returns the folder of the git repository that holds the release.
func Use(t *testing.T) string {
	repository := publish(t)
	isolate(t)
	return repository
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return testenv.Output(t, testenv.Command(t, dir, "git", args...))
}

// publish commits the checkout's tracked files, as they are now, to a new repository, and releases that.
func publish(t *testing.T) string {
	repository := t.TempDir()
	for name := range strings.SplitSeq(git(t, testenv.Root(), "ls-files", "-z"), "\x00") {
		if content, err := os.ReadFile(filepath.Join(testenv.Root(), name)); err == nil {
			testenv.Write(t, repository, map[string]string{name: string(content)})
		}
	}
	config := t.TempDir()
	testenv.Write(t, config, map[string]string{"gitconfig": fmt.Sprintf(
		"[user]\nname = test\nemail = test@example.com\n[url %q]\ninsteadOf = https://%s\n",
		"file://"+repository, testenv.ModulePath)})
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(config, "gitconfig"))
	git(t, repository, "init", "-q")
	git(t, repository, "add", "-f", ".")
	git(t, repository, "commit", "-qm", "Copy the checkout")
	testenv.Output(t, testenv.Command(t, repository, "bash", "scripts/release", Version, "--tags-only"))
	return repository
}

// isolate has the go command fetch mcpgen with git, which may only read local
// files, into a module cache of its own, which the usual one feeds.
func isolate(t *testing.T) {
	usual := strings.Fields(testenv.Go(t, testenv.Root(), "env", "GOMODCACHE", "GOPROXY"))
	downloads := "file://" + filepath.ToSlash(filepath.Join(usual[0], "cache", "download"))
	for name, value := range map[string]string{
		"GIT_ALLOW_PROTOCOL": "file",
		"GOPRIVATE":          testenv.ModulePath,
		"GOPROXY":            downloads + "," + strings.TrimSuffix(usual[1], ",direct"),
		"GOMODCACHE":         emptyModuleCache(t),
		"GODEBUG":            "goindex=0", // The index assumes that a version never changes.
		"GOFLAGS":            "-modcacherw -buildvcs=false",
	} {
		t.Setenv(name, value)
	}
}

// emptyModuleCache returns the same folder to each test in turn, since in a new
// one every dependency would be compiled again.
func emptyModuleCache(t *testing.T) string {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	cache, err := os.UserCacheDir()
	must(err)
	dir := filepath.Join(cache, "mcpgen-ci", "modules")
	must(os.MkdirAll(dir, 0o755))
	unlock, err := lockedfile.MutexAt(dir + ".lock").Lock()
	must(err)
	t.Cleanup(unlock)
	must(os.RemoveAll(dir))
	t.Cleanup(func() { must(os.RemoveAll(dir)) })
	return dir
}
