package otelmcp

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	semconv "go.opentelemetry.io/otel/semconv/v1.40.0"
	"go.opentelemetry.io/otel/semconv/v1.40.0/mcpconv"

	"github.com/mcpgen/mcpgen/runtime"
)

// The conventions have no names for these.
const (
	outcomeKey       = attribute.Key("mcpgen.outcome")
	invalidFieldsKey = attribute.Key("mcpgen.invalid_fields")
	fieldKey         = attribute.Key("mcpgen.field")
)

type metrics struct {
	requests mcpconv.ServerOperationDuration
	// tasks is apart from requests, which already has the call that made each task.
	tasks            metric.Float64Histogram
	invalidArguments metric.Int64Counter
}

func newMetrics(meter metric.Meter) metrics {
	requests, requestsErr := mcpconv.NewServerOperationDuration(meter,
		metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300))
	tasks, tasksErr := meter.Float64Histogram("mcpgen.task.duration",
		metric.WithDescription("How long one run of a task took."), metric.WithUnit("s"),
		metric.WithExplicitBucketBoundaries(0.1, 1, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 4*3600))
	invalid, invalidErr := meter.Int64Counter("mcpgen.tool.invalid_arguments",
		metric.WithDescription("Invalid arguments, by tool and declared field."), metric.WithUnit("{argument}"))
	if err := errors.Join(requestsErr, tasksErr, invalidErr); err != nil {
		otel.Handle(err) // A meter returns a usable instrument along with its error.
	}
	return metrics{requests, tasks, invalid}
}

func (m metrics) record(ctx context.Context, o *runtime.Observation, attributes []attribute.KeyValue) {
	duration := m.requests.Inst()
	if isTaskRun(o) {
		duration = m.tasks
	}
	duration.Record(ctx, o.Duration.Seconds(), metric.WithAttributes(attributes...))

	if o.Outcome != runtime.OutcomeInvalidArguments || o.Item.Tool == nil {
		return
	}
	fields := o.InvalidFields
	if len(fields) == 0 {
		fields = []string{"_OTHER"}
	}
	for _, field := range fields {
		m.invalidArguments.Add(ctx, 1, metric.WithAttributes(semconv.GenAIToolName(o.Item.Name), fieldKey.String(field)))
	}
}
