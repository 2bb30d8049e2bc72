package declared

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func TestProgramsLinkOnlyWhatTheyUse(t *testing.T) {
	const sqlite, pgx, mysql, goja, oauth, toml = "modernc.org/sqlite", "jackc/pgx", "go-sql-driver", "dop251/goja", "x/oauth2", "go-toml"
	const validator, river = "santhosh-tekuri", "riverqueue"
	for pkg, c := range map[string]struct{ has, lacks []string }{
		"./cmd/mcpserve": {has: []string{sqlite, pgx, mysql, goja, oauth, toml, river}},
		"./cmd/mcpgen":   {lacks: []string{sqlite, pgx, mysql, goja + "\n"}}, // only its parser
		"./examples/declared": {has: []string{"declared/sqltool"},
			lacks: []string{pgx, mysql, goja, oauth, toml, validator}},
		"./runtime/declared/httptool": {has: []string{oauth}, lacks: []string{sqlite, goja, toml, validator}},
		"./runtime":                   {lacks: []string{"runtime/declared", "database/sql", goja, oauth, toml, river}},
	} {
		deps := testenv.Go(t, testenv.Root(), "list", "-deps", pkg)
		for i, name := range append(c.has, c.lacks...) {
			if want := i < len(c.has); strings.Contains(deps, name) != want {
				t.Errorf("%s links %s: %v, want %v", pkg, name, !want, want)
			}
		}
	}
}
