package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
	"github.com/mcpgen/mcpgen/runtime/wire"
)

// maxDepth ends the encoding of arguments that hold themselves. It is the limit of encoding/json.
const maxDepth = 10_000

// Call is one call of a tool. It is for generated code, which sets the fields,
// writes the arguments to Encoder, calls Do, and then reads the result in one way.
type Call struct {
	Conn    Conn
	Tool    string
	Options []Option
	Polled  bool // the tool has task=poll
	Wrapped bool // its result is inside {"result": …}
	Budget  bool // it has budget=

	encoder *wire.Encoder
	decoder wire.Decoder
	reply   reply
}

// Encoder returns the encoder for the arguments.
func (c *Call) Encoder() *wire.Encoder {
	c.encoder = new(wire.Encoder)
	c.encoder.Reset(maxDepth, math.MaxInt)
	return c.encoder
}

// IsZero reports whether *v is the zero value, for a type that == may be unable to compare.
func IsZero[T any](v *T) bool { return reflect.ValueOf(v).Elem().IsZero() }

// Do sends the call, and waits for its result.
func (c *Call) Do(ctx context.Context) error {
	arguments, err := c.arguments()
	if err != nil {
		return fmt.Errorf("%s: the arguments cannot be sent: %w", c.Tool, err)
	}
	c.reply, err = c.send(ctx, c.Tool, arguments)
	if err == nil && c.Polled {
		c.reply, err = c.awaitTask(ctx, c.reply)
	}
	if err != nil || !c.reply.IsError {
		return err
	}
	return &ToolError{Tool: c.Tool, Text: c.reply.text(), Result: c.reply.result()}
}

// arguments returns what was written to the encoder, with the options added.
func (c *Call) arguments() ([]byte, error) {
	own := rawjson.Value("{}")
	if c.encoder != nil {
		if err := c.encoder.Problems(); err != nil {
			return nil, err
		}
		own = c.encoder.Bytes()
	}
	if len(c.Options) == 0 {
		return own, nil
	}
	var e wire.Encoder
	e.Reset(maxDepth, math.MaxInt)
	e.Object()
	for key, value := range own.Members() {
		wire.EncodeRaw(e.Key(string(key)), &value)
	}
	for i, option := range c.Options {
		isReplaced := slices.ContainsFunc(c.Options[i+1:], func(later Option) bool { return later.key == option.key })
		if option.write != nil && !isReplaced {
			option.write(e.Key(option.key))
		}
	}
	e.EndObject()
	return e.Bytes(), e.Problems()
}

func (c *Call) send(ctx context.Context, tool string, arguments []byte) (r reply, err error) {
	r.whole, err = c.Conn.CallTool(ctx, tool, arguments)
	if err == nil {
		err = json.Unmarshal(r.whole, &r)
	}
	if err != nil {
		return r, fmt.Errorf("%s: %w", tool, err)
	}
	return r, nil
}

// Decoder returns the decoder for the result's JSON. Call Err after using it.
func (c *Call) Decoder() *wire.Decoder {
	value := c.reply.value()
	if c.Wrapped && rawjson.Check(value) == nil {
		value = value.Get("result")
	}
	c.decoder.Reset(value, maxDepth)
	return &c.decoder
}

// Err reports whether the result was decoded, and whether the server shortened it.
func (c *Call) Err() error {
	if err := c.decoder.Err(); err != nil {
		return c.unreadable(err)
	}
	if !c.Budget {
		return nil
	}
	notice := c.reply.value().Get(resultfit.TruncatedKey)
	if !notice.IsSet() {
		return nil
	}
	var counts struct {
		Returned, Total int
		NextOffset      int `json:"next_offset"`
	}
	if err := json.Unmarshal(notice, &counts); err != nil {
		return c.unreadable(err)
	}
	return &TruncatedError{c.Tool, counts.Returned, counts.Total, counts.NextOffset}
}

func (c *Call) unreadable(err error) error {
	if c.reply.Structured == nil && c.reply.cutFrom() > 0 {
		err = errors.New("it was sent only as text, which the server cut at its limit; raise Options.MaxTextBytes")
	}
	return fmt.Errorf("%s: the result cannot be read: %w", c.Tool, err)
}

// Text returns the result of a tool that returns a string.
func (c *Call) Text() (string, error) {
	text := c.reply.firstText()
	if total := c.reply.cutFrom(); total > 0 {
		return text, &TruncatedError{Tool: c.Tool, Returned: len(text), Total: total}
	}
	return text, nil
}

// Result returns the whole result.
func (c *Call) Result() *runtime.Result { return c.reply.result() }

// Unmarshal reads a result that the server wrote with encoding/json into v.
func (c *Call) Unmarshal(v any) error {
	value := c.reply.value()
	// The server sends a string inside an any as it is.
	if dynamic, ok := v.(*any); ok && !json.Valid(value) {
		*dynamic = string(value)
		return nil
	}
	return c.unmarshal(value, v)
}

// UnmarshalOutput reads the Out of the official SDK's typed handler into v. It leaves v as it is if there was none.
func (c *Call) UnmarshalOutput(v any) error {
	out := c.reply.Structured
	if out == nil && c.Polled {
		// With no output schema a task's result is text, whose last line is the Out.
		text := c.reply.firstText()
		out = json.RawMessage(text[strings.LastIndexByte(text, '\n')+1:])
	}
	if !json.Valid(out) {
		return nil
	}
	return c.unmarshal(out, v)
}

// UnmarshalWhole reads the whole result into v, which is an SDK's CallToolResult.
func (c *Call) UnmarshalWhole(v any) error { return c.unmarshal(c.reply.whole, v) }

func (c *Call) unmarshal(data []byte, v any) error {
	if err := json.Unmarshal(data, v); err != nil {
		return c.unreadable(err)
	}
	return nil
}
