//go:build unix && external

package manual

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcpgen/mcpgen/test/internal/published"
)

// TestTutorial starts in an empty folder, fetches mcpgen as a released module,
// and ends with a server that mcpgen call has called.
func TestTutorial(t *testing.T) {
	p := readPage(t, tutorial)
	if !slices.ContainsFunc(readPage(t, readme).blocks, func(b block) bool { return b.text == p.blocks[0].text }) {
		t.Errorf("the README does not give the tutorial's first commands:\n%s", p.blocks[0].text)
	}
	published.Use(t)

	r := &reader{t: t, dir: filepath.Join(t.TempDir(), "hello")}
	if err := os.Mkdir(r.dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, b := range p.blocks {
		r.follow(p, b)
	}
}
