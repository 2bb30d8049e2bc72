//go:build external && unix

package declared

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/daemon"
)

// runIn runs mcpserve in dir, checks its exit code, and returns all that it printed.
func runIn(t *testing.T, dir string, exitCode int, args ...string) string {
	t.Helper()
	cmd := mcpserve(t, args...)
	cmd.Dir = dir
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exitCode {
		t.Fatalf("%v: %v, want exit code %d:\n%s", args, cmd.ProcessState, exitCode, output)
	}
	return string(output)
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.3000s", part, text)
		}
	}
}

func TestAConfigMayBeNamedLikeACommand(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"import", "check"} {
		wantIn(t, runIn(t, dir, 2, name), "Usage: mcpserve CONFIG")
		testenv.Write(t, dir, map[string]string{
			name: header + "database = {type = 'sqlite', file_path = ':memory:'}\n" + sqlTool("SELECT 1 AS n"),
		})
		for _, args := range [][]string{{name}, {name, "--max-rows", "5"}, {"--max-rows", "5", name}} {
			cmd := mcpserve(t, args...)
			cmd.Dir = dir
			start(t, cmd).want(t, "t", `{}`, `[{"n":1}]`)
		}
		wantIn(t, runIn(t, dir, 0, "check", name), "checked 1 SQL statement.")
	}
}

func TestImportCommandRefusals(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{
		"api.yaml": "openapi: 3.1.0\npaths: {/a: {get: {}}}", "edited.toml": "# my edits", "empty.db": "",
	})
	for args, want := range map[string]string{
		"openapi api.yaml --out edited.toml":             "edited.toml already exists",
		"openapi api.yaml":                               "as in --out tools.toml",
		"openapi --out new.toml":                         "Usage: mcpserve import openapi",
		"opnapi api.yaml --out new.toml":                 "did you mean openapi?",
		"openapi api.yaml --out new.toml --tag=":         "it is blank",
		"openapi absent.yaml --out new.toml":             "absent.yaml",
		"database absent.db --out new.toml":              "absent.db does not exist; give the path",
		"database api.yaml --out new.toml":               "not a database",
		"database empty.db --out new.toml":               "no table or view",
		"database me:hidden@tcp(db)/shop --out new.toml": "postgres:// or mysql://",
	} {
		output := runIn(t, dir, 2, strings.Fields("import "+args)...)
		wantIn(t, output, want)
		if files, _ := os.ReadDir(dir); len(files) != 3 || strings.Contains(output, "hidden") {
			t.Errorf("%s left %v, and printed %s", args, files, output)
		}
	}
	if got := testenv.Read(t, filepath.Join(dir, "edited.toml")); got != "# my edits" {
		t.Errorf("the config was overwritten with %s", got)
	}
}

func TestCheckCommand(t *testing.T) {
	dir := t.TempDir()
	db := openDB(t, "sqlite", filepath.Join(dir, "shop.db"), "CREATE TABLE parts (id int); INSERT INTO parts VALUES (1)")
	config := "database = {type = 'sqlite', file_path = 'shop.db'}\n" + tool("purge", `sql = "DELETE FROM parts"`)
	writeConfig(t, dir, config)
	wantIn(t, runIn(t, dir, 0, "check", "tools.toml"), "checked 1 SQL statement.")
	wantIn(t, runIn(t, dir, 2, "check", "--database", "absent.db", "tools.toml"), "absent.db does not exist")
	writeConfig(t, dir, config+tool("typo", `sql = "SELEC 1"`)+tool("stale", `sql = "SELECT name FROM parts"`))
	wantIn(t, runIn(t, dir, 1, "check", "tools.toml"), "tools.toml:10:", "syntax error", "tools.toml:14:", "no such column: name")
	var rows int
	if err := db.QueryRow("SELECT count(*) FROM parts").Scan(&rows); err != nil || rows != 1 {
		t.Errorf("the table has %d rows after the checks: %v", rows, err)
	}
}

// importDatabase imports a database, checks the config and serves it. It returns what the import printed, and the config.
func importDatabase(t *testing.T, source string) (s *server, output, config string) {
	t.Helper()
	dir := t.TempDir()
	output = runIn(t, dir, 0, "import", "database", source, "--out", "shop.toml")
	runIn(t, dir, 0, "check", "shop.toml", "--database", source)
	cmd := mcpserve(t, filepath.Join(dir, "shop.toml"), "--max-text-bytes", "1000000")
	cmd.Env = append(os.Environ(), "SHOP_DATABASE_URL="+source)
	return start(t, cmd), output, testenv.Read(t, filepath.Join(dir, "shop.toml"))
}

