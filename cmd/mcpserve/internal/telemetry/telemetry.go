// Package telemetry exports a server's spans and metrics over OTLP/HTTP, as the
// standard OTEL_ environment variables ask.
package telemetry

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	"go.opentelemetry.io/otel/sdk/trace"
	semconv "go.opentelemetry.io/otel/semconv/v1.40.0"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/otelmcp"
)

// flushTimeout is how long a collector that does not answer may delay the program's exit.
const flushTimeout = 5 * time.Second

// Start sets server.Observe if the environment asks for telemetry. Call flush
// once the server has stopped. Problems are only logged: a platform may set these
// variables for every program, and the tools work without telemetry.
func Start(ctx context.Context, server *runtime.Options) (flush func()) {
	traces, metrics := isWanted("TRACES"), isWanted("METRICS")
	if !traces && !metrics {
		return func() {}
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(report))
	// A later option outranks an earlier one, so OTEL_SERVICE_NAME outranks the config's name.
	service, err := resource.New(ctx,
		resource.WithAttributes(semconv.ServiceName(cmp.Or(server.Name, "mcpserve")), semconv.ServiceVersion(server.Version)),
		resource.WithTelemetrySDK(), resource.WithFromEnv())
	report(err)

	var config otelmcp.Config
	var shutdowns []func(context.Context) error
	if traces {
		exporter, err := otlptracehttp.New(ctx)
		report(err)
		if err == nil {
			provider := trace.NewTracerProvider(trace.WithResource(service), trace.WithBatcher(exporter))
			config.TracerProvider, shutdowns = provider, append(shutdowns, provider.Shutdown)
		}
	}
	if metrics {
		exporter, err := otlpmetrichttp.New(ctx)
		report(err)
		if err == nil {
			provider := metric.NewMeterProvider(metric.WithResource(service), metric.WithReader(metric.NewPeriodicReader(exporter)))
			config.MeterProvider, shutdowns = provider, append(shutdowns, provider.Shutdown)
		}
	}
	server.Observe = otelmcp.Observer(config)
	return func() { shutDown(shutdowns) }
}

func shutDown(shutdowns []func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
	defer cancel()
	var wg sync.WaitGroup
	for _, shutdown := range shutdowns {
		wg.Go(func() { report(shutdown(ctx)) })
	}
	wg.Wait()
}

func report(err error) {
	if err != nil {
		slog.Warn("telemetry failed", "error", err)
	}
}

// isWanted reports whether to export a signal, which is TRACES or METRICS.
func isWanted(signal string) bool {
	exporters := setting("OTEL_" + signal + "_EXPORTER")
	wanted := exporters == "" && otlpSetting(signal, "ENDPOINT") != ""
	for exporter := range strings.SplitSeq(exporters, ",") {
		switch exporter = strings.TrimSpace(exporter); exporter {
		case "otlp":
			wanted = true
		case "", "none":
		default:
			slog.Warn("mcpserve has only the exporter otlp", "variable", "OTEL_"+signal+"_EXPORTER", "value", exporter)
		}
	}
	if !wanted || setting("OTEL_SDK_DISABLED") == "true" {
		return false
	}
	if otlpSetting(signal, "PROTOCOL") == "grpc" {
		slog.Warn("mcpserve does not export over gRPC; set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf, "+
			"and use the collector's HTTP port, which is usually 4318", "signal", strings.ToLower(signal))
		return false
	}
	return true
}

// otlpSetting returns a signal's own setting, or else the one for all signals.
func otlpSetting(signal, name string) string {
	return cmp.Or(setting("OTEL_EXPORTER_OTLP_"+signal+"_"+name), setting("OTEL_EXPORTER_OTLP_"+name))
}

func setting(variable string) string { return strings.ToLower(strings.TrimSpace(os.Getenv(variable))) }
