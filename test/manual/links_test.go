package manual

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func TestLinksResolve(t *testing.T) {
	pages := map[string]*page{}
	for _, name := range glob(t, readme, "docs/*.md", "examples/*/README.md") {
		pages[name] = readPage(t, name)
	}
	for name, p := range pages {
		for _, link := range p.links {
			target, err := url.Parse(link.target)
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
			if err != nil || target.IsAbs() {
				continue
			}
			file := name
			if target.Path != "" {
				file = path.Join(path.Dir(name), target.Path)
			}
			if _, err := os.Stat(filepath.Join(testenv.Root(), file)); err != nil {
				t.Errorf("%s links to %s, which is not there", name, link.target)
			} else if target.Fragment != "" && (pages[file] == nil || !slices.Contains(pages[file].anchors, target.Fragment)) {
				t.Errorf("%s links to %s, and there is no such heading", name, link.target)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	links := readPage(t, readme).links
	for _, name := range glob(t, "docs/*.md") {
		if !slices.Contains(links, link{target: name, inTable: true}) {
			t.Errorf("%s is not in the README's table", name)
		}
	}
}
