//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// The server and its child hold a named pipe open, so the pipe ends only once both have exited.
func TestInterruptedCallLeavesNoProcess(t *testing.T) {
	dir := t.TempDir()
	testenv.Output(t, testenv.Command(t, dir, "mkfifo", "alive"))
	server := "exec 3>alive; echo stuck >&2; sleep 600 & echo started >&3; wait"
	cmd := testenv.Command(t, dir, "mcpgen", "call", "tool", "--", "sh", "-c", server)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	alive, err := os.Open(dir + "/alive")
	if err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	if _, err := bufio.NewReader(alive).ReadString('\n'); err != nil {
		t.Fatal(err)
	}

	_ = cmd.Process.Signal(os.Interrupt)
	_ = cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code != 2 || !strings.HasSuffix(stderr.String(), "its stderr ends with:\nstuck\n") {
		t.Errorf("got exit code %d and %q", code, &stderr)
	}
	io.Copy(io.Discard, alive)
}
