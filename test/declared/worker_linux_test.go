package declared

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/declared"
)

// procFile returns a file of a process under /proc, or "" if the process is gone.
func procFile(pid int, name string) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(data)
}

// workersOf returns the script workers that a process has started.
func workersOf(parent int) (pids []int) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		pid, _ := strconv.Atoi(filepath.Base(folder))
		isChild := strings.Contains(procFile(pid, "status"), fmt.Sprintf("\nPPid:\t%d\n", parent))
		if isChild && strings.Contains(procFile(pid, "environ"), "MCPGEN_SCRIPT_WORKER=") {
			pids = append(pids, pid)
		}
	}
	return pids
}

func onlyWorkerOf(t *testing.T, parent int) int {
	t.Helper()
	pids := workersOf(parent)
	if len(pids) != 1 {
		t.Fatalf("the workers are %v, want one", pids)
	}
	return pids[0]
}

func TestAScriptsFaultEndsOnlyItsOwnCall(t *testing.T) {
	for _, c := range []struct{ script, want string }{
		{"try { null.x } catch (e) { e.message = e; throw e }", "overflowed the stack"},
		{"const a = [1]; a.push(a); return a.flat(Infinity)", "the script was stopped"},
		{"const b = []; b[2147000000] = 1; return b", "limit of 16 MiB"},
		{"'x'.repeat(1e9)", "limit of 16 MiB"},
		{"for (;;) try { await api.get('/a') } catch {}", "limit of 50 API calls"},
	} {
		t.Run(c.script, func(t *testing.T) {
			started, finish := make(chan bool), make(chan bool)
			m := newMock(t, func(_ http.ResponseWriter, r *http.Request, _ int) {
				if strings.HasSuffix(r.URL.Path, "slow") {
					close(started)
					select {
					case <-finish:
					case <-r.Context().Done():
					}
				}
			})
			config := m.backend("") + scriptTool(c.script) + tool("quick", "script = 'return 1'") +
				tool("beside", `script = 'await api.get("/slow"); return 2'`)
			s := serve(t, config, declared.Options{MaxScriptBytes: 16 << 20})
			beside := make(chan string, 1)
			go func() {
				r, err := s.try(t.Context(), "beside", `{}`)
				beside <- fmt.Sprint(r.text, err)
			}()
			select {
			case <-started:
			case early := <-beside:
				t.Fatal(early)
			}
			before := workersOf(os.Getpid())

			s.fails(t, "t", `{}`, c.want)
			if after := workersOf(os.Getpid()); len(before) != 1 || !slices.Equal(after, before) {
				t.Errorf("the workers were %v, and are %v after the fault", before, after)
			}
			s.want(t, "quick", `{}`, "1")
			close(finish)
			if got := <-beside; got != "2<nil>" {
				t.Errorf("the call beside it gave %s", got)
			}
		})
	}
	if left := workersOf(os.Getpid()); len(left) > 0 {
		t.Errorf("closing left the workers %v", left)
	}
}

func TestAWorkerIsReusedAndHoldsNoSecret(t *testing.T) {
	t.Setenv("KEY", secret)
	m := newItems(t)
	config := m.backend(`auth = { type = "bearer", token = "${KEY}" }`) +
		scriptTool("await api.get('/a'); return 1") + tool("throws", "script = 'null.x'")
	s := serve(t, config, declared.Options{LookupEnv: os.LookupEnv})
	first := onlyWorkerOf(t, os.Getpid())
	s.want(t, "t", `{}`, "1")
	s.fails(t, "throws", `{}`, "TypeError")
	// A service manager signals every process, while the server still finishes its calls.
	if err := syscall.Kill(first, syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	s.want(t, "t", `{}`, "1")
	if last := onlyWorkerOf(t, os.Getpid()); last != first {
		t.Errorf("worker %d was replaced by %d", first, last)
	}
	if seen := procFile(first, "environ") + procFile(first, "cmdline"); strings.Contains(seen, "KEY") ||
		strings.Contains(seen, "-test.") {
		t.Errorf("the worker was given %q", seen)
	}

	// The system may kill an idle worker.
	if err := syscall.Kill(first, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	eventually(func() bool { return procFile(first, "status") == "" })
	s.want(t, "t", `{}`, "1")
}
