//go:build external && unix

package tasks

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/clients"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/daemon"
)

// cluster starts replicas that share a database and a folder.
type cluster struct {
	folder
	command []string
}

func newCluster(t *testing.T, program string, flags ...string) cluster {
	dir := t.TempDir()
	return cluster{folder(dir), append([]string{program, "--folder", dir}, flags...)}
}

type replica struct {
	endpoint
	process *clients.Process
	cmd     *exec.Cmd
}

func (c cluster) start(t *testing.T, name string) replica {
	cmd := testenv.Command(t, "", c.command[0], slices.Concat(c.command[1:], []string{"--name", name})...)
	return startReplica(t, cmd)
}

func startReplica(t *testing.T, cmd *exec.Cmd) replica {
	process := clients.StartHTTP(t, cmd)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the log of %s:\n%.5000s", cmd, process.Log())
		}
	})
	return replica{endpoint("http://" + process.Address + "/mcp"), process, cmd}
}

// startPair starts the replicas a and b at once, so that both try to create the tables.
func (c cluster) startPair(t *testing.T) (replicas map[string]replica) {
	var a, b replica
	var starting sync.WaitGroup
	starting.Go(func() { a = c.start(t, "a") })
	starting.Go(func() { b = c.start(t, "b") })
	starting.Wait()
	if t.Failed() {
		t.FailNow()
	}
	return map[string]replica{"a": a, "b": b}
}

var other = map[string]string{"a": "b", "b": "a"}

func (r replica) stop(t *testing.T, signal syscall.Signal) {
	t.Helper()
	if err := r.cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	if err := r.process.Wait(); err != nil && signal != syscall.SIGKILL {
		t.Errorf("the replica ended with %v", err)
	}
}

func (r replica) readiness(t *testing.T) int {
	response, err := http.Get("http://" + r.process.Address + "/readyz") //nolint:noctx // The replica ends with the test.
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode
}

func (e endpoint) answer(t *testing.T, id, name string) {
	t.Helper()
	key := e.await(t, id, "input_required").Get("inputRequests").Members()[0].Key
	e.send(t, "tasks/update", id,
		fmt.Sprintf(`"taskId":%q,"inputResponses":{%q:{"action":"accept","content":{"name":%q}}}`, id, key, name))
}

func TestDatabases(t *testing.T) {
	t.Parallel()
	program := testenv.Build(t, testenv.Root(), "./test/tasks/jobs/serve")
	_, url, _ := daemon.Postgres(t)
	// They mostly wait, so they all run at once, however few processors there are.
	var tests sync.WaitGroup
	for name, test := range map[string]func(*testing.T, cluster){
		"across": testAcrossReplicas, "killed": testKilledReplica, "stopped": testStoppedReplica,
	} {
		tests.Go(func() {
			t.Run(name, func(t *testing.T) { test(t, newCluster(t, program, "--source", url, "--schema", name)) })
		})
	}
	tests.Go(func() { t.Run("outage", func(t *testing.T) { testOutage(t, program) }) })
	tests.Go(func() { t.Run("SQLite", func(t *testing.T) { testSQLiteRestart(t, program) }) })
	tests.Wait()
}

// Each step goes to the replica that is not running the task.
func testAcrossReplicas(t *testing.T, c cluster) {
	replicas := c.startPair(t)
	proxy := endpoint(daemon.Nginx(t, replicas["a"].process.Address, replicas["b"].process.Address, false))

	id := proxy.start(t, "charge", 1)
	far := replicas[other[c.await(t, "started", 1)]]
	wantIn(t, far.about(t, "tasks/get", id), `"status":"working"`)
	far.about(t, "tasks/cancel", id)
	c.await(t, "stopped", 1)
	wantIn(t, proxy.about(t, "tasks/get", id), `"status":"cancelled"`)

	c.release(t)
	id = proxy.start(t, "ask", 2)
	var runner string
	eventually(t, "the task's progress", func() bool {
		runner = proxy.about(t, "tasks/get", id).Get("result").Get("statusMessage").Text()
		return runner != ""
	})
	replicas[other[runner]].answer(t, id, "Ada")
	wantIn(t, proxy.await(t, id, "completed"), "Hello, Ada")
}

