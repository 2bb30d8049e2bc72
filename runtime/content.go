package runtime

import (
	"fmt"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// Result is the whole of a tool's reply. Nil is a result with no content.
type Result struct {
	Content []Content
	// Structured is a JSON object, sent as structuredContent, or empty. If there
	// is no Content, it is sent as text too.
	Structured string
	// Meta is a JSON object, sent as _meta, or empty.
	Meta string
	// IsError tells the model that the tool failed.
	IsError bool
}

// NewResult returns a result with the given content.
func NewResult(content ...Content) *Result { return &Result{Content: content} }

// Role is the speaker of a message.
type Role string

// The roles.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
)

// Message is one message of a prompt or of a sampling request.
type Message struct {
	// Role defaults to [RoleUser].
	Role    Role
	Content Content
}

// Content is one block of a result or a message: [Text], [WholeText], [Image],
// [Audio], [EmbeddedResource] or [ResourceLink], or one of those in an [Annotated].
// A client whose revision lacks the block's type gets a text block in its place.
type Content interface {
	writeBlock(w *rawjson.Writer, rev protocol.Revision)
}

// Text is a block of text. In a tool's result, it is cut at the server's text limit.
type Text string

// WholeText is a block of text that is never cut, such as JSON that the handler
// has already shortened. The reply limit still holds.
type WholeText string

// TruncationNotice returns the block that follows a text that was cut.
func TruncationNotice(originalBytes, limitBytes int) Content {
	return WholeText(fmt.Sprintf(`{"truncated":true,"original_bytes":%d,"limit_bytes":%d}`, originalBytes, limitBytes))
}

// Image is a picture, such as a PNG file. An empty MIMEType is guessed from Data.
type Image struct {
	Data     []byte
	MIMEType string
}

// Audio is a sound, such as a WAV file. An empty MIMEType is guessed from Data.
type Audio struct {
	Data     []byte
	MIMEType string
}

// EmbeddedResource is a resource with its content, which is Blob if that is not nil, and otherwise Text.
// An empty MIMEType is guessed from Blob, or is text/plain.
type EmbeddedResource struct {
	URI      string
	MIMEType string
	Text     string
	Blob     []byte
}

// ResourceLink points to a resource that the client may read.
type ResourceLink struct {
	URI string
	// Name defaults to the URI.
	Name        string
	Title       string
	Description string
	MIMEType    string
}
