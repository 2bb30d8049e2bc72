package otelmcp_test

import (
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/otelmcp"
)

func ExampleObserver() {
	// The program has set the global providers, with otel.SetTracerProvider and otel.SetMeterProvider.
	opts := runtime.Options{Name: "shop", Version: "1.0.0"}
	opts.Observe = otelmcp.Observer(otelmcp.Config{})
	runtime.Main(opts)
}
