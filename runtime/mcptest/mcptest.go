// Package mcptest calls routers in memory, from a test, as a client would:
//
//	client := mcptest.New(t, studio.MCPRouter())
//	result := client.Call("run_code", `{"command":"print(1)"}`)
//
// Requests go through the whole server: its decoding, validation, middleware and limits.
package mcptest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

// maxRounds ends a test whose handler never stops asking.
const maxRounds = 32

const clientMeta = `{"progressToken":1,
	"io.modelcontextprotocol/protocolVersion":"2026-07-28",
	"io.modelcontextprotocol/logLevel":"debug",
	"io.modelcontextprotocol/clientInfo":{"name":"mcptest","version":"1"},
	"io.modelcontextprotocol/clientCapabilities":{"elicitation":{},"sampling":{},"roots":{}}}`

// Client is a client of revision 2026-07-28, with every capability. Its methods,
// except for [Client.Request] and [Client.CallTool], fail the test on a protocol error.
type Client struct {
	tb     testing.TB
	server *runtime.Server

	mu            sync.Mutex
	answers       map[string]any
	notifications []Notification
}

// New returns a client of a server with the default options.
func New(tb testing.TB, routers ...runtime.Router) *Client {
	tb.Helper()
	return NewWithOptions(tb, runtime.Options{}, routers...)
}

// NewWithOptions returns a client of a server with these options. By default the
// server logs to the test, and the tasks that are still running when the test ends are cancelled.
func NewWithOptions(tb testing.TB, opts runtime.Options, routers ...runtime.Router) *Client {
	tb.Helper()
	if opts.Logger == nil {
		opts.Logger = slog.New(slog.NewTextHandler(tb.Output(), nil))
	}
	if opts.GracePeriod == 0 {
		// Each stream's input ends after one request, so the grace period limits how long a call may take.
		opts.GracePeriod = time.Hour
	}
	if opts.Tasks == nil && slices.ContainsFunc(routers, hasTasks) {
		opts.Tasks = newTestStore(tb)
	}
	server, err := runtime.NewServer(opts, routers...)
	if err != nil {
		tb.Fatalf("mcptest: %v", err)
	}
	return &Client{tb: tb, server: server, answers: map[string]any{}}
}

// Server returns the server that the client calls.
func (c *Client) Server() *runtime.Server { return c.server }

// Tool is a tool as it is listed.
type Tool struct {
	Name, Title, Description  string
	InputSchema, OutputSchema json.RawMessage
}

// Block is one block of content, or the content of a resource.
type Block struct {
	// Type is empty for the content of a resource.
	Type, Text, MIMEType, URI string
	// Data is an image or a sound, and Blob a binary resource.
	Data, Blob []byte
	Resource   *Block
}

// Result is a tool's result.
type Result struct {
	// Text is all the text blocks, joined by line breaks.
	Text       string `json:"-"`
	Content    []Block
	Structured json.RawMessage `json:"structuredContent"`
	IsError    bool

	tb testing.TB
}

// Message is one message of a prompt.
type Message struct {
	Role    runtime.Role
	Content Block
}

// Notification is a message that came ahead of a reply, such as progress or a log line.
type Notification struct {
	Method string
	Params json.RawMessage
}

// Decode unmarshals the structured result, or else the text, into v. It fails
// the test if the tool failed. A result that is not an object, such as a slice,
// is wrapped: decode it into a struct with a field named Result.
func (r Result) Decode(v any) {
	r.tb.Helper()
	if r.IsError {
		r.tb.Fatalf("mcptest: the tool failed: %s", r.Text)
	}
	data := []byte(r.Structured)
	if data == nil {
		data = []byte(r.Text)
	}
	if err := json.Unmarshal(data, v); err != nil {
		r.tb.Fatalf("mcptest: decoding %s: %v", data, err)
	}
}

// Tools lists the tools.
func (c *Client) Tools() []Tool {
	c.tb.Helper()
	var result struct{ Tools []Tool }
	c.must("tools/list", nil, &result)
	return result.Tools
}

