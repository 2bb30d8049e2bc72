//go:build !unix

package limits

import "time"

var started = time.Now()

// cpuTime falls back to wall time on systems that have no getrusage.
func cpuTime() time.Duration { return time.Since(started) }
