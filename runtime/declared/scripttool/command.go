package scripttool

import (
	"errors"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/declared/scripttool/internal/worker"
)

// passedVariables are those that a worker needs to load shared libraries and to know the time zone.
var passedVariables = []string{"PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "TZ", "ZONEINFO"}

func isPassed(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.ContainsFunc(passedVariables, func(passed string) bool { return strings.EqualFold(passed, name) })
}

// workerCommand returns the command that starts this program as a worker.
// It leaves out the server's arguments and its other variables, which may hold secrets.
func workerCommand() (*exec.Cmd, error) {
	path, err := executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path)
	cmd.Args = []string{os.Args[0] + " (script worker)"} // what ps shows
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return !isPassed(variable) })
	// A program may have assigned time.Local in main, which a worker never runs.
	if zone := time.Local.String(); zone != "Local" {
		cmd.Env = append(cmd.Env, "TZ="+zone)
	}
	cmd.Env = append(cmd.Env, worker.Variable+"=1")
	return cmd, nil
}

func executable() (string, error) {
	info, ok := debug.ReadBuildInfo()
	if ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-buildmode", Value: "c-shared"}) {
		return "", errors.New("this code is a shared library, and a worker must be a Go program")
	}
	// On Linux this link keeps working after the file has been deleted or replaced by another version.
	const self = "/proc/self/exe"
	if _, err := os.Stat(self); err == nil {
		return self, nil
	}
	return os.Executable()
}
