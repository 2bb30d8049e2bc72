//go:build unix && external

package manual

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/published"
)

// TestTutorial starts in an empty folder, fetches mcpgen as a released module,
// and ends with a server that the MCP Inspector has called.
func TestTutorial(t *testing.T) {
	p := readPage(t, tutorial)
	if !slices.ContainsFunc(readPage(t, readme).blocks, func(b block) bool { return b.text == p.blocks[0].text }) {
		t.Errorf("the README does not give the tutorial's first commands:\n%s", p.blocks[0].text)
	}
	published.Use(t)

	// npx finds the pinned Inspector in the folder above, and is not allowed to download another.
	above := t.TempDir()
	if err := os.Symlink(filepath.Join(testenv.Node(t).Dir, "node_modules"), filepath.Join(above, "node_modules")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("npm_config_offline", "true")
	t.Setenv("npm_config_yes", "false")
	t.Setenv("MCP_STORAGE_DIR", t.TempDir()) // keeps the Inspector out of the home folder

	r := &reader{t: t, dir: filepath.Join(above, "hello")}
	if err := os.Mkdir(r.dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, b := range p.blocks {
		r.follow(p, b)
	}
}
