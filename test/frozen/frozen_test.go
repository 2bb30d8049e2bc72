package frozen

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func TestOldServersKeepWorking(t *testing.T) {
	contracts, err := filepath.Glob("testdata/*/*_mcp.gen.json")
	if len(contracts) == 0 {
		t.Fatalf("found no servers: %v", err)
	}
	for _, contract := range contracts {
		server := filepath.Dir(contract)
		t.Run(filepath.Base(server), func(t *testing.T) {
			t.Parallel()
			module := testenv.Module(t, nil)
			if err := os.CopyFS(module, os.DirFS(server)); err != nil {
				t.Fatal(err)
			}
			step := func(name string, args ...string) {
				t.Run(name, func(t *testing.T) { testenv.Go(t, module, args...) })
			}
			step("it works without regenerating", "test", ".")
			step("its source and config still give its contract", "tool", "mcpgen", "diff", filepath.Base(contract), ".")
			step("it generates", "tool", "mcpgen")
			step("it works after regenerating", "test", ".")
		})
	}
}
