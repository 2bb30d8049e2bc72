package otelmcp

import (
	"context"
	"encoding/json"

	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/mcpgen/mcpgen/runtime"
)

var w3c = propagation.NewCompositeTextMapPropagator(propagation.TraceContext{}, propagation.Baggage{})

// chooseParent returns the context in which to start a request's span, and the span's kind and links.
func (rec *recorder) chooseParent(ctx context.Context, r *runtime.Request) (context.Context, []trace.SpanStartOption) {
	if r.TaskID() != "" {
		// A task may run long after its call's trace has ended, so it starts a trace of its own.
		ctx = w3c.Extract(ctx, metaCarrier(r))
		return ctx, []trace.SpanStartOption{
			trace.WithSpanKind(trace.SpanKindConsumer), trace.WithNewRoot(), trace.WithLinks(trace.LinkFromContext(ctx)),
		}
	}
	// If the program's HTTP middleware has started a span, it has already read the headers.
	if !trace.SpanContextFromContext(ctx).IsValid() {
		ctx = rec.HeaderPropagator.Extract(ctx, propagation.HeaderCarrier(r.Header()))
	}
	options := []trace.SpanStartOption{trace.WithSpanKind(trace.SpanKindServer)}
	// _meta comes first, because one HTTP request or stream may carry messages of several traces.
	ofTransport := trace.SpanContextFromContext(ctx)
	ctx = w3c.Extract(ctx, metaCarrier(r))
	if ofTransport.IsValid() && !ofTransport.Equal(trace.SpanContextFromContext(ctx)) {
		options = append(options, trace.WithLinks(trace.Link{SpanContext: ofTransport}))
	}
	return ctx, options
}

// metaCarrier returns the W3C keys of a request's _meta.
func metaCarrier(r *runtime.Request) propagation.MapCarrier {
	carrier := propagation.MapCarrier{}
	for _, key := range w3c.Fields() {
		var value string
		if raw := r.Meta(key); raw != nil && json.Unmarshal(raw, &value) == nil {
			carrier[key] = value
		}
	}
	return carrier
}
