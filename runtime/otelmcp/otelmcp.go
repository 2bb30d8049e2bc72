// Package otelmcp records a server's requests as OpenTelemetry spans and metrics:
//
//	opts.Observe = otelmcp.Observer(otelmcp.Config{})
//
// It follows the conventions for MCP in version 1.40.0 of OpenTelemetry's
// semantic conventions. Those are still in development, so their names may change.
package otelmcp

import (
	"context"
	"strconv"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.40.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/mcpgen/mcpgen/runtime"
)

const scope = "github.com/mcpgen/mcpgen/runtime/otelmcp"

// Config configures an observer. The zero value of every field is a working default.
type Config struct {
	// TracerProvider and MeterProvider default to the global providers.
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider
	// HeaderPropagator reads the parent span from HTTP headers. The default is W3C
	// trace context and baggage, which are always the formats of _meta.
	HeaderPropagator propagation.TextMapPropagator
	// RecordContent adds to spans a tool's arguments, the requested URI, and the
	// text of errors. They may hold secrets or personal data, so they are left out by default.
	RecordContent bool
}

// Observer returns a value for runtime.Options.Observe.
func Observer(config Config) runtime.Observer {
	if config.TracerProvider == nil {
		config.TracerProvider = otel.GetTracerProvider()
	}
	if config.MeterProvider == nil {
		config.MeterProvider = otel.GetMeterProvider()
	}
	if config.HeaderPropagator == nil {
		config.HeaderPropagator = w3c
	}
	rec := &recorder{
		Config:  config,
		tracer:  config.TracerProvider.Tracer(scope, trace.WithSchemaURL(semconv.SchemaURL)),
		metrics: newMetrics(config.MeterProvider.Meter(scope, metric.WithSchemaURL(semconv.SchemaURL))),
	}
	return rec.start
}

type recorder struct {
	Config
	tracer  trace.Tracer
	metrics metrics
}

func (rec *recorder) start(ctx context.Context, o *runtime.Observation) (context.Context, func()) {
	ctx, options := rec.chooseParent(ctx, o.Request)
	// A sampler sees only what is given here. The item is not known until the request ends.
	options = append(options, trace.WithAttributes(semconv.McpMethodNameKey.String(methodName(o))))
	ctx, span := rec.tracer.Start(ctx, operationName(o), options...)
	if span.SpanContext().IsValid() {
		carrier := propagation.MapCarrier{}
		propagation.TraceContext{}.Inject(ctx, carrier)
		o.Traceparent = carrier.Get("traceparent")
	}
	return ctx, func() {
		shared := sharedAttributes(o)
		rec.metrics.record(ctx, o, shared)
		if span.IsRecording() {
			span.SetAttributes(shared...)
			rec.describe(span, o)
		}
		span.End()
	}
}

// methodName has few values, even if a client makes methods up.
func methodName(o *runtime.Observation) string {
	if o.Method == "" {
		return "_OTHER"
	}
	return o.Method
}

func isTaskRun(o *runtime.Observation) bool { return o.Request.TaskID() != "" }

// operationName is a span's name without its tool or prompt.
func operationName(o *runtime.Observation) string {
	switch {
	case isTaskRun(o):
		return "task"
	case o.Method == "":
		return "mcp"
	}
	return o.Method
}

// sharedAttributes returns the attributes of both the span and the duration. None has a value that a client made up.
func sharedAttributes(o *runtime.Observation) []attribute.KeyValue {
	attributes := []attribute.KeyValue{semconv.McpMethodNameKey.String(methodName(o))}
	if revision := o.Request.Revision(); revision != "" {
		attributes = append(attributes, semconv.McpProtocolVersion(revision))
	}
	switch o.Item.Kind {
	case runtime.KindTool:
		attributes = append(attributes, semconv.GenAIToolName(o.Item.Name), semconv.GenAIOperationNameExecuteTool)
	case runtime.KindPrompt:
		attributes = append(attributes, semconv.GenAIPromptName(o.Item.Name))
	default:
	}
	switch o.Transport {
	case "http":
		attributes = append(attributes, semconv.NetworkTransportTCP, semconv.NetworkProtocolName("http"))
	case "stdio":
		attributes = append(attributes, semconv.NetworkTransportPipe)
	}
	if o.Code != 0 {
		attributes = append(attributes, semconv.RPCResponseStatusCode(strconv.Itoa(o.Code)))
	}
	if kind := errorType(o); kind != "" {
		attributes = append(attributes, semconv.ErrorTypeKey.String(kind))
	}
	return attributes
}

// errorType returns "" if the request succeeded.
func errorType(o *runtime.Observation) string {
	switch {
	case o.Err == nil: // A subscription's normal end is a cancellation with no error.
		return ""
	case o.Outcome == runtime.OutcomeCancelled:
		return "cancelled"
	case o.Code != 0:
		return strconv.Itoa(o.Code)
	}
	return "tool_error"
}

// describe adds what only the span has.
func (rec *recorder) describe(span trace.Span, o *runtime.Observation) {
	span.SetAttributes(outcomeKey.String(string(o.Outcome)))
	if o.ID != "" && o.Transport != "" {
		span.SetAttributes(semconv.JSONRPCRequestID(o.ID))
	}
	if len(o.InvalidFields) > 0 {
		span.SetAttributes(invalidFieldsKey.StringSlice(o.InvalidFields))
	}
	switch o.Item.Kind {
	case runtime.KindTool, runtime.KindPrompt:
		span.SetName(operationName(o) + " " + o.Item.Name)
	case runtime.KindResource:
		span.SetAttributes(semconv.McpResourceURI(o.Item.Name)) // A template's variables are arguments.
	default:
	}
	status := string(o.Outcome)
	if rec.RecordContent {
		span.SetAttributes(contentAttributes(o)...)
		if o.Err != nil {
			status = limited(o.Err.Error())
		}
	}
	if errorType(o) != "" {
		span.SetStatus(codes.Error, status)
	}
}
