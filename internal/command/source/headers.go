package source

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

type headersKey struct{}

// withHeaders passes the headers of one request to [httpConn.Write]. A stdio connection ignores them.
func withHeaders(ctx context.Context, header http.Header) context.Context {
	return context.WithValue(ctx, headersKey{}, header)
}

func headersFrom(ctx context.Context) http.Header {
	header, _ := ctx.Value(headersKey{}).(http.Header)
	return header
}

// requestHeaders returns the headers that repeat parts of a request in the
// stateless revision. inputSchema is that of the tool being called, if any.
func requestHeaders(method string, params, inputSchema *jsontree.Value) http.Header {
	header := http.Header{"Mcp-Method": {method}, headerRevision: {statelessRevision}}
	if name := cmp.Or(params.Get("name"), params.Get("taskId")); name != nil {
		header.Set("Mcp-Name", headerValue(name))
	}
	addParamHeaders(header, inputSchema, params.Get("arguments"))
	return header
}

// addParamHeaders adds a header for each argument whose schema has x-mcp-header.
func addParamHeaders(header http.Header, schema, value *jsontree.Value) {
	switch value.Kind() {
	case jsontree.Object:
		for _, property := range schema.Get("properties").Members() {
			addParamHeaders(header, property.Value, value.Get(property.Key))
		}
	case jsontree.String, jsontree.Number, jsontree.Bool:
		if name := schema.Get("x-mcp-header").Text(); name != "" {
			header.Set("Mcp-Param-"+name, headerValue(value))
		}
	}
}

// headerValue uses the protocol's base64 form for a string that a header cannot carry as it is.
func headerValue(value *jsontree.Value) string {
	if value.Kind() != jsontree.String {
		return value.String()
	}
	const prefix, suffix = "=?base64?", "?="
	text := value.Text()
	unprintable := strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
	if unprintable || text != strings.TrimSpace(text) || strings.HasPrefix(text, prefix) {
		return prefix + base64.StdEncoding.EncodeToString([]byte(text)) + suffix
	}
	return text
}
