package declared

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

// engine is a database that the SQL cases run on.
type engine struct {
	dialect string
	source  string  // its path or URL
	db      *sql.DB // the test's own connection
	// million gives a column n, from 1 to a million. endless gives its one row after hours.
	million, endless string
	// stalling gives a row at once, and then looks for another for hours.
	stalling string
	// sneaky writes to the table sales, though it looks like a query.
	sneaky string
}

const salesTable = `
CREATE TABLE sales (id integer PRIMARY KEY, month varchar(7), name varchar(40), paid boolean);
INSERT INTO sales VALUES (1, '2030-01', 'bolt', true), (2, '2030-02', 'nut', false), (3, '2030-02', 'seal', true)`

// sqlTool declares a SQL tool named t.
func sqlTool(statement string, params ...string) string {
	return tool("t", "sql = '''\n"+statement+"\n'''", params...)
}

const readOnly = "annotations = { read_only_hint = true }\n"

func (e engine) serve(t *testing.T, settings, tools string, opts declared.Options) *server {
	t.Helper()
	opts.Database = e.source
	return serve(t, fmt.Sprintf("[database]\ntype = %q\n%s\n%s", e.dialect, settings, tools), opts)
}

func (e engine) count(t *testing.T, query string) (n int) {
	t.Helper()
	if err := e.db.QueryRow(query).Scan(&n); err != nil {
		t.Fatal(err)
	}
	return n
}

type sqlCase struct{ name, tool, args, want string }

func (e engine) run(t *testing.T, cases []sqlCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { e.serve(t, "", c.tool, declared.Options{}).want(t, "t", c.args, c.want) })
	}
}

// testSQL runs the cases that every database must pass.
func testSQL(t *testing.T, e engine) {
	const ids, names = `name = "ids", type = "array", items = { type = "integer" }`, `name = "names", type = "array", items = {}`
	month := sqlTool("SELECT id FROM sales WHERE :m IS NULL OR month = :m ORDER BY id", `name = "m"`)
	in := sqlTool("SELECT id FROM sales WHERE id IN (:ids) ORDER BY id", ids)
	notIn := sqlTool("SELECT id FROM sales WHERE id NOT IN (:ids) ORDER BY id", ids)
	const all = `[{"id":1},{"id":2},{"id":3}]`
	e.run(t, []sqlCase{
		{"absent binds null", month, `{}`, all},
		{"absent binds null when read-only", month + readOnly, `{}`, all},
		{"present filters", month, `{"m":"2030-01"}`, `[{"id":1}]`},
		{"absent integer", sqlTool("SELECT id FROM sales WHERE :n IS NULL OR id = :n ORDER BY id",
			`name = "n", type = "integer"`), `{}`, all},
		{"list", in, `{"ids":[1,3]}`, `[{"id":1},{"id":3}]`},
		{"empty list", in, `{"ids":[]}`, `[]`},
		{"absent list", in, `{}`, `[]`},
		{"negated list", notIn, `{"ids":[1,3]}`, `[{"id":2}]`},
		{"negated empty list", notIn, `{"ids":[]}`, all},
		{"optional list", sqlTool("SELECT id FROM sales WHERE :ids IS NULL OR id IN (:ids) ORDER BY id", ids),
			`{"ids":[2]}`, `[{"id":2}]`},
		{"list of strings", sqlTool("SELECT id FROM sales WHERE name IN(:names)", names),
			`{"names":["nut","a\",\"seal","\\"]}`, `[{"id":2}]`},
		{"list of anything", sqlTool("SELECT id FROM sales WHERE id IN (:v)", `name = "v", type = "array"`),
			`{"v":[2,null]}`, `[{"id":2}]`},
		{"no placeholder", sqlTool("SELECT ':a' AS a -- :a"), `{}`, `[{"a":":a"}]`},
		{"injection", sqlTool("SELECT id FROM sales WHERE name = :n", `name = "n"`), `{"n":"x' OR '1'='1"}`, `[]`},
		{"default", sqlTool("SELECT id FROM sales ORDER BY id LIMIT :n;", `name = "n", type = "integer", default = 1`),
			`{}`, `[{"id":1}]`},
		{"boolean", sqlTool("SELECT id FROM sales WHERE paid = :p", `name = "p", type = "boolean"`), `{"p":false}`, `[{"id":2}]`},
		{"fraction", sqlTool("SELECT id FROM sales WHERE id > :x", `name = "x", type = "number"`), `{"x":2.5}`, `[{"id":3}]`},
		{"big integer", sqlTool("SELECT :n AS n", `name = "n", type = "integer"`), `{"n":9007199254740995}`,
			`[{"n":9007199254740995}]`},
		{"text", sqlTool("SELECT :s AS s", `name = "s"`), `{"s":"é \"😀\"\n"}`, `[{"s":"é \"😀\"\n"}]`},
		{"column order and repeats", sqlTool("SELECT name, id, 7 AS id, 8 AS id_2, NULL AS id FROM sales WHERE id = 1"), `{}`,
			`[{"name":"bolt","id":1,"id_3":7,"id_2":8,"id_4":null}]`},
		{"order", sqlTool("SELECT id FROM sales ORDER BY month DESC, name"), `{}`, `[{"id":2},{"id":3},{"id":1}]`},
		{"update", sqlTool("UPDATE sales SET name = name WHERE month = :m", `name = "m"`), `{"m":"2030-02"}`,
			`{"rows_affected":2}`},
		{"update of nothing", sqlTool("UPDATE sales SET name = 'x' WHERE id = 9"), `{}`, `{"rows_affected":0}`},
	})
	t.Run("read-only", e.testReadOnly)
	t.Run("caps", e.testCaps)
	t.Run("truncated write", e.testTruncatedWrite)
	t.Run("time limit", e.testTimeLimit)
	t.Run("pool", e.testPool)
}

