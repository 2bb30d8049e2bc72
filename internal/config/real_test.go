package config

import (
	"path/filepath"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testenv"
)

func TestToolkitConfigsLoadUnchanged(t *testing.T) {
	paths, err := filepath.Glob(testenv.Data(t, "pmcp", "*", "*.toml"))
	if err != nil || len(paths) < 9 {
		t.Fatalf("found %d configs: %v", len(paths), err)
	}
	for _, path := range paths {
		config, problems := Load(path)
		if problems.HasErrors() || len(config.Router.Tools) == 0 || len(config.LiteralSecrets) > 0 {
			t.Errorf("%s: %d tools\n%s%s", path, len(config.Router.Tools), problems, config.LiteralSecrets)
		}
	}
}