// Call calls a tool. arguments is nil, JSON in a string, or a value for encoding/json.
func (c *Client) Call(name string, arguments any) Result {
	c.tb.Helper()
	result := Result{tb: c.tb}
	c.must("tools/call", map[string]any{"name": name, "arguments": literal(arguments)}, &result)
	var texts []string
	for _, block := range result.Content {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	result.Text = strings.Join(texts, "\n")
	return result
}

// Prompt gets a prompt.
func (c *Client) Prompt(name string, arguments map[string]string) []Message {
	c.tb.Helper()
	var result struct{ Messages []Message }
	c.must("prompts/get", map[string]any{"name": name, "arguments": arguments}, &result)
	return result.Messages
}

// Read reads a resource.
func (c *Client) Read(uri string) Block {
	c.tb.Helper()
	var result struct{ Contents [1]Block }
	c.must("resources/read", map[string]any{"uri": uri}, &result)
	return result.Contents[0]
}

// Accept makes the user accept the form with this name, filled in with content:
// JSON in a string, or a value for encoding/json.
func (c *Client) Accept(name string, content any) {
	c.Answer(name, map[string]any{"action": runtime.ActionAccept, "content": literal(content)})
}

// Answer gives the client's whole result for the input request with this name,
// such as `{"action":"decline"}` or `{"roots":[]}`.
func (c *Client) Answer(name string, result any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answers[name] = literal(result)
}

// Notifications returns the notifications received since it was last called.
func (c *Client) Notifications() []Notification {
	c.mu.Lock()
	defer c.mu.Unlock()
	notifications := c.notifications
	c.notifications = nil
	return notifications
}

// Request sends any request, answers its input requests, and returns the result.
// The error is a [*runtime.ProtocolError].
func (c *Client) Request(method string, params map[string]any) (json.RawMessage, error) {
	c.tb.Helper()
	return c.request(context.Background(), method, params)
}

func (c *Client) request(ctx context.Context, method string, params map[string]any) (json.RawMessage, error) {
	c.tb.Helper()
	all := map[string]any{"_meta": json.RawMessage(clientMeta)}
	maps.Copy(all, params)
	for range maxRounds {
		result, err := c.roundTrip(ctx, method, all)
		if err != nil {
			return nil, err
		}
		var round struct {
			InputRequests map[string]json.RawMessage
			RequestState  string
		}
		c.decode(result, &round)
		if round.InputRequests == nil {
			return result, nil
		}
		all["inputResponses"], all["requestState"] = c.answer(round.InputRequests), round.RequestState
	}
	c.tb.Fatalf("mcptest: %s still asks for input after %d rounds; a question is asked again if its answer lacks "+
		"a required field, or if it changes between runs of the handler", method, maxRounds)
	return nil, nil
}

func (c *Client) answer(questions map[string]json.RawMessage) map[string]any {
	c.tb.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	responses := map[string]any{}
	for key, question := range questions {
		name := taskKeySuffix.ReplaceAllString(key, "")
		responses[key] = c.answers[name]
		if responses[key] == nil {
			c.tb.Fatalf("mcptest: the handler asks %q; call Accept or Answer with that name first: %s", name, question)
		}
	}
	return responses
}

// wireError is the error of a JSON-RPC reply.
type wireError struct {
	Code    int
	Message string
	Data    json.RawMessage
}

func (e *wireError) protocolError() error {
	return &runtime.ProtocolError{Code: e.Code, Message: e.Message, Data: string(e.Data)}
}

func (c *Client) roundTrip(ctx context.Context, method string, params map[string]any) (json.RawMessage, error) {
	c.tb.Helper()
	request, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	if err != nil {
		c.tb.Fatalf("mcptest: encoding the request: %v", err)
	}
	output := c.exchange(ctx, request)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for line := range bytes.Lines(output) {
		var message struct {
			Notification
			Result json.RawMessage
			Error  *wireError
		}
		c.decode(line, &message)
		switch {
		case message.Error != nil:
			return nil, message.Error.protocolError()
		case message.Result != nil:
			return message.Result, nil
		}
		c.mu.Lock()
		c.notifications = append(c.notifications, message.Notification)
		c.mu.Unlock()
	}
	c.tb.Fatalf("mcptest: %s got no reply", method)
	return nil, nil
}

// exchange serves one request on a stream of its own, and returns all that the server wrote.
func (c *Client) exchange(ctx context.Context, request []byte) []byte {
	c.tb.Helper()
	var input io.Reader = bytes.NewReader(append(request, '\n'))
	output := &replyWatcher{onReply: func() {}}
	if ctx.Done() != nil {
		rest, end := awaitCancellation(ctx)
		defer end()
		input, output.onReply = io.MultiReader(input, rest), end
	}
	if err := c.server.Serve(context.WithoutCancel(ctx), input, output); err != nil {
		c.tb.Fatalf("mcptest: %v", err)
	}
	return output.written
}

func (c *Client) must(method string, params map[string]any, result any) {
	c.tb.Helper()
	raw, err := c.Request(method, params)
	if err != nil {
		c.tb.Fatalf("mcptest: %s: %v", method, err)
	}
	c.decode(raw, result)
}

func (c *Client) decode(data []byte, v any) {
	c.tb.Helper()
	if err := json.Unmarshal(data, v); err != nil {
		c.tb.Fatalf("mcptest: decoding %s: %v", data, err)
	}
}

// literal treats a string as JSON text.
func literal(value any) any {
	if text, ok := value.(string); ok {
		return json.RawMessage(text)
	}
	return value
}
