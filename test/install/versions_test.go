//go:build external

package install_test

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// service imports libraries that a service is likely to have before it adds mcpgen.
const service = `package service

import (
	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5"
	_ "github.com/spf13/cobra"
	_ "modernc.org/sqlite"
)
`

func testPinnedVersions(t *testing.T) {
	pins := map[string]string{
		"github.com/jackc/pgx/v5":        "v5.7.5",
		"github.com/go-sql-driver/mysql": "v1.8.1",
		"modernc.org/sqlite":             "v1.38.0",
		"github.com/spf13/cobra":         "v1.8.1",
	}
	dir := newModule(t)
	testenv.Write(t, dir, map[string]string{"service/service.go": service})
	for module, pinned := range pins {
		testenv.Go(t, dir, "mod", "edit", "-require", module+"@"+pinned)
	}
	testenv.Go(t, dir, "mod", "tidy")

	testenv.Go(t, dir, "get", "-tool", tool+"@"+version)
	firstServer(t, dir, "go", "tool", "mcpgen")

	for module, pinned := range pins {
		if got := strings.TrimSpace(testenv.Go(t, dir, "list", "-m", "-f", "{{.Version}}", module)); got != pinned {
			t.Errorf("%s went from %s to %s", module, pinned, got)
		}
	}
}

func testUpgradesAreNamed(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	testenv.Go(t, bin, "install", tool+"@"+version)
	dir := newModule(t)
	testenv.Go(t, dir, "get", "github.com/spf13/cobra@v1.5.0")

	output, err := testenv.Command(t, dir, bin+"/mcpgen", "init").CombinedOutput()
	if want := "Upgraded github.com/spf13/cobra from v1.5.0 to v1.6.0"; err != nil || !strings.Contains(string(output), want) {
		t.Errorf("init gave %v, and should have printed %q:\n%s", err, want, output)
	}
}