func (e engine) testReadOnly(t *testing.T) {
	s := e.serve(t, "pool.max_connections = 1",
		tool("plain", `sql = "DELETE FROM sales"`)+readOnly+tool("sneaky", fmt.Sprintf("sql = %q", e.sneaky))+readOnly+
			tool("write", `sql = "UPDATE sales SET name = name"`), declared.Options{})
	s.fails(t, "plain", `{}`, "read-only")
	if r := s.call(t, "sneaky", `{}`); !r.failed || !strings.Contains(strings.ToLower(r.text), "only") {
		t.Errorf("a hidden write gave %+v", r)
	}
	// The one connection is writable again, and no row is gone.
	s.want(t, "write", `{}`, `{"rows_affected":3}`)
}

func (e engine) testCaps(t *testing.T) {
	for _, hint := range []string{"", readOnly} {
		for _, c := range []struct {
			maxRows, maxBytes, rows int
			notice                  string
		}{
			{0, 0, 1000, `{"truncated":true,"returned_rows":1000,"limit_rows":1000}`},
			{0, 25, 3, `{"truncated":true,"returned_rows":3,"limit_bytes":25}`},
			{1 << 30, 0, 9409, `{"truncated":true,"returned_rows":9409,"limit_bytes":102400}`},
		} {
			router := e.serve(t, "pool.max_connections = 1", sqlTool(e.million)+hint, declared.Options{MaxRows: c.maxRows}).router
			s := serveRouter(t, runtime.Options{MaxTextBytes: c.maxBytes}, router)
			for range 2 {
				r := s.call(t, "t", `{}`)
				var rows []struct{ N int }
				if err := json.Unmarshal([]byte(r.text), &rows); err != nil || len(rows) != c.rows || r.notice != c.notice {
					t.Fatalf("got %d rows and %s (%v, %.80s), want %d and %s", len(rows), r.notice, err, r.text, c.rows, c.notice)
				}
			}
		}
	}
	e.serve(t, "", sqlTool("SELECT id FROM sales ORDER BY id"), declared.Options{MaxRows: 3}).
		want(t, "t", `{}`, `[{"id":1},{"id":2},{"id":3}]`)
}

func (e engine) testTruncatedWrite(t *testing.T) {
	if _, err := e.db.Exec("CREATE TABLE copies (n integer)"); err != nil {
		t.Fatal(err)
	}
	s := e.serve(t, "", sqlTool("INSERT INTO copies SELECT n FROM ("+e.million+" LIMIT 20000) m RETURNING n"),
		declared.Options{MaxRows: 2})
	if r := s.call(t, "t", `{}`); r.failed || r.notice == "" {
		t.Errorf("got %+v, want two rows and a notice", r)
	}
	if n := e.count(t, "SELECT count(*) FROM copies"); n != 20000 {
		t.Errorf("%d rows were written, want all", n)
	}
}

func (e engine) testTimeLimit(t *testing.T) {
	for _, hint := range []string{"", readOnly} {
		for _, query := range []string{e.endless, e.stalling} {
			e.serve(t, "query_timeout_ms = 100", sqlTool(query)+hint, declared.Options{}).fails(t, "t", `{}`, "time limit of 100ms")
		}
	}
	// Only the cancellation can free the one connection.
	s := e.serve(t, "query_timeout_ms = 3600000\npool.max_connections = 1",
		sqlTool(e.endless)+readOnly+tool("write", `sql = "UPDATE sales SET name = name"`), declared.Options{})
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if r, err := s.try(ctx, "t", `{}`); err == nil && !r.failed {
		t.Errorf("a cancelled call gave %+v", r)
	}
	s.want(t, "write", `{}`, `{"rows_affected":3}`)
}

func (e engine) testPool(t *testing.T) {
	s := e.serve(t, "query_timeout_ms = 3600000\npool = { max_connections = 1, connection_timeout_seconds = 2 }",
		sqlTool(e.endless)+tool("quick", `sql = "SELECT 1"`), declared.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	replies := make(chan reply, 2)
	for range 2 {
		go func() {
			r, _ := s.try(ctx, "t", `{}`)
			replies <- r
		}()
	}
	if r := <-replies; !strings.Contains(r.text, "no connection") {
		t.Errorf("the second of two calls on one connection gave %+v", r)
	}
	cancel()
	<-replies
	if !eventually(func() bool { return !s.call(t, "quick", `{}`).failed }) {
		t.Error("the cancelled call keeps its connection")
	}
}