// A row holds a database's values as encoding/json reads them.
type row map[string]any

func parseRows(t *testing.T, text string) (rows []row) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &rows); err != nil {
		t.Fatalf("%v in %.300s", err, text)
	}
	return rows
}

func sqlite3Rows(t *testing.T, path, query string) []row {
	return parseRows(t, testenv.Output(t, testenv.Command(t, "", "sqlite3", "-readonly", "-json", path, query)))
}

// chinookKeys has the primary key of each table, by the table's name in a tool's name.
var chinookKeys = map[string]struct{ table, key string }{
	"album": {"Album", "AlbumId"}, "artist": {"Artist", "ArtistId"}, "customer": {"Customer", "CustomerId"},
	"employee": {"Employee", "EmployeeId"}, "genre": {"Genre", "GenreId"}, "invoice": {"Invoice", "InvoiceId"},
	"invoice_line": {"InvoiceLine", "InvoiceLineId"}, "media_type": {"MediaType", "MediaTypeId"},
	"playlist": {"Playlist", "PlaylistId"}, "playlist_track": {"PlaylistTrack", "PlaylistId, TrackId"},
	"track": {"Track", "TrackId"},
}

func copyChinook(t *testing.T) string {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"chinook.db": testenv.Read(t, testenv.Data(t, "pmcp", "chinook", "chinook.db"))})
	return filepath.Join(dir, "chinook.db")
}

// testChinook imports source, and compares every row with what sqlite3 reads from the file.
func testChinook(t *testing.T, source, file string) {
	s, output, _ := importDatabase(t, source)
	wantIn(t, output, "Wrote 22 tools to shop.toml.")
	same := func(name, args string, got []row, query string) {
		t.Helper()
		if want := sqlite3Rows(t, file, query); toJSON(got) != toJSON(want) {
			t.Errorf("%s %s (-sqlite3 +tool):\n%.2000s", name, args, cmp.Diff(want, got))
		}
	}
	total := 0
	for name, c := range chinookKeys {
		var all []row
		for len(all)%1000 == 0 {
			page := parseRows(t, s.call(t, "list_"+name, fmt.Sprintf(`{"limit":1000,"offset":%d}`, len(all))).text)
			if len(page) == 0 {
				break
			}
			all = append(all, page...)
		}
		same("list_"+name, "by pages", all, "SELECT * FROM "+c.table+" ORDER BY "+c.key)
		total += len(all)
	}
	t.Logf("compared %d rows", total)
	for _, c := range [][3]string{
		{"list_track", `{}`, "SELECT * FROM Track ORDER BY TrackId LIMIT 50"},
		{"list_track", `{"AlbumId":141,"GenreId":3}`, "SELECT * FROM Track WHERE AlbumId = 141 AND GenreId = 3 ORDER BY TrackId"},
		{"get_customer", `{"CustomerId":1}`, "SELECT * FROM Customer WHERE CustomerId = 1"},
		{"get_playlist_track", `{"PlaylistId":8,"TrackId":2}`, "SELECT * FROM PlaylistTrack WHERE PlaylistId = 8 AND TrackId = 2"},
	} {
		same(c[0], c[1], parseRows(t, s.call(t, c[0], c[1]).text), c[2])
	}
	s.fails(t, "list_track", `{"AlbumId":"1 OR 1"}`, "AlbumId")
}

