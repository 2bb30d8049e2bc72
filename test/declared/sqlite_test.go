package declared

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

const counting = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c"

func openDB(t *testing.T, driver, source, setup string) *sql.DB {
	t.Helper()
	db, err := sql.Open(driver, source)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if _, err := db.Exec(setup); err != nil {
		t.Fatal(err)
	}
	return db
}

func TestSQLite(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "a #1 100%.db")
	e := engine{
		dialect: "SQLite", source: path, sneaky: "PRAGMA user_version = 7",
		million: counting + " WHERE n < 1000000) SELECT n FROM c", endless: counting + ") SELECT count(*) FROM c",
		stalling: counting + ") SELECT n FROM c WHERE n = 1",
	}
	e.db = openDB(t, "sqlite", path, salesTable+`;
		CREATE TABLE kinds (u UUID, d NUMERIC, i INT4, b BLOB, j JSON, s TEXT, at DATETIME, day DATE);
		INSERT INTO kinds VALUES ('123e4567-e89b-12d3-a456-426614174000', 2.25, 7, x'6869', '{"a": [1]}', '[1]', '2030-01-02 03:04:05', '2030-01-02'),
			(NULL, 1e999, 8, x'', 'not JSON', '', '2030-01-02T03:04:05.000Z', 'soon')`)
	testSQL(t, e)
	e.run(t, []sqlCase{
		{"types", sqlTool("SELECT * FROM kinds ORDER BY i DESC"), `{}`,
			`[{"u":null,"d":"Infinity","i":8,"b":"","j":"not JSON","s":"","at":"2030-01-02T03:04:05.000Z","day":"soon"},` +
				`{"u":"123e4567-e89b-12d3-a456-426614174000","d":2.25,"i":7,"b":"aGk=","j":{"a":[1]},"s":"[1]","at":"2030-01-02 03:04:05","day":"2030-01-02"}]`},
		{"returned times", sqlTool("UPDATE kinds SET i = i WHERE i = 7 RETURNING at, day"), `{}`,
			`[{"at":"2030-01-02 03:04:05","day":"2030-01-02"}]`},
		{"object", sqlTool("SELECT :o ->> 'a' AS a, :o AS o", `name = "o", type = "object"`), `{"o":{"z":1, "a":2}}`,
			`[{"a":2,"o":"{\"z\":1,\"a\":2}"}]`},
	})
	t.Run("change of schema", func(t *testing.T) {
		s := e.serve(t, "pool.max_connections = 1",
			sqlTool("SELECT * FROM notes")+tool("create", `sql = "CREATE TABLE notes (j JSON)"`)+
				tool("add", `sql = "INSERT INTO notes VALUES (jsonb('[1]'))"`)+tool("alter",
				`sql = "ALTER TABLE notes ADD n"`), declared.Options{})
		s.want(t, "create", `{}`, `{"rows_affected":0}`)
		s.want(t, "add", `{}`, `{"rows_affected":1}`)
		s.want(t, "t", `{}`, `[{"j":"KxMx"}]`)
		s.want(t, "alter", `{}`, `{"rows_affected":0}`)
		s.want(t, "t", `{}`, `[{"j":"KxMx","n":null}]`)
	})
	t.Run("list past the limit", func(t *testing.T) {
		s := e.serve(t, "", sqlTool("SELECT id FROM sales WHERE id IN (:v)", `name = "v", type = "array"`), declared.Options{})
		s.want(t, "t", `{"v":[1`+strings.Repeat(",0", 32765)+`]}`, `[{"id":1}]`)
		s.fails(t, "t", `{"v":[1`+strings.Repeat(",0", 32766)+`]}`, "$.v: is too long")
	})
}

func TestStartUpErrors(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"notes.db": strings.Repeat("not a database\n", 100)})
	for settings, want := range map[string]string{
		`type = "sqlite"`: "set database.file_path",
		`type = "sqlite", file_path = "missing.db"`:                  filepath.Join(dir, "missing.db") + " does not exist",
		`type = "sqlite", file_path = "notes.db"`:                    "file is not a database",
		`type = "sqlite", file_path = "${DB}"`:                       "environment variable DB",
		`type = "sqlite", file_path = "postgres://127.0.0.1:1/a"`:    "not a URL",
		`type = "athena", workgroup = "primary", database = "sales"`: "*sql.DB",
	} {
		_, err := open(t, dir, "database = {"+settings+"}\n"+sqlTool("SELECT 1"), declared.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "missing.db")); err == nil {
		t.Error("an empty database was created")
	}
}

func TestOwnDB(t *testing.T) {
	db := openDB(t, "sqlite", filepath.Join(t.TempDir(), "own.db"), salesTable)
	t.Run("serve", func(t *testing.T) {
		s := serve(t, `database.type = "athena"`+"\n"+sqlTool("SELECT name FROM sales WHERE id = :id",
			`name = "id", type = "integer"`)+readOnly, declared.Options{DB: db})
		s.want(t, "t", `{"id":2}`, `[{"name":"nut"}]`)
	})
	if err := db.Ping(); err != nil {
		t.Errorf("the program's own database was closed: %v", err)
	}
}

func TestSeededMemoryOutlivesAnInterruptedQuery(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"seed.sql": "\ufeff" + salesTable})
	s, err := open(t, dir, `database = { type = "sqlite", file_path = ":memory:", seed_file = "seed.sql" }`+"\n"+
		tool("all", `sql = "`+counting+`) SELECT n FROM c, sales"`)+tool("count",
		`sql = "SELECT count(*) AS n FROM sales"`), declared.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if r := s.call(t, "all", `{}`); r.notice == "" {
		t.Errorf("got %.100s, and no notice", r.text)
	}
	s.want(t, "count", `{}`, `[{"n":3}]`)
}

func TestASeedMustEndItsTransaction(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"seed.sql": "BEGIN; " + salesTable})
	seeded := `database = { type = "sqlite", file_path = ":memory:", seed_file = "seed.sql" }`
	_, err := open(t, dir, seeded+"\n"+sqlTool("SELECT 1"), declared.Options{})
	if err == nil || !strings.Contains(err.Error(), "leaves a transaction open") {
		t.Errorf("got %v", err)
	}
}
