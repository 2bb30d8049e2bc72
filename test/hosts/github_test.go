package hosts

import (
	"maps"
	"slices"
	"testing"

	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/lint"
	"github.com/mcpgen/mcpgen/internal/lint/hosts"
	"github.com/mcpgen/mcpgen/internal/projection"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func TestGitHubTools(t *testing.T) {
	listed, err := source.Read(t.Context(), source.Spec{Args: []string{testenv.Data(t, "github-tools", "tools.json")}})
	if err != nil || len(listed.Tools) != 117 {
		t.Fatalf("reading the tools: %v", err)
	}
	wantFallbacks := map[string][]string{
		projection.Gemini:          {"projects_write"},
		projection.OpenAIStrict:    {"actions_run_trigger", "issue_write", "projects_write"},
		projection.AnthropicStrict: {"actions_run_trigger", "projects_write"},
	}
	for _, profile := range projection.Profiles()[1:] {
		changed := 0
		for _, entry := range listed.Tools {
			if tool, _, _ := projection.ProjectTool(profile, entry.JSON); tool.String() != entry.JSON.String() {
				changed++
			}
		}
		if profile == projection.Draft07 {
			if changed > 0 {
				t.Errorf("draft07 changes %d tools", changed)
			}
			continue
		}
		opts := lint.Options{Profile: profile}
		for _, host := range hosts.All() {
			if host.Profile == profile {
				opts.Hosts = append(opts.Hosts, host.ID)
			}
		}
		report, err := lint.Run(listed, opts)
		if err != nil {
			t.Fatal(err)
		}
		reasons := map[string]string{}
		for _, f := range report.Findings {
			if f.Rule == "fallback" {
				reasons[f.Tool] = f.Message
			}
		}
		for _, f := range report.Findings {
			if f.Severity == hosts.Error && reasons[f.Tool] == "" {
				t.Errorf("under %s: %s", profile, f)
			}
		}
		if got := slices.Sorted(maps.Keys(reasons)); !slices.Equal(got, wantFallbacks[profile]) {
			t.Errorf("%s falls back for %v, want %v", profile, got, wantFallbacks[profile])
		}
		t.Logf("%s: %d changed, %d bytes, %d warnings, fallbacks %v", profile, changed,
			report.Total.Bytes, report.Count(hosts.Warning), reasons)
	}
}
