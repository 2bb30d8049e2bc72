package scripttool

import (
	"errors"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"time"

	"github.com/mcpgen/mcpgen/runtime/declared/scripttool/internal/worker"
)

// passedVariables are those that a worker needs to load shared libraries and to know the time zone.
var passedVariables = []string{"PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "TZ", "ZONEINFO"}

// workerCommand returns the command that starts this program as a worker. Unless
// inherit is set, it gets no arguments and almost no environment, since both may hold secrets.
func workerCommand(inherit bool) (*exec.Cmd, error) {
	path, err := executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path)
	if inherit {
		cmd.Args, cmd.Env = os.Args, os.Environ()
	} else {
		cmd.Args = []string{os.Args[0] + " (script worker)"} // what ps shows
		for _, name := range passedVariables {
			if value, ok := os.LookupEnv(name); ok {
				cmd.Env = append(cmd.Env, name+"="+value)
			}
		}
	}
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
		return "", errors.New("this code is a shared library, and scripts need a Go program; serve the config with mcpserve")
	}
	// On Linux this link keeps working after the file has been deleted or replaced by another version.
	const self = "/proc/self/exe"
	if _, err := os.Stat(self); err == nil {
		return self, nil
	}
	return os.Executable()
}