// chinookScript returns SQL that copies the Chinook file to a server, on which
// double quotes mark a name. Dates stay text, so that they compare equal to SQLite's.
func chinookScript(t *testing.T, file string) string {
	var tables, foreignKeys strings.Builder
	types := strings.NewReplacer("NVARCHAR", "VARCHAR", "DATETIME", "VARCHAR(30)")
	for _, c := range chinookKeys {
		var columns, values []string
		for _, column := range sqlite3Rows(t, file, "PRAGMA table_info("+c.table+")") {
			columns = append(columns, fmt.Sprintf("%q %s", column["name"], types.Replace(column["type"].(string))))
			values = append(values, fmt.Sprintf("quote(%s)", column["name"]))
		}
		// The rows go in backwards, so that only an ORDER BY gives the right order.
		query := fmt.Sprintf("SELECT group_concat(r) AS rows FROM (SELECT '(' || %s || ')' AS r FROM %s ORDER BY rowid DESC)",
			strings.Join(values, " || ',' || "), c.table)
		fmt.Fprintf(&tables, "CREATE TABLE %q (%s, PRIMARY KEY (\"%s\"));\nINSERT INTO %[1]q VALUES %[4]s;\n",
			c.table, strings.Join(columns, ", "), strings.ReplaceAll(c.key, ", ", `", "`), sqlite3Rows(t, file, query)[0]["rows"])
	}
	for _, key := range sqlite3Rows(t, file, `SELECT t.name, k.* FROM sqlite_master t, pragma_foreign_key_list(t.name) k`) {
		fmt.Fprintf(&foreignKeys, "ALTER TABLE %q ADD FOREIGN KEY (%q) REFERENCES %q (%q);\n",
			key["name"], key["from"], key["table"], key["to"])
	}
	return tables.String() + foreignKeys.String()
}

// awkwardTables has names that would break out of SQL or TOML if they were not quoted.
const awkwardTables = `
	CREATE TABLE "a""; DROP TABLE pairs; --" ("select" int PRIMARY KEY, "b` + "`" + `\ :x ''' ?" varchar(9), "limit" int UNIQUE);
	INSERT INTO "a""; DROP TABLE pairs; --" VALUES (2, 'two', 20), (1, 'one', 10);
	CREATE TABLE pairs ("1st" int, "名" varchar(9));
	INSERT INTO pairs VALUES (2, 'a'), (1, 'b'), (1, 'a');
	CREATE VIEW "Pairs!" AS SELECT "1st" + 1 AS n FROM pairs;
	CREATE TABLE codes (code varchar(9) NOT NULL UNIQUE, nick varchar(9) UNIQUE);
	INSERT INTO codes VALUES ('b', NULL), ('a', NULL);
`

func testAwkwardTables(t *testing.T, s *server, output, view, table string) {
	const one = `[{"select":1,"b` + "`" + `\\ :x ''' ?":"one","limit":10}]`
	s.want(t, "get_a_drop_table_pairs", `{"select":1}`, one)
	s.want(t, "list_a_drop_table_pairs", `{"limit_2":10,"limit":5}`, one)
	s.want(t, table, `{"column1st":1}`, `[{"1st":1,"名":"a"},{"1st":1,"名":"b"}]`)
	s.want(t, table, `{"column":"a","offset":1}`, `[{"1st":2,"名":"a"}]`)
	s.want(t, view, `{"n":3}`, `[{"n":3}]`)
	s.want(t, "get_codes", `{"code":"a"}`, `[{"code":"a","nick":null}]`)
	s.want(t, "get_codes", `{"code":"a' OR '1"}`, `[]`)
	wantIn(t, output, "view Pairs! has no get tool")
}

func TestImportSQLite(t *testing.T) {
	t.Run("Chinook", func(t *testing.T) {
		file := copyChinook(t)
		testChinook(t, file, file)
	})
	file := filepath.Join(t.TempDir(), "env:shop's.db")
	openDB(t, "sqlite", file, awkwardTables+`
		CREATE TABLE files (id blob PRIMARY KEY) WITHOUT ROWID; INSERT INTO files VALUES (x'6869');
		CREATE VIRTUAL TABLE notes USING fts5(text); INSERT INTO notes VALUES ('hi');
		CREATE TABLE gone (a); CREATE VIEW broken AS SELECT a FROM gone; DROP TABLE gone`)
	s, output, config := importDatabase(t, file)
	testAwkwardTables(t, s, output, "list_pairs", "list_pairs_2")
	s.want(t, "get_files", `{"id":"6869"}`, `[{"id":"aGk="}]`)
	s.want(t, "list_notes", `{}`, `[{"text":"hi"}]`)
	wantIn(t, output, "skipped view broken")
	if strings.Contains(config, "notes_data") {
		t.Error("the config has an internal table of the full-text index")
	}
}

const hostileComment = "Who'''s \"\"\"\n[[tools]]"

var quotedComment = "'" + strings.ReplaceAll(hostileComment, "'", "''") + "'"

