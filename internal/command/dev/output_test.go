package dev

import (
	"bytes"
	"context"
	"io"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// unread is a full pipe. It reports a write on started, and blocks it until the test ends.
type unread struct {
	started chan bool
	testing.TB
}

func (u unread) Write([]byte) (int, error) {
	u.started <- true
	<-u.Context().Done()
	return 0, io.ErrClosedPipe
}

func TestASignalEndsDevWhileTheHostDoesNotRead(t *testing.T) {
	for _, stream := range []string{"stdout", "stderr"} {
		t.Run(stream, func(t *testing.T) {
			t.Parallel()
			// The build fails, so an error goes to stderr, and the server with no tools answers the ping.
			dir := t.TempDir()
			testenv.Write(t, dir, map[string]string{"go.mod": "module example.com/m\n", "main.go": "package main\n\nfunc"})
			rest, host := io.Pipe()
			defer host.Close()
			ping := bytes.NewReader(append(message(`"id":1,"method":"ping"`), '\n'))
			opts := Options{Dir: dir, Package: ".", Stdin: io.MultiReader(ping, rest), Stdout: io.Discard, Stderr: io.Discard}
			blocked := unread{make(chan bool, 1), t}
			if stream == "stdout" {
				opts.Stdout = blocked
			} else {
				opts.Stderr = blocked
			}

			ctx, signal := context.WithCancel(t.Context())
			defer signal()
			ended := make(chan error, 1)
			go func() { ended <- Run(ctx, opts) }()
			select {
			case <-blocked.started:
			case err := <-ended:
				t.Fatalf("it ended before it wrote: %v", err)
			}
			signal()
			select {
			case err := <-ended:
				if err != nil {
					t.Error(err)
				}
			case <-time.After(time.Minute):
				t.Error("it is still running")
			}
		})
	}
}
