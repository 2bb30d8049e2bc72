package runtime

import "github.com/mcpgen/mcpgen/runtime/wire"

// Call is one request to a tool, prompt or resource. It is valid until its
// handler returns.
type Call struct {
	request   *Request
	arguments []byte
	outcome   outcome
	// draft is the encoder that Structured or JSONText returned last. It
	// replaces outcome only if something is written to it.
	draft outcome

	// These keep their memory from one call to the next. There are two
	// encoders so that a draft never overwrites the outcome.
	decoder  wire.Decoder
	encoders [2]wire.Encoder
}

// outcome is the result that a handler gave. shape says which other field holds it.
type outcome struct {
	shape    shape
	text     string
	blob     []byte
	result   *Result
	messages []Message
	encoder  *wire.Encoder
	// verbatim is set if result came from SetResultJSON. Its Structured may then
	// be any JSON value, and gets no copy as text.
	verbatim bool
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

// newCall returns a call of r.entry. The caller recycles it once the reply is written.
func newCall(r *Request, arguments []byte) *Call {
	call, ok := r.server.calls.Get().(*Call)
	if !ok {
		call = new(Call)
	}
	call.request, call.arguments = r, arguments
	return call
}

func (c *Call) recycle() {
	if max(cap(c.encoders[0].Bytes()), cap(c.encoders[1].Bytes()), len(c.arguments)) <= maxPooledBytes {
		pool := &c.request.server.calls
		c.request, c.arguments = nil, nil
		c.set(outcome{})
		pool.Put(c)
	}
}

// Item returns the tool, prompt or resource that is called.
func (c *Call) Item() Item { return c.request.entry.Item }

// Arguments returns the arguments as a JSON object, which is {} if none were sent.
func (c *Call) Arguments() []byte {
	if len(c.arguments) == 0 {
		return []byte("{}")
	}
	return c.arguments
}

// Decoder returns a decoder at the start of the arguments.
func (c *Call) Decoder() *wire.Decoder {
	opts := &c.request.server.opts
	c.decoder.Reset(c.Arguments(), opts.MaxDepth)
	return c.decoder.MaxBytes(opts.MaxDecodedBytes)
}

// MaxTextBytes returns the length at which the server cuts a text.
func (c *Call) MaxTextBytes() int { return c.request.server.opts.MaxTextBytes }

// SetText makes the result one text: a tool's text block, a prompt's user
// message, or a resource's content.
func (c *Call) SetText(text string) { c.set(outcome{shape: shapeText, text: text}) }

// SetBlob sets a resource's content. It is sent as text if the resource's MIME
// type is textual, and otherwise as binary data.
func (c *Call) SetBlob(data []byte) { c.set(outcome{shape: shapeBlob, blob: data}) }

// SetResult sets a tool's whole result.
func (c *Call) SetResult(result *Result) {
	c.set(outcome{shape: shapeResult, result: result, verbatim: c.outcome.staysVerbatim(result)})
}

// SetMessages sets a prompt's messages.
func (c *Call) SetMessages(messages []Message) {
	c.set(outcome{shape: shapeMessages, messages: messages})
}

func (c *Call) set(out outcome) { c.outcome, c.draft = out, outcome{} }

// Structured returns an empty encoder for a tool's result, a JSON object that
// is sent both as structuredContent and as text. It does not read the result:
// what is written to the encoder replaces any earlier result, and if nothing is
// written, the earlier result is kept.
func (c *Call) Structured() *wire.Encoder { return c.newDraft(shapeStructured) }

// JSONText is like [Call.Structured], but the JSON is sent only as text.
func (c *Call) JSONText() *wire.Encoder { return c.newDraft(shapeJSONText) }

func (c *Call) newDraft(shape shape) *wire.Encoder {
	c.commitDraft()
	encoder := &c.encoders[0]
	if c.outcome.encoder == encoder {
		encoder = &c.encoders[1]
	}
	opts := &c.request.server.opts
	encoder.Reset(opts.MaxDepth, opts.MaxReplyBytes)
	c.draft.shape, c.draft.encoder = shape, encoder
	return encoder
}

// commitDraft makes the draft the outcome, if it has been written to.
func (c *Call) commitDraft() {
	if e := c.draft.encoder; e != nil && (len(e.Bytes()) > 0 || e.Err() != nil) {
		c.set(c.draft)
	}
}

// settle returns the handler's error, or else the encoder's. If there is one,
// it drops the result, which may be half written. Otherwise it adds what
// SetMeta and AddContent were given.
func (c *Call) settle(err error) error {
	c.commitDraft()
	meta, content := c.request.additions.Load().take()
	switch {
	case err != nil:
	case c.outcome.encoder != nil && c.outcome.encoder.Err() != nil:
		err = invalidResult(c.request, c.outcome.encoder.Err())
	case len(meta)+len(content) > 0:
		if err = c.extendResult(meta, content); err != nil {
			err = invalidResult(c.request, err)
		}
	}
	if err != nil {
		c.set(outcome{})
	}
	return err
}
