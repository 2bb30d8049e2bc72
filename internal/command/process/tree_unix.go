//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// startTree starts cmd in a process group of its own, and returns a function that kills the group.
func startTree(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() {
		// These fail only if the processes have already exited. The second call
		// is for a server that has moved to another process group.
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Process.Kill()
	}, nil
}
