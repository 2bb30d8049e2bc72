//go:build external && unix

package tasks

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func TestEverythingExample(t *testing.T) {
	t.Parallel()
	program := testenv.Build(t, testenv.Root(), "./examples/everything")
	url := string(startReplica(t, testenv.Command(t, "", program)).endpoint)

	t.Run("TypeScript client", func(t *testing.T) {
		got := testenv.Output(t, testenv.Node(t, "tasks.mjs", url))
		const want = `completed {"label":"sum","seconds":2}` + "\ncompleted Deleted a.txt\ncancelled\n"
		if got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	})
	t.Run("mcpgen call", func(t *testing.T) {
		mcpgen := testenv.Build(t, testenv.Root(), "./cmd/mcpgen")
		result := testenv.Output(t, testenv.Command(t, "", mcpgen, "call", "--on", url, "slow_compute", "seconds=2", "label=sum"))
		wantIn(t, result, `"sum"`)
		// This tool runs only as a task, so its error shows that the command declared the extension and polled.
		output, err := testenv.Command(t, "", mcpgen, "call", "--on", url, "failing_job").CombinedOutput()
		wantIn(t, err, "exit status 1")
		wantIn(t, string(output), "the job failed, as it always does")
	})
}

const config = `
[server]
name = "numbers"
version = "1"

[database]
type = "sqlite"
file_path = "numbers.db"

[[tools]]
name = "double"
description = "Doubles a number."
sql = "SELECT 2 * :n AS doubled"
task = "required"
parameters = [{name = "n", type = "integer", required = true}]

[[tools]]
name = "triple"
description = "Triples a number."
sql = "SELECT 3 * :n AS tripled"
task = "poll"
parameters = [{name = "n", type = "integer", required = true}]

[[tools]]
name = "one"
description = "Returns one."
sql = "SELECT 1 AS one"
task = true
`

func TestMcpserveKeepsTasksInADatabase(t *testing.T) {
	t.Parallel()
	program, dir := testenv.Build(t, testenv.Root(), "./cmd/mcpserve"), t.TempDir()
	testenv.Write(t, dir, map[string]string{"tools.toml": config, "numbers.db": ""})
	command := func(database string) *exec.Cmd {
		return testenv.Command(t, dir, program, "tools.toml", "--task-database", database)
	}
	file := filepath.Join(dir, "my tasks?.db")
	first := startReplica(t, command(file))
	id := first.start(t, "double", 21)
	first.await(t, id, "completed")
	polledID := first.call(t, "triple", 2).Get("result").Get("structuredContent").Get("task_id").Text()
	first.await(t, polledID, "completed")
	first.stop(t, syscall.SIGKILL)

	second := startReplica(t, command(file))
	wantIn(t, second.about(t, "tasks/get", id), `\"doubled\":42`)
	wantIn(t, newPoller(t, second.endpoint, "2025-11-25").finish(t, "triple", polled{TaskID: polledID, Status: "working"}),
		`\"tripled\":6`)
	second.stop(t, syscall.SIGTERM)

	for database, want := range map[string]string{
		"mysql://user:secret@127.0.0.1/db": "give a postgres:// URL, or the path of a SQLite file",
		"tools.toml":                       "not a database",
		"absent/tasks.db":                  "no such file or directory",
	} {
		output, err := command(database).CombinedOutput()
		if err == nil || !strings.Contains(string(output), want) || strings.Contains(string(output), "secret") {
			t.Errorf("%s: got %v and %s, want %s", database, err, output, want)
		}
	}
}