func wantComment(t *testing.T, s *server, name string) {
	t.Helper()
	for tool, err := range s.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		if tool.Name == name {
			wantIn(t, tool.Description, "Visits to the shop.", ": "+hostileComment)
			return
		}
	}
	t.Errorf("there is no tool %s", name)
}

func TestImportPostgreSQL(t *testing.T) {
	t.Parallel()
	_, url, _ := daemon.Postgres(t)
	t.Run("Chinook", func(t *testing.T) {
		file := copyChinook(t)
		openDB(t, "pgx", url, "CREATE DATABASE chinook")
		source := strings.TrimSuffix(url, "postgres") + "chinook"
		openDB(t, "pgx", source, chinookScript(t, file))
		testChinook(t, source, file)
	})
	openDB(t, "pgx", url, awkwardTables+`
		CREATE TYPE mood AS ENUM ('ok', 'sad'); CREATE DOMAIN count AS int; CREATE SCHEMA "Audit";
		CREATE TABLE "Audit".visits (u uuid, m mood, d date, b bytea, r real, c count, ok boolean, j json, p point, a int[]);
		INSERT INTO "Audit".visits VALUES ('123e4567-e89b-12d3-a456-426614174000', 'sad', '2030-01-02', 'hi', 0.1, 3, true, '{}', NULL, '{1}');
		COMMENT ON TABLE "Audit".visits IS 'Visits to the shop.'; COMMENT ON COLUMN "Audit".visits.u IS `+quotedComment+`;
		CREATE TABLE events (id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE events_0 PARTITION OF events DEFAULT;
		CREATE ROLE reader LOGIN; GRANT USAGE ON SCHEMA "Audit" TO reader; GRANT SELECT ON ALL TABLES IN SCHEMA public, "Audit" TO reader;
		CREATE TABLE staff (id int PRIMARY KEY, salary int); GRANT SELECT (id) ON staff TO reader; CREATE TABLE private (a int)`)
	s, output, config := importDatabase(t, strings.Replace(url, "postgres@", "reader:hidden@", 1))
	testAwkwardTables(t, s, output, "list_pairs", "list_pairs_2")
	const values = `"u":"123e4567-e89b-12d3-a456-426614174000","m":"sad","d":"2030-01-02","b":"aGk=","r":0.1,"c":3,"ok":true`
	s.want(t, "list_audit_visits", "{"+values+"}", "[{"+values+`,"j":{},"p":null,"a":[1]}]`)
	s.want(t, "list_audit_visits", `{"m":"ok"}`, `[]`)
	s.fails(t, "list_audit_visits", `{"m":"glad"}`, "sad")
	s.want(t, "get_staff", `{"id":1}`, `[]`)
	wantComment(t, s, "list_audit_visits")
	wantIn(t, output, "skipped table private", "Set SHOP_DATABASE_URL")
	for _, word := range []string{"hidden", "events_0", "salary"} {
		if strings.Contains(config+output, word) {
			t.Errorf("%q is in:\n%s%s", word, output, config)
		}
	}
}

func TestImportMariaDB(t *testing.T) {
	t.Parallel()
	address, dsn := daemon.MariaDB(t)
	create := func(name, script string) (source string) {
		openDB(t, "mysql", dsn+"?multiStatements=true", "SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES';"+
			"CREATE DATABASE "+name+"; USE "+name+";"+script)
		return "mysql://root@" + address + "/" + name
	}
	t.Run("Chinook", func(t *testing.T) {
		file := copyChinook(t)
		testChinook(t, create("chinook", chinookScript(t, file)), file)
	})
	s, output, _ := importDatabase(t, create("shop", awkwardTables+`
		CREATE TABLE visits (b binary(2) COMMENT `+quotedComment+`, n bigint unsigned, f float, m enum('ok', 'sad'), d date, p point)
			COMMENT 'Visits to the shop.';
		INSERT INTO visits VALUES ('hi', 18446744073709551615, 0.1, 'sad', '2030-01-02', NULL)`))
	testAwkwardTables(t, s, output, "list_pairs_2", "list_pairs")
	const values = `"b":"aGk=","n":18446744073709551615,"f":0.1,"m":"sad","d":"2030-01-02"`
	s.want(t, "list_visits", "{"+values+"}", "[{"+values+`,"p":null}]`)
	wantComment(t, s, "list_visits")
	wantIn(t, runIn(t, t.TempDir(), 2, "import", "database", "mysql://root@"+address, "--out", "a.toml"), "the database's name")
}
