package serveconfig

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/mcpgen/mcpgen/internal/projection"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/runtime"
)

func TestOnlyTheProfilesThatCanBeListedAreCompiled(t *testing.T) {
	for _, c := range []struct {
		server runtime.Options
		want   []string
	}{
		{runtime.Options{}, []string{"exact", "portable"}},
		{runtime.Options{Profile: runtime.ProfileGemini}, []string{"exact", "portable", "gemini"}},
		{runtime.Options{Profile: "unknown"}, []string{"exact", "portable"}}, // the server reports it
		{runtime.Options{HTTP: ":8080"}, projection.Profiles()},
	} {
		config, problems := Load(filepath.Join(testenv.Root(), "examples", "declared", "tools.toml"), Profiles(c.server)...)
		if problems.HasErrors() {
			t.Fatal(problems)
		}
		if got := fmt.Sprint(config.router.Profiles); got != fmt.Sprint(c.want) {
			t.Errorf("the profile %q at %q: got %s, want %s", c.server.Profile, c.server.HTTP, got, c.want)
		}
	}
}
