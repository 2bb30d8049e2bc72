package scripttool

import (
	"context"
	"io"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// openScript opens a config with one script, and returns the function that runs it.
func openScript(tb testing.TB, script string, opts declared.Options) (call run.Func, closer io.Closer) {
	config := &spec.Config{Backend: spec.Backend{Timeout: time.Minute}, Tools: []spec.Tool{{Name: "t", Script: script}}}
	capture := func(_ context.Context, _ *spec.Config, _ declared.Options, set *run.Set) error {
		call = set.Funcs["t"]
		return nil
	}
	_, closer, err := declared.Open(tb.Context(), opts, runtime.Router{}, config, Open, capture)
	if err != nil {
		tb.Fatal(err)
	}
	return call, closer
}

func BenchmarkTrivialScript(b *testing.B) {
	// The script makes no request, so nothing need listen at the base URL.
	call, closer := openScript(b, "return 1", declared.Options{BaseURL: "http://backend.invalid"})
	defer closer.Close()
	_, _ = call(b.Context(), run.Input{}) // waits for the first worker
	for b.Loop() {
		if result, err := call(b.Context(), run.Input{}); err != nil || string(result.JSON) != "1" {
			b.Fatal(result, err)
		}
	}
}
