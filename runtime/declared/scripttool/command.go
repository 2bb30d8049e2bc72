package scripttool

import (
	"errors"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/runtime/declared/scripttool/internal/worker"
)

// passedVariables are those that a worker needs to load shared libraries and to know the time zone.
var passedVariables = []string{"PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "TZ", "ZONEINFO"}

// inheritance is how much of the server's environment and arguments a worker gets. Both may hold secrets.
type inheritance int

const (
	inheritMinimum    inheritance = iota // only passedVariables
	inheritNonSecrets                    // every variable that does not look like a secret
	inheritAll                           // every variable, and the arguments
)

func (i inheritance) passes(variable string) bool {
	name, value, _ := strings.Cut(variable, "=")
	// A URL or a connection string has an @ after its password, or a key such as password=.
	looksSecret := safeurl.IsSecretName(name) || strings.Contains(value, "@") ||
		strings.Contains(value, "=") && safeurl.IsSecretName(value)
	isNeeded := slices.ContainsFunc(passedVariables, func(passed string) bool { return strings.EqualFold(passed, name) })
	return isNeeded || i == inheritNonSecrets && !looksSecret || i == inheritAll
}

// workerCommand returns the command that starts this program as a worker.
func workerCommand(inherit inheritance) (*exec.Cmd, error) {
	path, err := executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path)
	cmd.Args = []string{os.Args[0] + " (script worker)"} // what ps shows
	if inherit == inheritAll {
		cmd.Args = os.Args
	}
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return !inherit.passes(variable) })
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
