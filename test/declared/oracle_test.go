//go:build external && unix

package declared

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

// sqlite3 runs a script in the toolkit's folder, and returns the rows as JSON.
func sqlite3(t *testing.T, database, script string) string {
	t.Helper()
	cmd := testenv.Command(t, testenv.Data(t, "pmcp"), "sqlite3", "-bail", "-json", database)
	cmd.Stdin = strings.NewReader(script)
	return testenv.Output(t, cmd)
}

func TestToolkitConfigsAnswerAsSQLite3Does(t *testing.T) {
	args := map[string]any{"query": "Rock", "album_id": 4, "author": "Jon Gjengset", "customer_id": 1}
	for path, setup := range map[string]string{
		"chinook/reference-config.toml":        "",
		"sqlite-explorer/sqlite-explorer.toml": ".read sqlite-explorer/sqlite-explorer.sql",
		"books-demo/config.toml":               ".read books-demo/schema.sql",
		"spreadsheet/config.toml": ".read spreadsheet/schema.sql\n.import --csv --skip 1 spreadsheet/customers.csv customers\n" +
			".import --csv --skip 1 spreadsheet/quotes.csv quotes",
	} {
		t.Run(path, func(t *testing.T) {
			dir := t.TempDir()
			database := filepath.Join(dir, "data.db")
			if setup == "" {
				testenv.Write(t, dir, map[string]string{"data.db": testenv.Read(t,
					testenv.Data(t, "pmcp", "chinook", "chinook.db"))})
			}
			sqlite3(t, database, setup)
			s := openToolkit(t, path, declared.Options{Database: database})
			if setup == "" {
				s.replay(t, "chinook/generated.yaml", 19)
			}

			// The oracle reads the config and binds the values by other means than the product.
			var config struct {
				Tools []struct {
					Name, SQL  string
					Parameters []struct {
						Name    string
						Default any
					}
				}
			}
			if err := toml.Unmarshal([]byte(testenv.Read(t, testenv.Data(t, "pmcp", path))), &config); err != nil {
				t.Fatal(err)
			}
			for _, tool := range config.Tools {
				given, script := map[string]any{}, ""
				for _, p := range tool.Parameters {
					value := p.Default
					if value == nil {
						value, given[p.Name] = args[p.Name], args[p.Name]
					}
					script += fmt.Sprintf(".parameter set :%s %s\n", p.Name, toJSON(value))
				}
				var got, want []map[string]any
				if err := json.Unmarshal([]byte(sqlite3(t, database, script+tool.SQL+";")), &want); err != nil {
					t.Fatalf("%s: sqlite3 gave no rows: %v", tool.Name, err)
				}
				r := s.call(t, tool.Name, toJSON(given))
				if err := json.Unmarshal([]byte(r.text), &got); err != nil {
					t.Fatalf("%s: %+v", tool.Name, r)
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("%s: (-sqlite3 +got)\n%s", tool.Name, diff)
				}
			}
		})
	}
}
