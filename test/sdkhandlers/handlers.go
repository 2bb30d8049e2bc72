// Package sdkhandlers holds handlers written for the official SDK's AddTool.
// Its test serves them through that SDK and through mcpgen, and compares the replies.
package sdkhandlers

//go:generate go tool mcpgen

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Choice picks what a handler returns.
type Choice struct {
	Case string `json:"case"`
}

// Forecast is a typed output.
type Forecast struct {
	City string `json:"city"`
	High int    `json:"high"`
}

// hiddenCause is an error whose text leaves out its cause.
type hiddenCause struct{ cause error }

func (hiddenCause) Error() string   { return "the lookup failed" }
func (h hiddenCause) Unwrap() error { return h.cause }

var refusal = &jsonrpc.Error{Code: 4001, Message: "refused", Data: []byte(`{"retry":false}`)}

func text(s string) []mcp.Content { return []mcp.Content{&mcp.TextContent{Text: s}} }

// outcomes are the results and errors that each handler can return beside its output.
var outcomes = map[string]struct {
	result *mcp.CallToolResult
	err    error
}{
	"nil":        {},
	"empty":      {result: &mcp.CallToolResult{}},
	"no blocks":  {result: &mcp.CallToolResult{Content: []mcp.Content{}}},
	"text":       {result: &mcp.CallToolResult{Content: text("It is <warm>.")}},
	"long text":  {result: &mcp.CallToolResult{Content: text(strings.Repeat("x", 150_000))}},
	"meta":       {result: &mcp.CallToolResult{Meta: mcp.Meta{"example.com/cost": 3}}},
	"structured": {result: &mcp.CallToolResult{StructuredContent: Forecast{City: "Its own"}}},
	"is error":   {result: &mcp.CallToolResult{IsError: true, Content: text("No such city.")}},
	"annotated text": {result: &mcp.CallToolResult{Content: []mcp.Content{
		&mcp.TextContent{Text: "For you.", Meta: mcp.Meta{"a": "b"}, Annotations: &mcp.Annotations{Audience: []mcp.Role{"user"}}},
	}}},
	"blocks": {result: &mcp.CallToolResult{Content: []mcp.Content{
		&mcp.ImageContent{Data: []byte{1, 2}, MIMEType: "image/png"},
		&mcp.ResourceLink{URI: "maps://oslo", Name: "oslo", Size: new(int64(7))},
		&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "notes://1", Text: "A note."}},
	}}},
	"error":           {err: errors.New("no such city")},
	"hidden cause":    {err: hiddenCause{fs.ErrPermission}},
	"refusal":         {err: refusal},
	"wrapped refusal": {err: fmt.Errorf("asking upstream: %w", refusal)},
}

// choose returns a copy of the chosen result, since the SDK writes to it.
func choose[Out any](in Choice, out Out) (*mcp.CallToolResult, Out, error) {
	chosen := outcomes[in.Case]
	if chosen.result == nil {
		return nil, out, chosen.err
	}
	return new(*chosen.result), out, nil
}

// Typed has a struct as its output.
//
//mcp:tool
func Typed(_ context.Context, _ *mcp.CallToolRequest, in Choice) (*mcp.CallToolResult, Forecast, error) {
	return choose(in, Forecast{City: "Oslo", High: 21})
}

// NilPointer has a nil pointer as its output.
//
//mcp:tool
func NilPointer(_ context.Context, _ *mcp.CallToolRequest, in *Choice) (*mcp.CallToolResult, *Forecast, error) {
	return choose[*Forecast](*in, nil)
}

// NilMap has a nil map as its output.
//
//mcp:tool
func NilMap(_ context.Context, _ *mcp.CallToolRequest, in Choice) (*mcp.CallToolResult, map[string]int, error) {
	return choose[map[string]int](in, nil)
}

// Graph has lists at several depths.
type Graph struct {
	Names []string `json:"names"`
	Rows  [][]int  `json:"rows"`
	Parts []Part   `json:"parts"`
}

// Part is a part of a Graph.
type Part struct {
	Tags []string `json:"tags"`
}

// NilLists has nil and empty slices in its output.
//
//mcp:tool
func NilLists(_ context.Context, _ *mcp.CallToolRequest, in Choice) (*mcp.CallToolResult, Graph, error) {
	return choose(in, Graph{Rows: [][]int{nil, {}}, Parts: []Part{{}, {Tags: []string{}}}})
}

// NilAny has no output.
//
//mcp:tool
func NilAny(_ context.Context, _ *mcp.CallToolRequest, in Choice) (*mcp.CallToolResult, any, error) {
	return choose[any](in, nil)
}

// ObjectInAny has an object in an any as its output.
//
//mcp:tool
func ObjectInAny(_ context.Context, _ *mcp.CallToolRequest, in Choice) (*mcp.CallToolResult, any, error) {
	return choose[any](in, &Forecast{City: "Rome"})
}

// StringInAny has a string in an any as its output.
//
//mcp:tool
func StringInAny(_ context.Context, _ *mcp.CallToolRequest, in Choice) (*mcp.CallToolResult, any, error) {
	return choose[any](in, "sunny")
}

// List has a slice as its output.
//
//mcp:tool output=json
func List(_ context.Context, _ *mcp.CallToolRequest, in Choice) (*mcp.CallToolResult, []string, error) {
	return choose(in, []string{"Oslo", "Rome"})
}

// Untyped has only a result.
//
//mcp:tool
func Untyped(_ context.Context, _ *mcp.CallToolRequest, in Choice) (*mcp.CallToolResult, error) {
	result, _, err := choose[any](in, nil)
	return result, err
}

// Echo returns its input and what its request holds.
//
//mcp:tool
func Echo(_ context.Context, req *mcp.CallToolRequest, in any) (*mcp.CallToolResult, any, error) {
	out := map[string]any{
		"type": fmt.Sprintf("%T", in), "input": in,
		"name": req.Params.Name, "arguments": req.Params.Arguments, "trace": req.Params.Meta["traceparent"],
	}
	if req.Extra != nil {
		token := req.Extra.TokenInfo
		out["extra"] = []any{req.Extra.Header.Get("Authorization"), token.UserID, token.Scopes, token.Extra}
	}
	return nil, out, nil
}

// Confirm asks the client a question by returning it.
//
//mcp:tool
func Confirm(_ context.Context, req *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
	if answer, ok := req.Params.InputResponses["sure"].(*mcp.ElicitResult); ok {
		return &mcp.CallToolResult{Content: text(fmt.Sprint(answer.Action, " ", hasSession(req)))}, nil, nil
	}
	question := &mcp.ElicitParams{Message: "Sure?", RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{}}}
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"sure": question}}, nil, nil
}

func hasSession(req *mcp.CallToolRequest) bool { return req.Session != nil }