// This uses the default options.
func testKilledReplica(t *testing.T, c cluster) {
	const count = 200
	replicas := c.startPair(t)
	proxy := endpoint(daemon.Nginx(t, replicas["a"].process.Address, replicas["b"].process.Address, false))
	toolOf := func(n int) string { return []string{"charge", "rebuild"}[n%2] }
	ids := make([]string, count)
	var calls sync.WaitGroup
	for first := range 20 {
		calls.Go(func() {
			for n := first; n < count; n += 20 {
				ids[n] = proxy.start(t, toolOf(n), n)
			}
		})
	}
	calls.Wait()
	eventually(t, "every job to start", func() bool { return len(c.events("started")) == count })

	before := c.events("started")
	victim := before[0][0]
	replicas[victim].stop(t, syscall.SIGKILL)
	killed := time.Now()
	c.release(t)
	tasks := make([]*jsontree.Value, count)
	for n, id := range ids {
		tasks[n] = proxy.await(t, id, "completed", "failed", "cancelled")
	}

	var last time.Duration
	outcomes, after := map[string]int{}, c.events("started")
	for n, task := range tasks {
		ended, err := time.Parse(time.RFC3339, task.Get("lastUpdatedAt").Text())
		if err != nil {
			t.Fatal(err)
		}
		last = max(last, ended.Sub(killed))
		outcome, want, runs := "undisturbed", fmt.Sprintf(`"structuredContent":{"n":%d,"server":%q}`, n, other[victim]), 1
		switch {
		case before[n][0] != victim:
		case toolOf(n) == "rebuild":
			outcome, runs = "run again", 2
		default:
			outcome, want = "failed", "its outcome is unknown"
		}
		outcomes[outcome]++
		wantIn(t, task, want)
		if len(after[n]) != runs {
			t.Errorf("%s %d ran on %q, want %d runs", toolOf(n), n, after[n], runs)
		}
	}
	t.Logf("%v; the last task ended %s after the kill", outcomes, last.Round(time.Second))
	if outcomes["run again"] == 0 || last > time.Minute {
		t.Error("want some tasks run again, and all ended within a minute")
	}
}

// A replica that stops in good order passes its tasks on, with the answers that they have had.
func testStoppedReplica(t *testing.T, c cluster) {
	a := c.start(t, "a")
	once, again := a.start(t, "charge", 1), a.start(t, "ask", 2)
	a.answer(t, again, "Ada")
	c.await(t, "started", 1)
	c.await(t, "started", 2)
	b := c.start(t, "b")
	a.stop(t, syscall.SIGTERM)
	c.release(t)
	wantIn(t, b.await(t, once, "failed"), "its outcome is unknown")
	wantIn(t, b.await(t, again, "completed"), "Hello, Ada")
}

func testOutage(t *testing.T, program string) {
	postgres, url, restart := daemon.Postgres(t)
	c := newCluster(t, program, "--source", url)
	a := c.start(t, "a")
	id := a.start(t, "charge", 1)
	c.await(t, "started", 1)

	postgres.Stop()
	wantIn(t, a.call(t, "charge", 2), "the task store is unavailable")
	wantIn(t, a.about(t, "tasks/get", id), "the task store is unavailable")
	wantIn(t, a.call(t, "ping", 0), "pong")
	wantIn(t, a.readiness(t), "503")
	c.release(t)
	c.await(t, "finished", 1)

	restart()
	wantIn(t, a.await(t, id, "completed", "failed"), `"structuredContent":{"n":1,`)
	wantIn(t, a.readiness(t), "200")
}

func testSQLiteRestart(t *testing.T, program string) {
	file := filepath.Join(t.TempDir(), "tasks.db")
	c := newCluster(t, program, "--driver", "sqlite", "--source", file, "--rescue-after", "5s")
	a := c.start(t, "a")
	ended, once, again := a.start(t, "charge", 0), a.start(t, "charge", 1), a.start(t, "rebuild", 2)
	asking := a.start(t, "ask", 3)
	a.about(t, "tasks/cancel", ended)
	a.await(t, asking, "input_required")
	c.await(t, "started", 1)
	c.await(t, "started", 2)
	a.stop(t, syscall.SIGKILL)

	c.release(t)
	b := c.start(t, "b")
	wantIn(t, b.about(t, "tasks/get", ended), `"status":"cancelled"`)
	b.answer(t, asking, "Ada")
	wantIn(t, b.await(t, once, "completed", "failed"), "its outcome is unknown")
	wantIn(t, b.await(t, again, "completed", "failed"), `{"n":2,"server":"b"}`)
	wantIn(t, b.await(t, asking, "completed", "failed"), "Hello, Ada")
	wantIn(t, c.events("started")[1], "[a]")
}
