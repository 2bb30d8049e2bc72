//go:build external

package declared

import (
	"fmt"
	"net/http"
	"os"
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

import "os"

func init() {
	if os.Getenv("MCPGEN_SCRIPT_WORKER") != "" {
		os.Stdout.WriteString("a banner\nwith no line break")
	}
	if name, err := os.ReadFile("insist"); err == nil && os.Getenv(string(name)) == "" {
		panic(string(name) + " is not set")
	}
	if _, err := os.Stat("outage"); err == nil {
		panic("cannot connect to " + os.Getenv("DATABASE_URL"))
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
	t.Setenv("REGION", "north")
	t.Setenv("DATABASE_URL", "postgres://user:"+secret+"@db.invalid/shop")

	var s *server
	var folder string
	for _, c := range []struct {
		insist         string
		region, secret bool
	}{{"PATH", false, false}, {"REGION", true, false}, {"DATABASE_URL", true, true}} {
		folder = t.TempDir()
		testenv.Write(t, folder, map[string]string{"insist": c.insist})
		cmd := testenv.Command(t, folder, program)
		cmd.Stderr = t.Output()
		s = start(t, cmd)
		s.want(t, "t", `{}`, "1")
		environment := procFile(onlyWorkerOf(t, cmd.Process.Pid), "environ")
		if strings.Contains(environment, "REGION=north") != c.region || strings.Contains(environment, secret) != c.secret {
			t.Errorf("the worker's environment does not fit %+v", c)
		}
	}

	// A deployment may delete the file of a program that is still running.
	if err := os.Remove(program); err != nil {
		t.Fatal(err)
	}
	s.fails(t, "crash", `{}`, "the script was stopped")
	s.want(t, "t", `{}`, "1")

	// What a package prints when it fails in a new worker is not for the model.
	s.fails(t, "crash", `{}`, "the script was stopped")
	testenv.Write(t, folder, map[string]string{"outage": ""})
	if got := s.call(t, "t", `{}`).text; strings.Contains(got, secret) || !strings.Contains(got, "could not start") {
		t.Errorf("got %s", got)
	}
}

// allThreads returns the status of each thread of a process.
func allThreads(pid int) (status string) {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		status += procFile(pid, "task/"+thread.Name()+"/status")
	}
	return status
}
