package report

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
)

// Machine describes this machine, with its load average over the last minute.
func Machine() string {
	return fmt.Sprintf("%s, %d cores, %s/%s, %s; load average %s at the start",
		find("/proc/cpuinfo", `model name\s*: (.*)`), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version(),
		find("/proc/loadavg", `(\S+)`))
}

func find(path, pattern string) string {
	text, _ := os.ReadFile(path) // A file that cannot be read has no match.
	if match := regexp.MustCompile(pattern).FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return "unknown"
}
