package linkage

import (
	"slices"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// Every user compiles the generator, and each of these would add seconds to that.
func TestTheGeneratorLinksNoHeavyLibrary(t *testing.T) {
	packages := linked(t, testenv.ModulePath+"/cmd/mcpgen")
	if !slices.Contains(packages, "github.com/dop251/goja/parser") {
		t.Errorf("the list lacks a package that the generator uses: %q", packages)
	}
	for _, pkg := range packages {
		if pkg == "github.com/dop251/goja" || within(pkg, "github.com/modelcontextprotocol/go-sdk") {
			t.Errorf("the generator links %s", pkg)
		}
	}
}
