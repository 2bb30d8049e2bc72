package scripttool

import (
	"context"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

func BenchmarkTrivialScript(b *testing.B) {
	config := &spec.Config{Tools: []spec.Tool{{Name: "t", Script: "return 1"}}}
	var call run.Func
	capture := func(_ context.Context, _ *spec.Config, _ declared.Options, set *run.Set) error {
		call = set.Funcs["t"]
		return nil
	}
	// The script makes no request, so nothing need listen at the base URL.
	opts := declared.Options{BaseURL: "http://backend.invalid"}
	_, closer, err := declared.Open(b.Context(), opts, runtime.Router{}, config, Open, capture)
	if err != nil {
		b.Fatal(err)
	}
	defer closer.Close()
	for b.Loop() {
		if result, err := call(b.Context(), run.Input{}); err != nil || string(result.JSON) != "1" {
			b.Fatal(result, err)
		}
	}
}
