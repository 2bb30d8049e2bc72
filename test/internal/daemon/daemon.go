//go:build external && unix

// Package daemon starts the real servers that tests need, on loopback. A test
// that starts a database must import its driver.
package daemon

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
	"time"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// Daemon is a database server in a folder of its own, on a loopback port.
type Daemon struct {
	Dir, Port string
	owner     *syscall.Credential // nil unless the tests run as root, which the servers refuse
	Stop      func()
}

// New makes the folder and chooses the port. Under root, the server runs as userName.
func New(t *testing.T, userName string) *Daemon {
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
	d := &Daemon{Dir: dir, Port: port, Stop: func() {}}
	t.Cleanup(func() {
		d.Stop()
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

// Command finds a program where Debian puts it, or else on the path.
func (d *Daemon) Command(pattern string, args ...string) *exec.Cmd {
	program := filepath.Base(pattern)
	if found, _ := filepath.Glob(pattern); len(found) > 0 {
		program = found[len(found)-1]
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = d.Dir, &syscall.SysProcAttr{Credential: d.owner}
	return cmd
}

// Start runs cmd, and waits until the database at source answers. Stop sends it the signal quit.
func (d *Daemon) Start(t *testing.T, cmd *exec.Cmd, quit syscall.Signal, driver, source string) {
	t.Helper()
	log, err := os.Create(filepath.Join(d.Dir, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	d.Stop = func() {
		_ = cmd.Process.Signal(quit) // it may have ended already
		_ = cmd.Wait()
	}
	db, err := sql.Open(driver, source)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if !eventually(func() bool { return db.PingContext(t.Context()) == nil }) {
		t.Fatalf("%s does not answer:\n%s", cmd, testenv.Read(t, log.Name()))
	}
}

// Postgres returns the server's URL, and a way to start it again after d.Stop.
func Postgres(t *testing.T) (d *Daemon, url string, start func()) {
	const bin = "/usr/lib/postgresql/*/bin/"
	d = New(t, "postgres")
	testenv.Output(t, d.Command(bin+"initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale",
		"--no-sync"))
	url = "postgres://postgres@127.0.0.1:" + d.Port + "/postgres"
	start = func() {
		d.Start(t, d.Command(bin+"postgres", "-D", "data", "-h", "127.0.0.1", "-p", d.Port, "-k", "", "-F", "-c",
			"timezone=Asia/Tokyo"),
			syscall.SIGINT, "pgx", url)
	}
	start()
	return d, url, start
}

// MariaDB returns the server's address, and a DSN for its root account.
func MariaDB(t *testing.T) (address, dsn string) {
	d := New(t, "mysql")
	common := []string{"--no-defaults", "--datadir=" + filepath.Join(d.Dir, "data"), "--innodb-log-file-size=8M",
		"--innodb-flush-method=nosync"}
	testenv.Output(t, d.Command("/usr/bin/mariadb-install-db",
		append(common, "--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve")...))
	address = "127.0.0.1:" + d.Port
	dsn = fmt.Sprintf("root@tcp(%s)/", address)
	server := d.Command("/usr/sbin/mariadbd", append(common, "--bind-address=127.0.0.1", "--port="+d.Port,
		"--socket="+filepath.Join(d.Dir, "socket"), "--skip-name-resolve", "--character-set-server=utf8mb4")...)
	d.Start(t, server, syscall.SIGKILL, "mysql", dsn)
	return address, dsn
}

func eventually(done func() bool) bool {
	deadline := time.Now().Add(time.Minute)
	for !done() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(10 * time.Millisecond)
	}
	return true
}
