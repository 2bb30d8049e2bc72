package otelmcp_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/baggage"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/otelmcp"
	"github.com/mcpgen/mcpgen/runtime/wire"
)

// find takes a query and a limit. It fails if the query is "secret".
func find(ctx context.Context, call *runtime.Call) error {
	var query string
	var limit int
	d := call.Decoder()
	for o := d.ClosedObject([]wire.Field{{Name: "query", Required: true}, {Name: "limit"}}); o.Next(); {
		if o.Key == "query" {
			wire.DecodeString(d, &query)
		} else {
			wire.DecodeInt(d, &limit)
		}
	}
	if err := d.Err(); err != nil {
		return runtime.InvalidArguments(err)
	}
	if query == "secret" {
		return errors.New("nothing matches secret")
	}
	call.SetText(trace.SpanContextFromContext(ctx).SpanID().String() + " " + baggage.FromContext(ctx).String())
	return nil
}

// rig is a server whose telemetry goes to the SDK's in-memory exporters.
type rig struct {
	*testing.T
	server *runtime.Server
	spans  *tracetest.InMemoryExporter
	reader *metric.ManualReader
}

func newRig(t *testing.T, recordContent bool) *rig {
	r := &rig{T: t, spans: tracetest.NewInMemoryExporter(), reader: metric.NewManualReader()}
	opts := runtime.Options{Logger: slog.New(slog.DiscardHandler), Verifier: runtime.StaticToken("token")}
	opts.Observe = otelmcp.Observer(otelmcp.Config{
		TracerProvider: sdktrace.NewTracerProvider(sdktrace.WithSyncer(r.spans)),
		MeterProvider:  metric.NewMeterProvider(metric.WithReader(r.reader)),
		RecordContent:  recordContent,
	})
	const schema = `{"type":"object","properties":{"query":{"type":"string"},"limit":{"type":"integer"}}}`
	nothing := func(context.Context, *runtime.Call) error { return nil }
	var err error
	r.server, err = runtime.NewServer(opts, runtime.Router{
		Tools: []runtime.Tool{
			{Name: "find", InputSchema: schema, Handler: find},
			{Name: "job", Task: runtime.TaskRequired, Handler: nothing},
		},
		Prompts:   []runtime.Prompt{{Name: "greet", Handler: nothing}},
		Resources: []runtime.Resource{{URI: "vault://{key}", Handler: nothing}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// request is a stateless request over HTTP. meta is members of _meta, each followed by a comma.
type request struct {
	method, name, arguments, meta string
	header                        map[string]string
}

func toolCall(arguments string) request {
	return request{method: "tools/call", name: "find", arguments: arguments}
}

// send returns the body of the response.
func (r *rig) send(ctx context.Context, req request) string {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":7,"method":%q,"params":{"name":%q,"uri":%[2]q,"arguments":%s,"_meta":{%s
		"io.modelcontextprotocol/protocolVersion":"2026-07-28",
		"io.modelcontextprotocol/clientCapabilities":{"extensions":{"io.modelcontextprotocol/tasks":{}}}}}}`,
		req.method, req.name, req.arguments, req.meta)
	post := httptest.NewRequestWithContext(ctx, http.MethodPost, "http://localhost/mcp", strings.NewReader(body))
	post.Header = http.Header{
		"Content-Type": {"application/json"}, "Authorization": {"Bearer token"},
		"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {req.method}, "Mcp-Name": {req.name},
	}
	for name, value := range req.header {
		post.Header.Set(name, value)
	}
	response := httptest.NewRecorder()
	r.server.Handler().ServeHTTP(response, post)
	return response.Body.String()
}

// span waits for the span with a name.
func (r *rig) span(name string) tracetest.SpanStub {
	r.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		for _, span := range r.spans.GetSpans() {
			if span.Name == name {
				return span
			}
		}
	}
	r.Fatalf("no span is named %q: %+v", name, r.spans.GetSpans())
	return tracetest.SpanStub{}
}

// points returns each data point as its metric's name and unit, its count, and its attributes.
func (r *rig) points() []string {
	var collected metricdata.ResourceMetrics
	if err := r.reader.Collect(r.Context(), &collected); err != nil {
		r.Fatal(err)
	}
	var points []string
	for _, m := range collected.ScopeMetrics[0].Metrics {
		switch data := m.Data.(type) {
		case metricdata.Histogram[float64]:
			for _, p := range data.DataPoints {
				points = append(points, fmt.Sprint(m.Name, " ", m.Unit, " ", p.Count, " ", text(p.Attributes.ToSlice())))
			}
		case metricdata.Sum[int64]:
			for _, p := range data.DataPoints {
				points = append(points, fmt.Sprint(m.Name, " ", m.Unit, " ", p.Value, " ", text(p.Attributes.ToSlice())))
			}
		}
	}
	slices.Sort(points)
	return points
}

func text(attributes []attribute.KeyValue) string {
	var pairs []string
	for _, a := range attributes {
		pairs = append(pairs, fmt.Sprintf("%s=%v", a.Key, a.Value.AsInterface()))
	}
	return sorted(strings.Join(pairs, " "))
}

func sorted(words string) string {
	return strings.Join(slices.Sorted(strings.FieldsSeq(words)), " ")
}

func TestConventionalNamesAndAttributes(t *testing.T) {
	const (
		overHTTP = " network.transport=tcp network.protocol.name=http"
		read     = overHTTP + " mcp.protocol.version=2026-07-28"
		ofFind   = read + " mcp.method.name=tools/call gen_ai.tool.name=find gen_ai.operation.name=execute_tool"
		id       = "jsonrpc.request.id=7 "
		counter  = "mcpgen.tool.invalid_arguments {argument} 1 gen_ai.tool.name=find mcpgen.field="
	)
	for name, test := range map[string]struct {
		request request
		span    string
		// shared attributes are on both the span and the duration.
		shared, spanOnly string
		status           codes.Code
		counts           []string
	}{
		"success": {toolCall(`{"query":"a"}`), "tools/call find", ofFind, id + "mcpgen.outcome=ok", codes.Unset, nil},
		"tool error": {
			toolCall(`{"query":"secret"}`), "tools/call find", ofFind + " error.type=tool_error",
			id + "mcpgen.outcome=tool_error", codes.Error, nil,
		},
		"invalid arguments": {
			toolCall(`{"query":"a","limit":"secret"}`), "tools/call find", ofFind + " error.type=tool_error",
			id + "mcpgen.outcome=invalid_arguments mcpgen.invalid_fields=[limit]", codes.Error, []string{counter + "limit"},
		},
		"an undeclared argument": {
			toolCall(`{"query":"a","secret":1}`), "tools/call find", ofFind + " error.type=tool_error",
			id + "mcpgen.outcome=invalid_arguments", codes.Error, []string{counter + "_OTHER"},
		},
		"a refused token": {
			request{"tools/call", "find", "{}", "", map[string]string{"Authorization": "Bearer secret"}}, "mcp",
			overHTTP + " mcp.method.name=_OTHER error.type=-31002 rpc.response.status_code=-31002",
			"mcpgen.outcome=refused", codes.Error, nil,
		},
		"an unknown tool": {
			request{"tools/call", "secret", "{}", "", nil}, "tools/call",
			read + " mcp.method.name=tools/call error.type=-32602 rpc.response.status_code=-32602",
			id + "mcpgen.outcome=refused", codes.Error, nil,
		},
		"an unknown method": {
			request{"secret", "", "{}", "", nil}, "mcp",
			read + " mcp.method.name=_OTHER error.type=-32601 rpc.response.status_code=-32601",
			id + "mcpgen.outcome=refused", codes.Error, nil,
		},
		"a prompt": {
			request{"prompts/get", "greet", `{"who":"secret"}`, "", nil}, "prompts/get greet",
			read + " mcp.method.name=prompts/get gen_ai.prompt.name=greet", id + "mcpgen.outcome=ok", codes.Unset, nil,
		},
		"a resource": {
			request{"resources/read", "vault://secret", "{}", "", nil}, "resources/read",
			read + " mcp.method.name=resources/read", id + "mcpgen.outcome=ok mcp.resource.uri=vault://{key}", codes.Unset, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, false)
			r.send(t.Context(), test.request)
			span := r.span(test.span)
			if got, want := text(span.Attributes), sorted(test.shared+" "+test.spanOnly); got != want {
				t.Errorf("the span has\n%s\nwant\n%s", got, want)
			}
			if span.SpanKind != trace.SpanKindServer || span.Status.Code != test.status ||
				strings.Contains(span.Status.Description, "secret") || len(span.Events) > 0 {
				t.Errorf("the span has the kind %v, the status %v and the events %v", span.SpanKind, span.Status, span.Events)
			}
			want := append([]string{"mcp.server.operation.duration s 1 " + sorted(test.shared)}, test.counts...)
			if got := r.points(); !slices.Equal(got, want) {
				t.Errorf("the metrics are\n%q\nwant\n%q", got, want)
			}
		})
	}
}

func TestACancelledCallIsAnError(t *testing.T) {
	r := newRig(t, false)
	ctx, disconnect := context.WithCancel(t.Context())
	disconnect()
	r.send(ctx, toolCall(`{"query":"secret"}`))
	if got := text(r.span("tools/call find").Attributes); !strings.Contains(got, "error.type=cancelled") {
		t.Errorf("the span has %s", got)
	}
}

func TestRecordContent(t *testing.T) {
	r := newRig(t, true)
	r.send(t.Context(), toolCall(`{"query":"secret"}`))
	span := r.span("tools/call find")
	if !strings.Contains(text(span.Attributes), `gen_ai.tool.call.arguments={"query":"secret"}`) ||
		span.Status.Description != "nothing matches secret" {
		t.Errorf("the span has %s, and the status %v", text(span.Attributes), span.Status)
	}
	r.send(t.Context(), request{"resources/read", "vault://secret", "{}", "", nil})
	if got := text(r.span("resources/read").Attributes); !strings.Contains(got, "mcp.resource.uri=vault://secret") {
		t.Errorf("the span has %s", got)
	}
	if got := fmt.Sprint(r.points()); strings.Contains(got, "secret") {
		t.Errorf("the metrics hold content: %s", got)
	}
}

func TestTheParent(t *testing.T) {
	const inMeta, inHeader, inContext = "1111111111111111", "2222222222222222", "0300000000000000"
	traceparent := func(span string) string { return "00-" + span + span + "-" + span + "-01" }
	meta := `"traceparent":"` + traceparent(inMeta) + `","baggage":"from=meta",`
	header := map[string]string{"traceparent": traceparent(inHeader), "baggage": "from=header"}
	middleware := trace.ContextWithSpanContext(t.Context(), trace.NewSpanContext(trace.SpanContextConfig{
		TraceID: trace.TraceID{3}, SpanID: trace.SpanID{3}, TraceFlags: trace.FlagsSampled,
	}))
	for name, test := range map[string]struct {
		ctx                   context.Context
		meta                  string
		header                map[string]string
		parent, link, baggage string
	}{
		"none":            {t.Context(), "", nil, "0000000000000000", "", ""},
		"_meta":           {t.Context(), meta, nil, inMeta, "", "from=meta"},
		"header":          {t.Context(), "", header, inHeader, "", "from=header"},
		"both":            {t.Context(), meta, header, inMeta, inHeader, "from=meta"},
		"malformed _meta": {t.Context(), `"traceparent":7,"baggage":[],`, header, inHeader, "", "from=header"},
		"middleware":      {middleware, "", header, inContext, "", ""},
		"all three":       {middleware, meta, header, inMeta, inContext, "from=meta"},
	} {
		r := newRig(t, false)
		reply := r.send(test.ctx, request{"tools/call", "find", `{"query":"a"}`, test.meta, test.header})
		span, links := r.span("tools/call find"), ""
		for _, link := range span.Links {
			links += link.SpanContext.SpanID().String()
		}
		if span.Parent.SpanID().String() != test.parent || links != test.link {
			t.Errorf("%s: the parent is %s, and the links %q", name, span.Parent.SpanID(), links)
		}
		if want := `"` + span.SpanContext.SpanID().String() + " " + test.baggage + `"`; !strings.Contains(reply, want) {
			t.Errorf("%s: the handler's context has %s, want %s", name, reply, want)
		}
	}
}

func TestATasksSpanLinksToItsCall(t *testing.T) {
	r := newRig(t, false)
	r.send(t.Context(), request{"tools/call", "job", "{}", "", nil})
	call, task := r.span("tools/call job"), r.span("task job")
	// The link is remote because it was read from the stored request, as another replica would read it.
	if task.Parent.IsValid() || len(task.Links) != 1 || !task.Links[0].SpanContext.Equal(call.SpanContext.WithRemote(true)) {
		t.Errorf("the task has the parent %v and the links %v; its call is %v", task.Parent, task.Links, call.SpanContext)
	}
	points := r.points()
	if len(points) != 2 || !strings.HasPrefix(points[0], "mcp.server.operation.duration s 1 ") ||
		!strings.HasPrefix(points[1], "mcpgen.task.duration s 1 ") {
		t.Errorf("the metrics are %q", points)
	}
}
