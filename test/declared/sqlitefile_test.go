package declared

import (
	"database/sql/driver"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"modernc.org/sqlite"

	"github.com/mcpgen/mcpgen/internal/command/serveconfig"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

// newSQLite returns an engine for a new database file.
func newSQLite(t *testing.T, setup string) engine {
	path := filepath.Join(t.TempDir(), "shop.db")
	return engine{dialect: "sqlite", source: path, db: openDB(t, "sqlite", path, setup)}
}

// atOnce makes n calls at the same time, and checks that each gives that text.
func (s *server) atOnce(t *testing.T, n int, call func(i int) (name, args, want string)) {
	t.Helper()
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() {
			name, args, want := call(i)
			if r, err := s.try(t.Context(), name, args); err != nil || r != (reply{text: want}) {
				t.Errorf("%s %s: got %+v, %v; want %s", name, args, r, err, want)
			}
		})
	}
	calls.Wait()
}

func TestAReplacedSQLiteFileIsServed(t *testing.T) {
	t.Parallel()
	withColumn := func(name string) engine {
		e := newSQLite(t, fmt.Sprintf("CREATE TABLE t (%[1]s); INSERT INTO t VALUES ('%[1]s')", name))
		e.db.Close()
		return e
	}
	e := withColumn("old")
	s := e.serve(t, "", sqlTool("SELECT * FROM t"), declared.Options{})
	serves := func(name string) {
		s.atOnce(t, 20, func(int) (_, _, _ string) { return "t", `{}`, fmt.Sprintf(`[{%[1]q:%[1]q}]`, name) })
	}
	serves("old")

	if err := os.Rename(withColumn("moved").source, e.source); err != nil {
		t.Fatal(err)
	}
	serves("moved")

	// The files have the same change counter, so SQLite itself would trust its cache.
	testenv.Write(t, filepath.Dir(e.source), map[string]string{"shop.db": testenv.Read(t, withColumn("copied").source)})
	if err := os.Chtimes(e.source, time.Time{}, time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	serves("copied")
}

func TestALockedSQLiteFileIsNamed(t *testing.T) {
	t.Parallel()
	e := newSQLite(t, salesTable)
	s := e.serve(t, "query_timeout_ms = 600", sqlTool("SELECT count(*) AS n FROM sales"), declared.Options{})
	e.db.SetMaxOpenConns(1)
	if _, err := e.db.Exec("BEGIN EXCLUSIVE"); err != nil {
		t.Fatal(err)
	}
	// On a busy machine, a call can run out of time before the wait for the lock ends.
	if !eventually(func() bool { return strings.Contains(s.call(t, "t", `{}`).text, "the database is locked") }) {
		t.Error("no call said that the database is locked")
	}
	if _, err := e.db.Exec("COMMIT"); err != nil {
		t.Fatal(err)
	}
	if !eventually(func() bool { return s.call(t, "t", `{}`).text == `[{"n":3}]` }) {
		t.Error("calls fail after the lock is gone")
	}
}

// rowsComputed counts the calls of the SQL function counted, which returns its argument.
var rowsComputed = func() *atomic.Int64 {
	n := new(atomic.Int64)
	sqlite.MustRegisterScalarFunction("counted", 1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		n.Add(1)
		return args[0], nil
	})
	return n
}()

func TestSQLiteStopsAtTheByteLimit(t *testing.T) {
	e := newSQLite(t, "CREATE TABLE docs (j JSON); "+counting+
		" WHERE n < 20) INSERT INTO docs SELECT printf('[%d%.*c]', n, 20000, ' ') FROM c")
	for size, want := range map[int]int{200_000: 0, 30_000: 3} {
		query := fmt.Sprintf(counting+" WHERE n < 1100) SELECT counted(n) AS n, hex(zeroblob(%d)) AS text FROM c", size/2)
		s := e.serve(t, "", sqlTool(query), declared.Options{})
		rowsComputed.Store(0)
		r := s.call(t, "t", `{}`)
		if notice := fmt.Sprintf(`{"truncated":true,"returned_rows":%d,"limit_bytes":102400}`, want); r.notice != notice {
			t.Errorf("got %.100s and %s, want %s", r.text, r.notice, notice)
		}
		if n := rowsComputed.Load(); n > 10 {
			t.Errorf("%d rows of %d bytes were computed", n, size)
		}
	}
	// These rows are over the limit as they are stored, but not as they are sent.
	r := e.serve(t, "", sqlTool("SELECT j FROM docs ORDER BY rowid DESC"), declared.Options{}).call(t, "t", `{}`)
	if !strings.HasPrefix(r.text, `[{"j":[20]},{"j":[19]},`) || !strings.HasSuffix(r.text, `{"j":[1]}]`) || r.notice != "" {
		t.Errorf("got %+v", r)
	}
}

// testCheck checks that each wrong statement is reported at its line, and that none runs.
func (e engine) testCheck(t *testing.T) {
	t.Helper()
	path := writeConfig(t, t.TempDir(), "database.type = '"+e.dialect+"'\n"+
		tool("typo", "sql = '''\n  SELEC 1'''")+
		tool("column", "sql = 'SELECT nme FROM sales'")+
		tool("write", "sql = 'DELETE FROM sales'")+
		tool("plan", "sql = 'EXPLAIN SELECT 1'")+
		tool("filter", "sql = 'SELECT id FROM sales WHERE (:m IS NULL OR month = :m) AND id IN (:ids) LIMIT :n'",
			`name = "m"`, `name = "ids", type = "array", items.type = "integer"`, `name = "n", type = "integer"`))
	config, problems := serveconfig.Load(path)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	before := e.count(t, "SELECT count(*) FROM sales")
	problems, err := config.Check(t.Context(), declared.Options{Database: e.source})
	got := problems.String()
	if err != nil || len(problems) != 2 || !strings.Contains(got, `tools.toml:7:3: the database refuses the SQL of tool "typo"`) ||
		!strings.Contains(got, "tools.toml:11:8: ") || !strings.Contains(got, "nme") {
		t.Errorf("got %v\n%s", err, got)
	}
	if after := e.count(t, "SELECT count(*) FROM sales"); before == 0 || after != before {
		t.Errorf("the table had %d rows, and now has %d", before, after)
	}
}

func TestCheckOnSQLite(t *testing.T) { newSQLite(t, salesTable).testCheck(t) }

func TestSQLiteRowsThatTurnLargeKeepTheirResult(t *testing.T) {
	query := counting + " WHERE n < 50) SELECT counted(n) AS n, hex(zeroblob(iif(n = :large, 5000, 1))) AS text FROM c"
	s := newSQLite(t, "SELECT 1").serve(t, "", sqlTool(query, `name = "large", type = "integer"`), declared.Options{})
	small := s.call(t, "t", `{"large":0}`).text
	want := strings.Replace(small, `{"n":40,"text":"00"}`, `{"n":40,"text":"`+strings.Repeat("0", 10_000)+`"}`, 1)
	// The first call stops at row 40 and starts again. The second knows better.
	for _, wantRows := range []int64{40 + 50, 50} {
		rowsComputed.Store(0)
		if r := s.call(t, "t", `{"large":40}`); r.text != want || want == small || rowsComputed.Load() != wantRows {
			t.Errorf("computed %d rows, want %d; got %.200s", rowsComputed.Load(), wantRows, r.text)
		}
	}
}
