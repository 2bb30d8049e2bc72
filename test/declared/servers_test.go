//go:build external && unix

package declared

import (
	"net"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/test/internal/daemon"
)

// settles checks that no query which a call gave up on still runs in the server.
func (e engine) settles(t *testing.T, running string) {
	t.Helper()
	if !eventually(func() bool { return e.count(t, running) == 0 }) {
		t.Error("an abandoned query is still running")
	}
}

// refusesURL checks that a URL is refused without showing its password, "hidden".
func refusesURL(t *testing.T, dialect, url string) {
	t.Helper()
	_, err := open(t, t.TempDir(), "database.type = '"+dialect+"'\n"+sqlTool("SELECT 1"), declared.Options{Database: url})
	if err == nil || !strings.Contains(err.Error(), "percent-encoded") || strings.Contains(err.Error(), "hidden") {
		t.Errorf("%s: got %v", url, err)
	}
}

func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	d, url, start := daemon.Postgres(t)
	e := engine{
		dialect: "postgres", source: url, sneaky: "SELECT purge()",
		million: "SELECT generate_series(1, 1000000) AS n", endless: "SELECT pg_sleep(36000)",
		stalling: "SELECT pg_sleep(n), repeat('x', 50000) FROM (VALUES (0), (36000)) v(n)",
	}
	e.db = openDB(t, "pgx", url, salesTable+`;
		CREATE FUNCTION purge() RETURNS void LANGUAGE sql AS 'DELETE FROM sales';
		CREATE TABLE kinds (u uuid, d numeric, i int4, b bytea, j jsonb, f float4, day date, tags text[]);
		INSERT INTO kinds VALUES ('123e4567-e89b-12d3-a456-426614174000', 2.25, 7, 'hi', '{"a": [1]}', 0.1, '2030-01-02', '{a,b}')`)
	testSQL(t, e)
	e.settles(t, "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'SELECT pg_sleep%'")
	const uuid = `"123e4567-e89b-12d3-a456-426614174000"`
	e.run(t, []sqlCase{
		{"types", sqlTool("SELECT * FROM kinds"), `{}`,
			`[{"u":` + uuid + `,"d":2.25,"i":7,"b":"aGk=","j":{"a":[1]},"f":0.1,"day":"2030-01-02","tags":["a","b"]}]`},
		{"no placeholder", sqlTool("SELECT i::int::text AS a, $$ :a $$ AS b FROM kinds"), `{}`, `[{"a":"7","b":" :a "}]`},
		{"exact decimals", sqlTool("SELECT :x AS x, 'NaN'::numeric AS n, '-infinity'::float8 AS f", `name = "x", type = "number"`),
			`{"x":12345678901234567890.000000001}`, `[{"x":12345678901234567890.000000001,"n":"NaN","f":"-Infinity"}]`},
		{"times", sqlTool("SELECT '2030-01-02 03:04:05'::timestamp AS a, '2030-01-02 03:04:05.5+00'::timestamptz AS b, 'infinity'::date AS c"), `{}`,
			`[{"a":"2030-01-02T03:04:05","b":"2030-01-02T03:04:05.5Z","c":"infinity"}]`},
		{"arrays", sqlTool(`SELECT '{{1,2},{3,NULL}}'::int[] AS a, ARRAY['x "y"', 'NULL', '', '{\}'] AS b, '[0:0]={t}'::bool[] AS c, '{}'::uuid[] AS d,
			ARRAY['{"k": 1}'::jsonb] AS e, ARRAY['hi'::bytea] AS f, ARRAY['2030-01-02 03:04:05+00'::timestamptz] AS g`), `{}`,
			`[{"a":[[1,2],[3,null]],"b":["x \"y\"","NULL","","{\\}"],"c":[true],"d":[],"e":[{"k":1}],"f":["aGk="],"g":["2030-01-02T03:04:05Z"]}]`},
		{"strings take their column's type", sqlTool("SELECT i FROM kinds WHERE (:u IS NULL OR u = :u) AND day = :day AND u IN (:us)",
			`name = "u"`, `name = "day"`, `name = "us", type = "array", items = {}`),
			`{"u":` + uuid + `,"day":"2030-01-02","us":[` + uuid + `]}`, `[{"i":7}]`},
		{"arguments of functions", sqlTool("SELECT concat('%', :s, :s) AS a, day + :n AS b, substr('abc', :n) AS c FROM kinds",
			`name = "s"`, `name = "n", type = "integer"`), `{"s":"x","n":2}`, `[{"a":"%xx","b":"2030-01-04","c":"bc"}]`},
		{"JSON casts", sqlTool("SELECT CAST(:v AS jsonb) AS a, :v::jsonb[] AS b", `name = "v", type = "array"`),
			`{"v":[1]}`, `[{"a":[1],"b":[1]}]`},
		{"array and JSON arguments", sqlTool("SELECT :v::jsonb AS v FROM kinds WHERE tags && :v AND j @> :o",
			`name = "v", type = "array"`, `name = "o", type = "object"`), `{"v":["b"],"o":{"a":[1]}}`, `[{"v":["b"]}]`},
	})
	t.Run("zone of the process", func(t *testing.T) {
		config := "database.type = 'postgres'\n" +
			sqlTool("SELECT '2030-01-02 03:04:05'::timestamp AS a, '2030-01-02 03:04:05+00'::timestamptz AS b")
		serveElsewhere(t, config, url).want(t, "t", `{}`, `[{"a":"2030-01-02T03:04:05","b":"2030-01-02T03:04:05Z"}]`)
	})
	t.Run("broken URL", func(t *testing.T) {
		refusesURL(t, "postgres", "postgres://reader:hidden%zz@127.0.0.1:"+d.Port)
		refusesURL(t, "postgres", "postgres://127.0.0.1:"+d.Port+"/hidden@127.0.0.1/postgres")
	})
	t.Run("change of schema", func(t *testing.T) {
		for _, hint := range []string{"", readOnly} {
			openDB(t, "pgx", url, "DROP TABLE IF EXISTS notes; CREATE TABLE notes AS SELECT 1 AS a")
			s := e.serve(t, "pool.max_connections = 1", sqlTool("SELECT * FROM notes")+hint, declared.Options{})
			s.want(t, "t", `{}`, `[{"a":1}]`)
			openDB(t, "pgx", url, "ALTER TABLE notes ADD b int")
			s.want(t, "t", `{}`, `[{"a":1,"b":null}]`)
			openDB(t, "pgx", url, "ALTER TABLE notes ADD c text")
			s.want(t, "t", `{}`, `[{"a":1,"b":null,"c":null}]`)
		}
	})
	t.Run("@ in the password", func(t *testing.T) {
		e := e
		e.source = strings.Replace(url, "postgres@", "postgres:any@127.0.0.1@", 1)
		e.serve(t, "", sqlTool("SELECT 1 AS n"), declared.Options{}).want(t, "t", `{}`, `[{"n":1}]`)
	})
	t.Run("arrays of the database's own types", func(t *testing.T) {
		openDB(t, "pgx", url, "CREATE TYPE mood AS ENUM ('ok', 'sad', 'so so'); CREATE DOMAIN score AS int")
		const query = "SELECT '{ok,sad}'::mood[] AS a, ARRAY['so so'::mood, NULL] AS b, 'ok'::mood AS c, ARRAY[1::score] AS d"
		e.serve(t, "pool.max_connections = 1", sqlTool(query)+readOnly, declared.Options{}).
			want(t, "t", `{}`, `[{"a":["ok","sad"],"b":["so so",null],"c":"ok","d":[1]}]`)
	})
	t.Run("check", e.testCheck)
	t.Run("PgBouncer", func(t *testing.T) { e.testPgBouncer(t, d) })
	t.Run("unknown user", func(t *testing.T) {
		opts := declared.Options{Database: "host=127.0.0.1 user=nobody port=" + d.Port}
		_, err := open(t, t.TempDir(), "database.type = 'postgres'\n"+sqlTool("SELECT 1"), opts)
		if err == nil || !strings.Contains(err.Error(), `role "nobody" does not exist`) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("down at start-up", func(t *testing.T) {
		d.Stop()
		s := e.serve(t, "", sqlTool("SELECT count(*) AS n FROM sales"), declared.Options{})
		if list, err := s.ListTools(t.Context(), nil); err != nil || len(list.Tools) != 1 {
			t.Errorf("got %v, %v", list, err)
		}
		s.fails(t, "t", `{}`, "cannot connect to the database")
		start()
		s.want(t, "t", `{}`, `[{"n":3}]`)
	})
	t.Run("restart", func(t *testing.T) {
		s := e.serve(t, "", sqlTool("SELECT count(*) AS n FROM sales")+readOnly, declared.Options{})
		s.want(t, "t", `{}`, `[{"n":3}]`)
		d.Stop()
		if r := s.call(t, "t", `{}`); !r.failed {
			t.Errorf("with the server down, got %+v", r)
		}
		start()
		s.want(t, "t", `{}`, `[{"n":3}]`)
		d.Stop()
		start()
		s.want(t, "t", `{}`, `[{"n":3}]`)
	})
}

func TestMariaDB(t *testing.T) {
	t.Parallel()
	address, dsn := daemon.MariaDB(t)
	openDB(t, "mysql", dsn+"?multiStatements=true", `CREATE DATABASE shop;
		CREATE USER reader@'127.0.0.1' IDENTIFIED BY 'p@ss/w:rd'; GRANT ALL ON shop.* TO reader@'127.0.0.1'`)
	e := engine{
		dialect: "mysql", source: "mysql://reader:p%40ss%2Fw%3Ard@" + address + "/shop", sneaky: "SELECT purge_sales()",
		million: "SELECT seq AS n FROM seq_1_to_1000000", endless: "SELECT BENCHMARK(1000000000000, MD5('a'))",
		stalling: "SELECT REPEAT('x', 50000) UNION ALL SELECT BENCHMARK(1000000000000, MD5('a'))",
	}
	e.db = openDB(t, "mysql", dsn+"shop?multiStatements=true", salesTable+`;
		CREATE FUNCTION purge_sales() RETURNS int BEGIN DELETE FROM sales; RETURN 1; END;
		CREATE TABLE kinds (u uuid, d decimal(30,2), i int4, b blob, j json, s text, f float, flags bit(9), big bigint unsigned, padded decimal(4,1) zerofill, at datetime, day date);
		INSERT INTO kinds VALUES ('123e4567-e89b-12d3-a456-426614174000', 2.25, 7, 'hi', '{"a": [1], "b": "text"}', '[1]', 0.1, 257, 18446744073709551615, 0.5, '2030-01-02 03:04:05', '2030-01-02')`)
	testSQL(t, e)
	e.settles(t, "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'SELECT BENCHMARK%'")
	const row = `[{"u":"123e4567-e89b-12d3-a456-426614174000","d":2.25,"i":7,"b":"aGk=","j":{"a":[1],"b":"text"},"s":"[1]","f":0.1,` +
		`"flags":257,"big":18446744073709551615,"padded":0.5,"at":"2030-01-02T03:04:05","day":"2030-01-02"}]`
	e.run(t, []sqlCase{
		{"types in the text protocol", sqlTool("SELECT * FROM kinds"), `{}`, row},
		{"types in the binary protocol", sqlTool("SELECT * FROM kinds WHERE i = :i", `name = "i", type = "integer"`),
			`{"i":7}`, row},
		{"JSON", sqlTool("SELECT JSON_UNQUOTE(JSON_EXTRACT(j, '$.b')) AS t, JSON_VALUE(j, '$.a[0]') AS v, k.j AS doc, JSON_OBJECT('i', i) AS o FROM kinds k"), `{}`,
			`[{"t":"text","v":"1","doc":{"a":[1],"b":"text"},"o":{"i":7}}]`},
		{"exact decimals", sqlTool("SELECT CAST(:x AS decimal(30,2)) AS x", `name = "x", type = "number"`),
			`{"x":12345678901234567890.01}`, `[{"x":12345678901234567890.01}]`},
		{"decimal arithmetic", sqlTool("SELECT 0.2 + :x AS a, 1234567890123456.01 + :x AS b, 1234567890123456.01 + :n AS c, :long + 1 AS d, :tiny AS e LIMIT :n",
			`name = "x", type = "number"`, `name = "n", type = "number"`,
			`name = "long", type = "number"`, `name = "tiny", type = "number"`),
			`{"x":0.1,"n":2,"long":-12345678901234567890.01,"tiny":1e-300}`,
			`[{"a":0.3,"b":1234567890123456.11,"c":1234567890123458.01,"d":-12345678901234567889.01,"e":1e-300}]`},
	})
	t.Run("zone of the process", func(t *testing.T) {
		for _, source := range []string{e.source, e.source + "?parseTime=true&loc=Local"} {
			serveElsewhere(t, "database.type = 'mysql'\n"+sqlTool("SELECT at FROM kinds"), source).want(t, "t", `{}`,
				`[{"at":"2030-01-02T03:04:05"}]`)
		}
	})
	t.Run("read-only procedure that commits", func(t *testing.T) {
		if _, err := e.db.Exec("CREATE PROCEDURE escape_sales() BEGIN COMMIT; DELETE FROM sales; END"); err != nil {
			t.Fatal(err)
		}
		e.sneaky = "CALL escape_sales()"
		e.testReadOnly(t)
	})
	t.Run("procedure that fails after its rows", func(t *testing.T) {
		if _, err := e.db.Exec("CREATE PROCEDURE late() BEGIN SELECT 1; SELECT 2; INSERT INTO sales (id) VALUES (1); END"); err != nil {
			t.Fatal(err)
		}
		e.serve(t, "", sqlTool("CALL late()"), declared.Options{}).fails(t, "t", `{}`, "Duplicate entry")
	})
	t.Run("broken URL", func(t *testing.T) {
		refusesURL(t, "mysql", "reader:hidden/x@tcp("+address+")")
		refusesURL(t, "mysql", "mysql://"+address+"/hidden@"+address+"/shop")
	})
	t.Run("check", e.testCheck)
	t.Run("options in the URL", func(t *testing.T) {
		config := "database.type = 'mysql'\n" + sqlTool("SELECT @@character_set_client AS c")
		for options, want := range map[string]string{
			"charset=latin1,utf8": "latin1", "charset=nothing%2Cutf8mb4": "utf8mb4", "sslmode=disable": "utf8mb4",
			"sslMode=DISABLED": "utf8mb4", "ssl_mode=prefer": "utf8mb4",
		} {
			serve(t, config, declared.Options{Database: e.source + "?" + options}).want(t, "t", `{}`, `[{"c":"`+want+`"}]`)
		}
		for options, want := range map[string]string{
			"ssl-ca=ca.pem": "option ssl-ca is not supported", "useSSL=false": "option useSSL is not supported",
			"sslmode=off": "has sslmode=off", "connect-timeout=5": "option connect-timeout is neither",
		} {
			_, err := open(t, t.TempDir(), config, declared.Options{Database: e.source + "?" + options})
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", options, err, want)
			}
		}
	})
	t.Run("down at start-up", func(t *testing.T) {
		// This stands for a proxy whose server is down: it accepts each connection and closes it.
		proxy, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer proxy.Close()
		go func() {
			for conn, err := proxy.Accept(); err == nil; conn, err = proxy.Accept() {
				conn.Close()
			}
		}()
		e := e
		e.source = "mysql://reader@" + proxy.Addr().String() + "/shop"
		e.serve(t, "", sqlTool("SELECT 1"), declared.Options{}).fails(t, "t", `{}`, "cannot connect to the database")
	})
	t.Run("wrong password", func(t *testing.T) {
		_, err := open(t, t.TempDir(), "database.type = 'mysql'\n"+sqlTool("SELECT 1"),
			declared.Options{Database: "mysql://reader:mistyped@" + address + "/shop"})
		if err == nil || !strings.Contains(err.Error(), "Access denied") || strings.Contains(err.Error(), "mistyped") {
			t.Errorf("got %v", err)
		}
	})
}

func TestSQLiteInAnotherZone(t *testing.T) {
	path := t.TempDir() + "/times.db"
	openDB(t, "sqlite", path, "CREATE TABLE t (at TIMESTAMP); INSERT INTO t VALUES ('2030-01-02 03:04:05')")
	serveElsewhere(t, "database.type = 'sqlite'\n"+sqlTool("SELECT at FROM t"), path).want(t, "t", `{}`,
		`[{"at":"2030-01-02 03:04:05"}]`)
}
