//go:build !unix

package limits

import "time"

var started = time.Now()

// cpuTime makes do with the clock where there is no getrusage.
func cpuTime() time.Duration { return time.Since(started) }
