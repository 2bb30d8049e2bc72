package sqlscan

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

var dialects = []spec.Dialect{spec.SQLite, spec.Postgres, spec.MySQL, spec.Athena}

var placeholderCases = []struct {
	dialect    spec.Dialect // "" for all
	sql, names string
}{
	{"", "SELECT :a, :b_2+:a", "a b_2 a"},
	{"", "SELECT x::int::text, :a::text", "a"},
	{"", "SELECT ':a', 'it''s :b', \":c\", :d -- :e\n, :f /* :g */", "d f"},
	{"", "SELECT ';', '?' -- ; ? it's\n;", ""},
	{"", "SELECT '12:30', 1 : 2, :1", ""},
	{spec.Postgres, "SELECT $$ :a $$, $x$ $$ :b $x$, a$b$c, :d", "d"},
	{spec.Postgres, `SELECT E'\' :a', '\', :b`, "b"},
	{spec.Postgres, "SELECT /* /* :a */ :b */ :c", "c"},
	{spec.Postgres, "SELECT a[lo:hi], a[1:n], a[:i], ARRAY[:x, :y], j ? :key, 1 # :z", "i x y key z"},
	{spec.SQLite, "SELECT /* /* */ :a, [:b], `:c`, '\\', :d", "a d"},
	{spec.MySQL, "SELECT '\\' :a', \"\\\" :b\", `:c`, :d # :e\n, 1--:f, @v:=:g", "d f g"},
}

func TestPlaceholders(t *testing.T) {
	for _, c := range placeholderCases {
		for _, dialect := range dialects {
			if c.dialect != "" && c.dialect != dialect {
				continue
			}
			statement, err := Scan(dialect, c.sql)
			if err != nil {
				t.Errorf("%s: %s: %v", dialect, c.sql, err)
				continue
			}
			var names []string
			for _, p := range statement.Placeholders {
				names = append(names, p.Name)
			}
			if got := strings.Join(names, " "); got != c.names {
				t.Errorf("%s: %s: got %q, want %q", dialect, c.sql, got, c.names)
			}
		}
	}
}

func TestReadsAndWrites(t *testing.T) {
	type effect struct{ query, writes, rows bool }
	query, write, returning := effect{true, false, true}, effect{false, true, false}, effect{false, true, true}
	for sql, want := range map[string]effect{
		"/* update */ (select 1) union (select 2)":                     query,
		"SELECT replace(a, 'x', 'y') FROM t FOR UPDATE":                query,
		"WITH a AS (SELECT (replace(b, 'x', 'y'))) SELECT * FROM a":    query,
		"update t set a = 'returning'":                                 write,
		"WITH a(x) AS (SELECT 1) DELETE FROM t":                        write,
		"INSERT INTO t SELECT 1":                                       write,
		"DROP TABLE t":                                                 write,
		"INSERT INTO t VALUES (1) RETURNING id":                        returning,
		"WITH gone AS (DELETE FROM t RETURNING id) SELECT * FROM gone": returning,
		"CALL report()":                                                {false, false, true},
	} {
		s, err := Scan(spec.Postgres, sql)
		if err != nil {
			t.Fatal(err)
		}
		if got := (effect{s.Query, s.Writes, s.Rows}); got != want {
			t.Errorf("%s: got %+v, want %+v", sql, got, want)
		}
	}
}

func TestWritesThatNoTransactionStops(t *testing.T) {
	for _, c := range []struct {
		dialect spec.Dialect
		sql     string
		writes  bool
	}{
		{spec.MySQL, "SELECT * FROM t INTO OUTFILE 'a'", true},
		{spec.Postgres, "COPY t TO 'a'", true},
		{spec.Athena, "OPTIMIZE t REWRITE DATA USING BIN_PACK", true},
		{spec.Athena, "EXPLAIN ANALYZE INSERT INTO t VALUES (1)", true},
		{spec.Athena, "WITH a AS (SELECT 1) SELECT * FROM a", false},
		{spec.Athena, "SHOW TABLES", false},
	} {
		if s, err := Scan(c.dialect, c.sql); err != nil || s.Writes != c.writes {
			t.Errorf("%s: got %+v, %v", c.sql, s, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		dialect   spec.Dialect
		sql, want string
		offset    int
	}{
		{spec.SQLite, "SELECT 'a", "never closed", 7},
		{spec.Postgres, "SELECT $a$ x", "never closed", 7},
		{spec.Postgres, "SELECT /* /* */", "never closed", 7},
		{spec.SQLite, "SELECT 1; SELECT 2", "one statement", 8},
		{spec.SQLite, " begin immediate", "cannot begin or end a transaction", 1},
		{spec.MySQL, "SELECT ?", ":name", 7},
		{spec.Postgres, "SELECT $1", ":name", 7},
		{spec.SQLite, "SELECT @a", ":name", 7},
		{spec.SQLite, "-- nothing\n;", "no statement", 0},
	} {
		if _, err := Scan(c.dialect, c.sql); err == nil || !strings.Contains(err.Message, c.want) || err.Offset != c.offset {
			t.Errorf("%s: got %#v, want %q at %d", c.sql, err, c.want, c.offset)
		}
	}
}

func FuzzScan(f *testing.F) {
	for i, c := range placeholderCases {
		f.Add(uint8(i), c.sql)
	}
	f.Add(uint8(1), "SELECT 1 AS a WHERE a NOT IN (:a) AND b IN (1, :b)")
	f.Fuzz(func(t *testing.T, which uint8, sql string) {
		dialect := dialects[int(which)%len(dialects)]
		s, err := Scan(dialect, sql)
		if err != nil {
			if err.Offset < 0 || err.Offset > len(sql) {
				t.Fatalf("offset %d is outside the text", err.Offset)
			}
			return
		}
		done := 0
		for _, p := range s.Placeholders {
			span := p.Span
			if p.List != (Span{}) {
				span = p.List
			}
			if span.Start < done || span.End > len(s.Text) || s.Text[p.Start:p.End] != ":"+p.Name {
				t.Fatalf("%+v overlaps another, or is not in the text", p)
			}
			done = span.End
		}
	})
}
