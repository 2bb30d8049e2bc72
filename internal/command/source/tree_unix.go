//go:build unix

package source

import (
	"os/exec"
	"syscall"
)

// startTree starts cmd in a process group of its own, and returns the function that ends the group.
func startTree(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() {
		// These fail only if nothing is left to end. The second is for a server that left its group.
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Process.Kill()
	}, nil
}
