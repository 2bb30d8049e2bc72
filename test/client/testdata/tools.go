//mcp:package client types=natural
package tools

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
)

//mcp:enum
type Level int

const (
	LevelLow Level = iota + 1
	LevelHigh
)

type Color string

const (
	Red  Color = "red"
	Blue Color = "blue"
)

// Job has the types that encoding/json would send wrongly.
type Job struct {
	ID      int64                    `json:"id"`
	Level   Level                    `json:"level"`
	Timeout time.Duration            `json:"timeout"`
	Hook    *url.URL                 `json:"hook"`
	Owner   sql.NullString           `json:"owner"`
	Note    runtime.Nullable[string] `json:"note"`
	Retries *int                     `json:"retries,string"`
	Next    *Job                     `json:"next"`
}

// Returns its arguments.
//
//mcp:tool
func Echo(_ context.Context, job *Job) (*Job, error) { return job, nil }

type Search struct {
	//mcp:schema minimum=1 default=10
	Limit int `json:"limit"`
	//mcp:schema default=true
	Exact bool `json:"exact"`
	//mcp:schema default=2
	Depth int `json:"depth,omitempty"`
	//mcp:schema optional
	Color Color `json:"color"`
	//mcp:schema optional
	Since struct{ Level Level } `json:"since"`
	//mcp:schema maxLength=3 header=Region
	Region string `json:"region"`
}

// Returns the arguments that it got.
//
//mcp:tool
func Defaults(s Search) (limit int, exact bool, depth int) { return s.Limit, s.Exact, s.Depth }

// Has parameters whose names generated code uses too.
//
//mcp:tool
func Plain(call, wire string, result time.Duration, len int, levels ...Level) (args []string, c int, err error) {
	return []string{call, wire, result.String()}, len + int(levels[1]), nil
}

// Fails if it is told to.
//
//mcp:tool
func Fail(how string) error {
	switch how {
	case "tool":
		return errors.New("no such order")
	case "protocol":
		return &runtime.ProtocolError{Code: 42, Message: "refused", Data: `{"a":1}`}
	}
	return nil
}

// Returns a text, and adds a block to it.
//
//mcp:tool
func Repeat(ctx context.Context, n int) string {
	runtime.AddContent(ctx, runtime.Text("added"))
	return strings.Repeat("x", n)
}

// Returns a list, which is wrapped.
//
//mcp:tool
func Levels(n int) []*Level {
	levels := make([]*Level, n)
	levels[0] = new(LevelHigh)
	return levels
}

// Returns that list, with no structured content.
//
//mcp:tool output=text
func LevelsAsText(n int) []*Level { return Levels(n) }

// Returns a large number beside a long text.
//
//mcp:tool
func Large(n int64, padding int) (number int64, text string) { return n, strings.Repeat("x", padding) }

var blocks = &runtime.Result{Structured: `{"a":1}`, Content: []runtime.Content{
	runtime.Text("a"),
	runtime.Image{Data: []byte{1}, MIMEType: "image/png"},
	runtime.Audio{Data: []byte{2}, MIMEType: "audio/wav"},
	runtime.EmbeddedResource{URI: "a://b", MIMEType: "text/plain", Text: "c"},
	runtime.Annotated{Content: runtime.ResourceLink{URI: "a://c", Name: "c"}, Priority: new(0.5), Meta: `{"b":2}`},
}}

// Returns every type of block.
//
//mcp:tool
func Blocks() *runtime.Result { return blocks }

type Point struct{ X, Y int }

// Returns a value for encoding/json.
//
//mcp:tool output=json
func Marshaled() ([]Point, error) { return []Point{{1, 2}}, nil }

// Returns any value.
//
//mcp:tool output=json
func Dynamic(value json.RawMessage) (result any) {
	_ = json.Unmarshal(value, &result)
	return result
}

// Is a typed handler of the official SDK.
//
//mcp:tool
func Typed(_ context.Context, _ *mcp.CallToolRequest, p Point) (*mcp.CallToolResult, Point, error) {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "swapped"}}}, Point{p.Y, p.X}, nil
}

// Is such a handler with no output type.
//
//mcp:tool
func Untyped(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "done"}}}, nil, nil
}

// Returns the official SDK's result.
//
//mcp:tool
func Whole() *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "whole"}}}
}

type Users interface {
	// Gets a user.
	//
	//mcp:tool name=get_user
	Get(ctx context.Context, id int) (string, error)
}

// Worker tells its test when a handler has started, and when it was cancelled.
type Worker struct{ started, cancelled chan bool }

// Has the name of another tool's function.
//
//mcp:tool name=get_worker
func (*Worker) Get() string { return "worker" }

// Waits until it is cancelled.
//
//mcp:tool
func (w *Worker) Block(ctx context.Context) error {
	w.started <- true
	<-ctx.Done()
	w.cancelled <- true
	return ctx.Err()
}

// Is Block as a polled task.
//
//mcp:tool task=poll
func (w *Worker) BlockPolled(ctx context.Context) error { return w.Block(ctx) }

// Is Block as a task of the extension.
//
//mcp:tool task=required
func (w *Worker) BlockRequired(ctx context.Context) error { return w.Block(ctx) }

// Outlasts the time for which the server waits before it answers with a task.
//
//mcp:tool task=poll
func Slow(ctx context.Context, fail bool) ([]Level, error) {
	runtime.Progress(ctx, 1, 2, "working")
	time.Sleep(1200 * time.Millisecond)
	if fail {
		return nil, errors.New("it broke")
	}
	return []Level{LevelLow}, nil
}

// Returns a text of n bytes from a task.
//
//mcp:tool task=poll
func LongPolled(n int) string { return strings.Repeat("x", n) }

// Is a task whose handler has an Out with no schema, and perhaps a text of its own.
//
//mcp:tool task=poll
func UntypedPolled(_ context.Context, _ *mcp.CallToolRequest, in Consent) (*mcp.CallToolResult, any, error) {
	if in.Confirm {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "two\nlines"}}}, in, nil
	}
	return nil, in, nil
}

//mcp:form
type Consent struct {
	Confirm bool `json:"confirm"`
}

// Asks a question once its task has begun.
//
//mcp:tool task=poll
func AskPolled(ctx context.Context) (string, error) {
	runtime.Progress(ctx, 1, 2, "asking")
	var consent Consent
	if _, err := runtime.Elicit(ctx, "consent", "Go on?", &consent); err != nil || !consent.Confirm {
		return "no", err
	}
	return "yes", nil
}

// Is AskPolled as a task of the extension.
//
//mcp:tool task=required
func AskRequired(ctx context.Context) (string, error) { return AskPolled(ctx) }

type Issue struct {
	Number int      `json:"number"`
	Title  string   `json:"title"`
	Done   chan int `json:"done"`
}

// Lists issues.
//
//mcp:tool readonly select=number,title fields budget=300
func Issues(titles ...string) []Issue {
	issues := make([]Issue, len(titles))
	for i, title := range titles {
		issues[i] = Issue{Number: i + 1, Title: title}
	}
	return issues
}
