package runtime

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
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
// [Audio], [EmbeddedResource] or [ResourceLink]. A client whose revision lacks
// the block's type gets a text that stands for it.
type Content interface {
	appendBlock(dst []byte, rev revision) []byte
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

// EmbeddedResource is a resource with its content, which is Blob if that is not nil, and else Text.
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

func (t Text) appendBlock(dst []byte, _ revision) []byte      { return appendTextBlock(dst, string(t)) }
func (t WholeText) appendBlock(dst []byte, _ revision) []byte { return appendTextBlock(dst, string(t)) }

func (i Image) appendBlock(dst []byte, _ revision) []byte {
	return appendMedia(dst, "image", i.Data, orGuessed(i.MIMEType, i.Data))
}

func (a Audio) appendBlock(dst []byte, rev revision) []byte {
	a.MIMEType = orGuessed(a.MIMEType, a.Data)
	if rev < revision20250326 {
		return appendTextBlock(dst, fmt.Sprintf("[%d bytes of %s audio, which protocol version %s cannot carry]", len(a.Data), a.MIMEType, rev))
	}
	return appendMedia(dst, "audio", a.Data, a.MIMEType)
}

func (e EmbeddedResource) appendBlock(dst []byte, _ revision) []byte {
	if e.Blob != nil {
		e.MIMEType = orGuessed(e.MIMEType, e.Blob)
	} else if e.MIMEType == "" {
		e.MIMEType = "text/plain"
	}
	return append(e.appendContents(append(dst, `{"type":"resource","resource":`...)), '}')
}

func (e EmbeddedResource) appendContents(dst []byte) []byte {
	dst = appendOptional(appendText(append(dst, '{'), "uri", e.URI), "mimeType", e.MIMEType)
	if e.Blob != nil {
		return append(appendBase64(dst, "blob", e.Blob), '}')
	}
	return append(appendText(dst, "text", e.Text), '}')
}

func (l ResourceLink) appendBlock(dst []byte, rev revision) []byte {
	name := cmp.Or(l.Name, l.URI)
	if rev < revision20250618 {
		text := fmt.Sprintf("[%s](%s)", cmp.Or(l.Title, name), l.URI)
		if l.Description != "" {
			text += ": " + l.Description
		}
		return appendTextBlock(dst, text)
	}
	dst = appendText(openNamed(dst, name, l.Title, l.Description, rev), "type", "resource_link")
	return append(appendOptional(appendText(dst, "uri", l.URI), "mimeType", l.MIMEType), '}')
}

func appendTextBlock[T string | []byte](dst []byte, text T) []byte {
	return append(appendString(append(dst, `{"type":"text","text":`...), text), '}')
}

// appendCutText appends one text block, or what fits of it and then the notice.
func appendCutText[T string | []byte](dst []byte, text T, limit int) []byte {
	dst = appendTextBlock(dst, clip(text, limit))
	if len(text) > limit {
		dst = TruncationNotice(len(text), limit).appendBlock(append(dst, ','), latest)
	}
	return dst
}

// appendJSONText is a quicker appendCutText for compact JSON.
func appendJSONText(dst, compact []byte, limit int) []byte {
	if len(compact) > limit {
		return appendCutText(dst, compact, limit)
	}
	return append(jsonscan.AppendJSONString(append(dst, `{"type":"text","text":`...), compact), '}')
}

func orGuessed(mimeType string, data []byte) string {
	switch {
	case mimeType != "":
		return mimeType
	case isSVG(data):
		return "image/svg+xml" // which net/http takes for text
	}
	return http.DetectContentType(data)
}

// isSVG reports whether the first element of data is svg.
func isSVG(data []byte) bool {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	for {
		// A doctype's own declarations end in "]>".
		data = bytes.TrimLeft(data, " \t\r\n]>")
		switch {
		case bytes.HasPrefix(data, []byte("<!--")):
			_, data, _ = bytes.Cut(data, []byte("-->"))
		case bytes.HasPrefix(data, []byte("<?")), bytes.HasPrefix(data, []byte("<!")):
			_, data, _ = bytes.Cut(data, []byte(">"))
		default:
			rest, ok := bytes.CutPrefix(data, []byte("<svg"))
			return ok && len(rest) > 0 && (rest[0] <= ' ' || rest[0] == '>' || rest[0] == '/')
		}
	}
}

// lacksURI reports whether a block needs a URI and has none, for which a client may refuse the whole reply.
func lacksURI(block Content) bool {
	switch block := block.(type) {
	case EmbeddedResource:
		return block.URI == ""
	case *EmbeddedResource:
		return block.URI == ""
	case ResourceLink:
		return block.URI == ""
	case *ResourceLink:
		return block.URI == ""
	}
	return false
}

func appendMedia(dst []byte, kind string, data []byte, mimeType string) []byte {
	dst = appendBase64(appendText(append(dst, '{'), "type", kind), "data", data)
	return append(appendText(dst, "mimeType", mimeType), '}')
}

func appendMessages(dst []byte, messages []Message, rev revision) ([]byte, error) {
	dst = append(appendKey(dst, "messages"), '[')
	for i, m := range messages {
		role := cmp.Or(m.Role, RoleUser)
		if role != RoleUser && role != RoleAssistant {
			return nil, fmt.Errorf("message %d has the role %q, and MCP has only user and assistant", i, role)
		}
		if m.Content == nil {
			return nil, fmt.Errorf("message %d has no content", i)
		}
		if lacksURI(m.Content) {
			return nil, fmt.Errorf("message %d is a resource or a link with no URI", i)
		}
		dst = appendText(append(comma(dst), '{'), "role", string(role))
		dst = append(m.Content.appendBlock(appendKey(dst, "content"), rev), '}')
	}
	return append(dst, ']'), nil
}
