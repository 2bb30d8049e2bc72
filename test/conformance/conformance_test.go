//go:build external

package conformance

import (
	"bufio"
	"encoding/json"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

const suite = "node_modules/@modelcontextprotocol/conformance"

// TestConformance runs the suite for a stateless revision and for one with sessions, against one process.
// The runs are not parallel, because some scenarios change the server's state.
func TestConformance(t *testing.T) {
	url := start(t)
	for _, run := range []struct {
		revision string
		required int
		unscored []string
	}{
		{"2026-07-28", 37, []string{"json-schema-2020-12", "http-header-validation", "http-custom-header-server-validation"}},
		{"2025-11-25", 30, []string{"json-schema-2020-12", "server-session-lifecycle"}},
	} {
		t.Run(run.revision, func(t *testing.T) {
			results := t.TempDir()
			testenv.Output(t, testenv.Node(t, suite+"/dist/index.js", "server", "--url", url,
				"--requirements", run.revision, "-o", results))
			scenarios := required(t, run.revision)
			if len(scenarios) != run.required {
				t.Errorf("the suite requires %d scenarios, want %d", len(scenarios), run.required)
			}
			checks := 0
			for _, scenario := range append(scenarios, run.unscored...) {
				checks += passedChecks(t, results, scenario)
			}
			t.Logf("%d required and %d unscored scenarios, %d checks passed", len(scenarios), len(run.unscored), checks)
		})
	}
}

// TestTasks runs the scenarios of the tasks extension, which no revision requires. The suite
// itself skips a tenth, tasks-status-notifications.
func TestTasks(t *testing.T) {
	url := start(t)
	for _, name := range []string{
		"lifecycle", "capability-negotiation", "wire-fields", "request-state-removal", "mrtr-input",
		"request-headers", "dispatch-and-envelope", "required-task-error", "mrtr-composition",
	} {
		t.Run(name, func(t *testing.T) {
			results := t.TempDir()
			testenv.Output(t, testenv.Node(t, suite+"/dist/index.js", "server", "--url", url,
				"--scenario", "tasks-"+name, "-o", results))
			t.Logf("%d checks passed", passedChecks(t, results, "tasks-"+name))
		})
	}
}

// failedCall matches the log's line for a call that failed, as the suite makes many do.
var failedCall = regexp.MustCompile(`(?m)^\S+ \S+ (INFO|WARN) call failed .*\n`)

// start runs examples/everything on loopback, and returns its endpoint.
func start(t *testing.T) string {
	server := testenv.Command(t, "", testenv.Build(t, testenv.Root(), "./examples/everything"), "--http", "127.0.0.1:0")
	server.Cancel = nil // Cleanup stops it, as an operator would.
	stderr, err := server.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	log := bufio.NewReader(stderr)
	first, _ := log.ReadString('\n')
	rest := make(chan []byte)
	go func() {
		text, _ := io.ReadAll(log)
		rest <- text
	}()
	t.Cleanup(func() {
		signalErr := server.Process.Signal(syscall.SIGTERM)
		text := failedCall.ReplaceAll(<-rest, nil)
		err := server.Wait()
		if signalErr != nil || err != nil || len(text) > 0 {
			t.Errorf("the server did not stop cleanly: %v, %v\n%s", signalErr, err, text)
		}
	})
	url := regexp.MustCompile(`http://\S+/mcp`).FindString(first)
	if url == "" {
		t.Fatalf("the server did not start: %s", first)
	}
	return url
}

func required(t *testing.T, revision string) []string {
	var requirements struct{ Server []string }
	text := testenv.Read(t, filepath.Join(testenv.Root(), "test", "node", suite, "requirements", revision+".yaml"))
	if err := yaml.Unmarshal([]byte(text), &requirements); err != nil {
		t.Fatal(err)
	}
	return requirements.Server
}

// passedChecks returns how many of a scenario's checks passed. It is stricter than the
// suite's exit code: it also fails the test on a warning, on a failure in an unscored
// scenario, and on a scenario that checked nothing.
func passedChecks(t *testing.T, results, scenario string) (passed int) {
	files, _ := filepath.Glob(filepath.Join(results, "server-"+scenario+"-2*", "checks.json"))
	if len(files) != 1 {
		t.Errorf("%s has the results %q, want one file", scenario, files)
		return 0
	}
	var checks []struct{ ID, Status, ErrorMessage string }
	if err := json.NewDecoder(strings.NewReader(testenv.Read(t, files[0]))).Decode(&checks); err != nil {
		t.Fatal(err)
	}
	for _, check := range checks {
		switch check.Status {
		case "SUCCESS":
			passed++
		case "INFO":
		default:
			t.Errorf("%s: %s: %s %s", scenario, check.ID, check.Status, check.ErrorMessage)
		}
	}
	if passed == 0 {
		t.Errorf("%s checked nothing", scenario)
	}
	return passed
}
