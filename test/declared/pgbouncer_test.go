//go:build external && unix

package declared

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/test/internal/daemon"
)

// startPgBouncer starts PgBouncer in transaction mode in front of a PostgreSQL server, and returns its URL.
func startPgBouncer(t *testing.T, postgres *daemon.Daemon) string {
	d := daemon.New(t, "postgres")
	settings := fmt.Sprintf(`[databases]
postgres = host=127.0.0.1 port=%s user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
`, postgres.Port, d.Port)
	// Since 1.21, PgBouncer can track prepared statements, which would hide the failure that is tested for.
	var major, minor int
	if _, err := fmt.Sscanf(testenv.Output(t, d.Command("/usr/sbin/pgbouncer", "--version")), "PgBouncer %d.%d", &major,
		&minor); err != nil {
		t.Fatal(err)
	}
	if major > 1 || minor >= 21 {
		settings += "max_prepared_statements = 0\n"
	}
	testenv.Write(t, d.Dir, map[string]string{"pgbouncer.ini": settings})
	url := "postgres://postgres@127.0.0.1:" + d.Port + "/postgres"
	d.Start(t, d.Command("/usr/sbin/pgbouncer", "pgbouncer.ini"), syscall.SIGKILL, "pgx", url)
	return url
}

func (e engine) testPgBouncer(t *testing.T, postgres *daemon.Daemon) {
	e.source = startPgBouncer(t, postgres)
	const n = `name = "n", type = "integer"`
	tools := tool("plain", "sql = 'SELECT :n AS n FROM pg_sleep(0.005)'", n) +
		tool("guarded", "sql = 'SELECT :n AS n FROM pg_sleep(0.005) WHERE :m IS NULL'", n, `name = "m"`) + readOnly +
		tool("write", "sql = 'UPDATE sales SET id = id WHERE id = 1 RETURNING :n AS n'", n)
	e.serve(t, "", tools, declared.Options{}).atOnce(t, 100, func(i int) (name, args, want string) {
		return []string{"plain", "guarded", "write"}[i%3], fmt.Sprintf(`{"n":%d}`, i), fmt.Sprintf(`[{"n":%d}]`, i)
	})
	e.testCheck(t)

	// With the driver's own default, the same PgBouncer fails a call, so the test above can fail.
	e.source += "?default_query_exec_mode=cache_statement"
	if !eventually(func() bool {
		return strings.Contains(e.serve(t, "", tools, declared.Options{}).call(t, "plain", `{"n":1}`).text, "prepared statement")
	}) {
		t.Error("named statements work through this PgBouncer")
	}
}
