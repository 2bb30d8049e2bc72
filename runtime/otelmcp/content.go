package otelmcp

import (
	"encoding/json"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	semconv "go.opentelemetry.io/otel/semconv/v1.40.0"

	"github.com/mcpgen/mcpgen/runtime"
)

// maxContentBytes keeps one large request from making a collector refuse a whole batch of spans.
const maxContentBytes = 16 << 10

// contentAttributes returns what Config.RecordContent adds.
func contentAttributes(o *runtime.Observation) []attribute.KeyValue {
	var message struct {
		Params struct {
			URI       string          `json:"uri"`
			Arguments json.RawMessage `json:"arguments"`
		} `json:"params"`
	}
	_ = json.Unmarshal(o.Request.Raw(), &message) // A malformed request has nothing to record.
	switch params := message.Params; {
	case o.Item.Kind == runtime.KindTool && params.Arguments != nil:
		return []attribute.KeyValue{semconv.GenAIToolCallArgumentsKey.String(limited(string(params.Arguments)))}
	case params.URI != "":
		return []attribute.KeyValue{semconv.McpResourceURI(limited(params.URI))}
	}
	return nil
}

// limited cuts text to maxContentBytes. OTLP allows only valid UTF-8.
func limited(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxContentBytes)], "")
}
