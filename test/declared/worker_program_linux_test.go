//go:build external

package declared

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func TestAWorkerEndsWhenItsServerIsKilled(t *testing.T) {
	started := make(chan bool, 1)
	m := newMock(t, func(http.ResponseWriter, *http.Request, int) { started <- true })
	cmd := mcpserve(t, writeConfig(t, t.TempDir(), m.backend("")+scriptTool("await api.get('/a'); for (;;) {}")))
	s := start(t, cmd)
	go s.try(t.Context(), "t", `{}`) //nolint:errcheck // The call never gets an answer.
	if !eventually(func() bool { return len(started) > 0 }) {
		t.Fatal("the script did not start")
	}
	worker := onlyWorkerOf(t, cmd.Process.Pid)
	if !eventually(func() bool { return strings.Contains(allThreads(worker), "State:\tR") }) {
		t.Fatal("the script is not busy")
	}
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if !eventually(func() bool { return procFile(worker, "environ") == "" }) {
		t.Errorf("worker %d is still running", worker)
	}
}

// Each package here sorts before mcpgen's own, so Go initializes it as early as it can.
var programWithInits = map[string]string{
	"settings/settings.go": `package settings

import (
	"net"
	"os"
	"syscall"
)

var kept any

func init() {
	if os.Getenv("MCPGEN_SCRIPT_WORKER") != "" {
		os.Stdout.WriteString("a banner\nwith no line break")
	}
	var err error
	switch need, _ := os.ReadFile("need"); string(need) {
	case "a secret":
		if os.Getenv("DATABASE_URL") == "" {
			panic("DATABASE_URL is not set")
		}
	case "a socket":
		kept, err = net.Listen("unix", "admin.sock")
	case "a lock":
		file, _ := os.Open("need")
		kept, err = file, syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	}
	if err != nil {
		panic(err)
	}
}
`,
	"listener/listener.go": `package listener

import (
	_ "net/http"
	"os"
)

func init() {
	if os.Getenv("MCPGEN_SCRIPT_WORKER") != "" {
		panic("a package that uses net/http was initialized in a worker")
	}
}
`,
	"imports.go": "package main\n\nimport (\n\t_ \"example.com/user/listener\"\n\t_ \"example.com/user/settings\"\n)\n",
}

func TestScriptsInAProgramWhosePackagesHaveInits(t *testing.T) {
	dir := testenv.Module(t, programWithInits)
	testenv.Write(t, dir, map[string]string{
		"tools.toml": header + newMock(t, nil).backend("") + scriptTool("return 1") +
			tool("crash", "script = 'const a = []; a.push(a); a.flat(Infinity)'"),
		"main.go": testenv.Read(t, filepath.Join(testenv.Root(), "examples", "declared", "main.go")),
	})
	testenv.Go(t, dir, "generate")
	program := testenv.Build(t, dir, ".")
	t.Setenv("DATABASE_URL", "postgres://user:"+secret+"@db.invalid/shop")
	// startNeeding starts the program with an init function that needs something, and returns its log too.
	startNeeding := func(t *testing.T, need string) (s *server, cmd *exec.Cmd, log func() string) {
		folder := t.TempDir()
		testenv.Write(t, folder, map[string]string{"need": need})
		stderr, err := os.Create(filepath.Join(folder, "log"))
		if err != nil {
			t.Fatal(err)
		}
		defer stderr.Close()
		cmd = testenv.Command(t, folder, program)
		cmd.Stderr = stderr
		return start(t, cmd), cmd, func() string { return testenv.Read(t, stderr.Name()) }
	}

	for need, cause := range map[string]string{
		"a secret": "DATABASE_URL is not set",
		"a socket": "address already in use",
		"a lock":   "still being initialized",
	} {
		t.Run(need, func(t *testing.T) {
			s, cmd, log := startNeeding(t, need)
			s.want(t, "t", `{}`, "1")
			s.want(t, "t", `{}`, "1")
			if got := log(); strings.Count(got, "inside the server") != 1 || !strings.Contains(got, cause) {
				t.Errorf("the log is %s, want one warning that says %q", got, cause)
			}
			if left := workersOf(cmd.Process.Pid); len(left) > 0 {
				t.Errorf("the workers %v are running", left)
			}
		})
	}

	s, cmd, log := startNeeding(t, "nothing")
	s.want(t, "t", `{}`, "1")
	if environment := procFile(onlyWorkerOf(t, cmd.Process.Pid), "environ"); strings.Contains(environment, secret) {
		t.Error("the worker was given a secret")
	}

	// A deployment may delete the file of a program that is still running.
	if err := os.Remove(program); err != nil {
		t.Fatal(err)
	}
	s.fails(t, "crash", `{}`, "the script was stopped")
	s.want(t, "t", `{}`, "1")
	s.fails(t, "crash", `{}`, "the script was stopped")
	if got := log(); strings.Contains(got, "inside the server") {
		t.Errorf("the log is %s", got)
	}

	// If only a later worker fails, only its own call goes without one.
	testenv.Write(t, cmd.Dir, map[string]string{"need": "a secret"})
	s.want(t, "t", `{}`, "1")
	wantIn(t, log(), "a script runs inside the server")
	testenv.Write(t, cmd.Dir, map[string]string{"need": "nothing"})
	s.fails(t, "crash", `{}`, "the script was stopped")
}

// allThreads returns the status of each thread of a process.
func allThreads(pid int) (status string) {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		status += procFile(pid, "task/"+thread.Name()+"/status")
	}
	return status
}
