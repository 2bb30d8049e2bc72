package testenv

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// fixSeed leaves alone a seed that was asked for. Rapid takes 0 for "draw one".
var fixSeed = sync.OnceValue(func() error {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		return seed.Set("1")
	}
	return nil
})

// Check runs a property test on the same draws every time, so that a commit
// always passes or always fails. RAPID_SEED=N or -rapid.seed=N gives others.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if err := fixSeed(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}
