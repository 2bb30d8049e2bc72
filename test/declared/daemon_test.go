//go:build external && unix

package declared

import (
	"database/sql"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// daemon is a database server in a folder of its own, on a loopback port.
type daemon struct {
	dir, port string
	owner     *syscall.Credential // nil unless the tests run as root, which the servers refuse
	stop      func()
}

func newDaemon(t *testing.T, userName string) *daemon {
	t.Helper()
	// The folder of t.TempDir is closed to other users.
	dir, err := os.MkdirTemp("", "mcpgen-"+userName)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	d := &daemon{dir: dir, port: port, stop: func() {}}
	t.Cleanup(func() {
		d.stop()
		os.RemoveAll(dir)
	})
	if os.Getuid() == 0 {
		account, err := user.Lookup(userName)
		if err != nil {
			t.Fatal(err)
		}
		uid, _ := strconv.Atoi(account.Uid)
		gid, _ := strconv.Atoi(account.Gid)
		d.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		if err := os.Chown(dir, uid, gid); err != nil {
			t.Fatal(err)
		}
	}
	return d
}

// command finds a program where Debian puts it, or else on the path.
func (d *daemon) command(pattern string, args ...string) *exec.Cmd {
	program := filepath.Base(pattern)
	if found, _ := filepath.Glob(pattern); len(found) > 0 {
		program = found[len(found)-1]
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = d.dir, &syscall.SysProcAttr{Credential: d.owner}
	return cmd
}

func (d *daemon) start(t *testing.T, cmd *exec.Cmd, quit syscall.Signal, driver, source string) {
	t.Helper()
	log, err := os.Create(filepath.Join(d.dir, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	d.stop = func() {
		_ = cmd.Process.Signal(quit) // it may have ended already
		_ = cmd.Wait()
	}
	db, err := sql.Open(driver, source)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if !eventually(func() bool { return db.Ping() == nil }) {
		t.Fatalf("%s does not answer:\n%s", cmd, testenv.Read(t, log.Name()))
	}
}

// startPostgres returns the server's URL, and a way to start it again after d.stop.
func startPostgres(t *testing.T) (d *daemon, url string, start func()) {
	const bin = "/usr/lib/postgresql/*/bin/"
	d = newDaemon(t, "postgres")
	testenv.Output(t, d.command(bin+"initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale",
		"--no-sync"))
	url = "postgres://postgres@127.0.0.1:" + d.port + "/postgres"
	start = func() {
		d.start(t, d.command(bin+"postgres", "-D", "data", "-h", "127.0.0.1", "-p", d.port, "-k", "", "-F", "-c",
			"timezone=Asia/Tokyo"),
			syscall.SIGINT, "pgx", url)
	}
	start()
	return d, url, start
}

// startMariaDB returns the server's address, and a DSN for its root account.
func startMariaDB(t *testing.T) (address, dsn string) {
	d := newDaemon(t, "mysql")
	common := []string{"--no-defaults", "--datadir=" + filepath.Join(d.dir, "data"), "--innodb-log-file-size=8M",
		"--innodb-flush-method=nosync"}
	testenv.Output(t, d.command("/usr/bin/mariadb-install-db",
		append(common, "--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve")...))
	address = "127.0.0.1:" + d.port
	dsn = fmt.Sprintf("root@tcp(%s)/", address)
	d.start(t, d.command("/usr/sbin/mariadbd", append(common, "--bind-address=127.0.0.1", "--port="+d.port,
		"--socket="+filepath.Join(d.dir, "socket"), "--skip-name-resolve", "--character-set-server=utf8mb4")...), syscall.SIGKILL, "mysql", dsn)
	return address, dsn
}
