package linkage

import (
	"slices"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// Every user compiles the generator, and each of these would add noticeably to that.
func TestTheGeneratorLinksNoHeavyLibrary(t *testing.T) {
	packages := linked(t, testenv.ModulePath+"/cmd/mcpgen")
	if !slices.Contains(packages, "github.com/dop251/goja/parser") {
		t.Errorf("the list lacks a package that the generator uses: %q", packages)
	}
	heavy := []string{"github.com/dop251/goja", "github.com/dlclark/regexp2/v2", "golang.org/x/mod/modfile"}
	for _, pkg := range packages {
		if slices.Contains(heavy, pkg) || within(pkg, "github.com/modelcontextprotocol/go-sdk") {
			t.Errorf("the generator links %s", pkg)
		}
	}
}
