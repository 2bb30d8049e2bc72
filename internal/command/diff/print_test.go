package diff

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestUsersTextStaysText(t *testing.T) {
	report := Compare(
		parse(t, `[{"name":"a\n# b\u001b[2J"},{"name":"t","description":"x"}]`),
		parse(t, `[{"name":"t","description":"@team `+"``"+` <img src=x> | [a](b)"}]`),
	)
	const want = "### MCP contract\n\n1 breaking, 0 additive, 1 wording. Size: 56 to 58 bytes (+2, +3.6%).\n\n" +
		"#### Breaking\n\n- tool `a\\n# b\\x1b[2J`: removed\n\n" +
		"#### Wording\n\n- tool `t`: `description` changed from `\"x\"` to ``` \"@team `` <img src=x> | [a](b)\" ```\n"
	if d := cmp.Diff(want, report.Markdown()); d != "" {
		t.Errorf("(-want +got)\n%s", d)
	}
}
