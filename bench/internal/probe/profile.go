//go:build profile

package probe

import (
	"log"
	"os"
	"runtime/pprof"
)

var profile *os.File

// toggleProfile profiles the time between two readings, into a file beside the program.
func toggleProfile() {
	var err error
	if profile != nil {
		pprof.StopCPUProfile()
		err, profile = profile.Close(), nil
	} else if profile, err = os.Create(os.Args[0] + ".pprof"); err == nil {
		err = pprof.StartCPUProfile(profile)
	}
	if err != nil {
		log.Fatal(err)
	}
}
