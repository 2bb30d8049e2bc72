//go:build external && !go1.27

// Package toolchains runs an mcpgen that was built with Go 1.26 on code for a
// newer Go, which the go command downloads.
package toolchains

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func TestOlderGeneratorNamesBothVersions(t *testing.T) {
	const tool = "\n// Does its job.\n//\n//mcp:tool\n"
	const box = "type Box struct{ N int }\n\nfunc (Box) Map[T any](v T) T { return v }\n"
	module := testenv.Module(t, map[string]string{
		"own/tools.go":      "package tools\n\n" + box + tool + "func Run(Box) {}\n",
		"lib/lib.go":        "package lib\n\n" + box,
		"imported/tools.go": "package tools\n\nimport \"example.com/user/lib\"\n" + tool + "func Run(lib.Box) {}\n",
	})
	mcpgen := testenv.Build(t, module, testenv.ModulePath+"/cmd/mcpgen")
	t.Setenv("GOTOOLCHAIN", strings.TrimSpace(testenv.Read(t, filepath.Join(testenv.Root(), "scripts", "go-version"))))
	testenv.Go(t, module, "mod", "edit", "-go=1.27.0")
	for _, pkg := range []string{"./own", "./imported"} {
		testenv.Go(t, module, "build", pkg)
		output, _ := testenv.Command(t, module, mcpgen, pkg).CombinedOutput()
		for _, want := range []string{"built with Go 1.26", "built with Go 1.27", `run "go tool mcpgen"`} {
			if !strings.Contains(string(output), want) {
				t.Errorf("%s: the output lacks %q:\n%s", pkg, want, output)
			}
		}
		testenv.Go(t, module, "tool", "mcpgen", pkg)
		testenv.Go(t, module, "build", pkg)
	}
}
