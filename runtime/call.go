package runtime

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/mcpgen/mcpgen/runtime/wire"
)

// Call is one request to a tool, prompt or resource. It is valid until its
// handler returns.
type Call struct {
	request   *Request
	entry     *entry
	arguments []byte
	outcome   outcome

	// These keep their memory from one call to the next.
	decoder wire.Decoder
	encoder wire.Encoder
	reply   []byte
}

// outcome is the last result that a handler gave.
type outcome struct {
	shape    shape
	text     string
	blob     []byte
	result   *Result
	messages []Message
}

type shape uint8

const (
	shapeNone shape = iota
	shapeText
	shapeBlob
	shapeResult
	shapeMessages
	shapeStructured
	shapeJSONText
)

// Middleware wraps handlers. It sees [Call.Item], [Call.Arguments], and the
// error just as the handler returned it.
type Middleware func(next Handler) Handler

// Item returns the tool, prompt or resource that is called.
func (c *Call) Item() Item { return c.entry.Item }

// Arguments returns the arguments as a JSON object, which is {} if none were sent.
func (c *Call) Arguments() []byte {
	if len(c.arguments) == 0 {
		return []byte("{}")
	}
	return c.arguments
}

// Decoder returns a decoder at the start of the arguments.
func (c *Call) Decoder() *wire.Decoder {
	c.decoder.Reset(c.Arguments(), c.request.server.opts.MaxDepth)
	return &c.decoder
}

// MaxTextBytes returns the length at which the server cuts a text.
func (c *Call) MaxTextBytes() int { return c.request.server.opts.MaxTextBytes }

// SetText makes the result one text: a tool's text block, a prompt's user
// message, or a resource's content.
func (c *Call) SetText(text string) { c.outcome = outcome{shape: shapeText, text: text} }

// SetBlob makes a resource's content binary, or text if its MIME type is textual.
func (c *Call) SetBlob(data []byte) { c.outcome = outcome{shape: shapeBlob, blob: data} }

// SetResult gives a tool's whole result.
func (c *Call) SetResult(result *Result) { c.outcome = outcome{shape: shapeResult, result: result} }

// SetMessages gives a prompt's messages.
func (c *Call) SetMessages(messages []Message) {
	c.outcome = outcome{shape: shapeMessages, messages: messages}
}

// Structured returns the encoder of a tool's result, a JSON object that is
// sent as structuredContent and as text.
func (c *Call) Structured() *wire.Encoder { return c.encode(shapeStructured) }

// JSONText returns the encoder of a result that is sent as text alone.
func (c *Call) JSONText() *wire.Encoder { return c.encode(shapeJSONText) }

func (c *Call) encode(shape shape) *wire.Encoder {
	opts := &c.request.server.opts
	c.outcome = outcome{shape: shape}
	c.encoder.Reset(opts.MaxDepth, opts.MaxReplyBytes)
	return &c.encoder
}

// maxPooledBytes keeps the memory of a rare large call from living on.
const maxPooledBytes = 1 << 20

func (s *Server) newCall() *Call {
	if call, ok := s.calls.Get().(*Call); ok {
		return call
	}
	return new(Call)
}

func (s *Server) recycle(c *Call) {
	if max(cap(c.reply), cap(c.encoder.Bytes()), len(c.arguments)) <= maxPooledBytes {
		c.request, c.entry, c.arguments, c.outcome = nil, nil, nil, outcome{}
		s.calls.Put(c)
	}
}

// handle runs the middleware and the handler of e.
func (r *Request) handle(call *Call, e *entry, arguments []byte) error {
	s := r.server
	if err := r.checkRate(); err != nil {
		return err
	}
	if err := r.readAnswers(); err != nil {
		return err
	}
	call.request, call.entry, call.arguments = r, e, arguments
	if !s.opts.Logger.Enabled(&r.ctx, slog.LevelDebug) {
		return call.settle(s.chain(&r.ctx, call))
	}
	start := time.Now()
	err := call.settle(s.chain(&r.ctx, call))
	// Neither arguments nor the error's text are logged: either may hold a secret.
	s.opts.Logger.DebugContext(&r.ctx, "call", "kind", e.Kind.String(), "name", e.Name, "duration", time.Since(start), "failed", err != nil)
	return err
}

// invoke is the innermost handler. Middleware sees a panic, a timeout and a
// result that could not be encoded as errors.
func invoke(ctx context.Context, call *Call) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = call.request.panicked(call, value)
		}
		err = call.settle(err)
	}()
	if tool := call.entry.Tool; tool != nil && tool.Timeout > 0 {
		return invokeWithin(ctx, call, tool.Timeout)
	}
	return call.entry.handler(ctx, call)
}

// settle returns a handler's error, or else its encoder's. It drops the result
// of a failed handler, which may be half written.
func (c *Call) settle(err error) error {
	if shape := c.outcome.shape; err == nil && (shape == shapeStructured || shape == shapeJSONText) {
		err = c.encoder.Err()
	}
	if err != nil {
		c.outcome = outcome{}
	}
	return err
}

func invokeWithin(ctx context.Context, call *Call, timeout time.Duration) error {
	const errTimedOut constantError = "the tool timed out"
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errTimedOut)
	defer cancel()
	err := call.entry.handler(ctx, call)
	if err != nil && errors.Is(context.Cause(ctx), errTimedOut) {
		return fmt.Errorf("%w after %s: %w", errTimedOut, timeout, err)
	}
	return err
}
