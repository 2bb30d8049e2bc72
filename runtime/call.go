package runtime

import "github.com/mcpgen/mcpgen/runtime/wire"

// Call is one request to a tool, prompt or resource. It is valid until its
// handler returns.
type Call struct {
	arguments []byte
	decoder   wire.Decoder
	encoder   wire.Encoder
	text      string
	blob      []byte
	result    *Result
	messages  []Message
}

// Result is the content of a tool's reply.
type Result struct{}

// Message is one message of a prompt.
type Message struct{}

// Form is a struct marked //mcp:form. mcpgen writes its methods.
type Form interface {
	// MCPFormSchema returns the elicitation's requestedSchema, as JSON.
	MCPFormSchema() string
	// MCPFormDecode fills the form in from the user's answer.
	MCPFormDecode(d *wire.Decoder)
}

// InvalidArguments marks err as a fault in the caller's arguments.
func InvalidArguments(err error) error { return err }

// Arguments returns the arguments as a JSON object, which is {} if none were sent.
func (c *Call) Arguments() []byte { return c.arguments }

// Decoder returns a decoder at the start of the arguments.
func (c *Call) Decoder() *wire.Decoder { c.decoder.Reset(c.arguments, 256); return &c.decoder }

// SetText makes the result one text: a tool's text block, a prompt's user
// message, or a resource's content.
func (c *Call) SetText(text string) { c.text = text }

// SetBlob makes a resource's content binary, or text if its MIME type is textual.
func (c *Call) SetBlob(data []byte) { c.blob = data }

// SetResult gives a tool's whole result.
func (c *Call) SetResult(result *Result) { c.result = result }

// SetMessages gives a prompt's messages.
func (c *Call) SetMessages(messages []Message) { c.messages = messages }

// Structured returns the encoder of a tool's result, a JSON object that is
// sent as structuredContent and as text.
func (c *Call) Structured() *wire.Encoder { return &c.encoder }

// JSONText returns the encoder of a result that is sent as text alone.
func (c *Call) JSONText() *wire.Encoder { return &c.encoder }
