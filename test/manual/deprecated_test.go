package manual

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func TestTheManualSaysWhatTheProtocolDeprecates(t *testing.T) {
	page := testenv.Read(t, filepath.Join(testenv.Root(), "docs", "handlers.md"))
	_, notice, _ := strings.Cut(page, "2026-07-28 deprecates")
	notice, _, _ = strings.Cut(notice, "\n")
	for _, name := range []string{"`Log`", "`Sample`", "`Roots`"} {
		if !strings.Contains(notice, name) {
			t.Errorf("handlers.md does not say that 2026-07-28 deprecates %s", name)
		}
	}
}
