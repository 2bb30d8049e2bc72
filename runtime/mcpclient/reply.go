package mcpclient

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// reply is a CallToolResult.
type reply struct {
	Content    []block         `json:"content"`
	Structured json.RawMessage `json:"structuredContent,omitempty"`
	Meta       json.RawMessage `json:"_meta,omitempty"`
	IsError    bool            `json:"isError,omitempty"`

	whole []byte
}

// block has the members of every type of content block, and those of a resource.
type block struct {
	Type        string          `json:"type,omitempty"`
	Text        *string         `json:"text,omitempty"`
	Data        []byte          `json:"data,omitempty"`
	Blob        []byte          `json:"blob,omitzero"`
	MIMEType    string          `json:"mimeType,omitempty"`
	URI         string          `json:"uri,omitempty"`
	Name        string          `json:"name,omitempty"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description,omitempty"`
	Resource    *block          `json:"resource,omitempty"`
	Annotations *annotations    `json:"annotations,omitempty"`
	Meta        json.RawMessage `json:"_meta,omitempty"`
}

type annotations struct {
	Audience     []runtime.Role `json:"audience,omitempty"`
	Priority     *float64       `json:"priority,omitempty"`
	LastModified string         `json:"lastModified,omitempty"`
}

func textBlock(text string) block { return block{Type: "text", Text: &text} }

func (b block) text() string {
	if b.Text == nil {
		return ""
	}
	return *b.Text
}

func (r *reply) text() string {
	var texts []string
	for _, b := range r.Content {
		if b.Type == "text" {
			texts = append(texts, b.text())
		}
	}
	return strings.Join(texts, "\n")
}

// firstText returns the text that the handler returned. Later blocks were added to it.
func (r *reply) firstText() string {
	if len(r.Content) == 0 {
		return ""
	}
	return r.Content[0].text()
}

// value returns the result's JSON. It is only in the text under output=text and output=json, and in old revisions.
func (r *reply) value() rawjson.Value {
	if r.Structured != nil {
		return rawjson.Value(r.Structured)
	}
	return rawjson.Value(r.firstText())
}

// cutFrom returns the length of the first text before the server cut it, or 0 if it is whole.
func (r *reply) cutFrom() int {
	if len(r.Content) < 2 {
		return 0
	}
	return originalBytes(r.Content[1].text())
}

// originalBytes returns the length that a [runtime.TruncationNotice] gives, or 0 for any other text.
func originalBytes(text string) int {
	var notice struct {
		Truncated     bool
		OriginalBytes int `json:"original_bytes"`
	}
	if json.Unmarshal([]byte(text), &notice) != nil || !notice.Truncated {
		return 0
	}
	return notice.OriginalBytes
}

func (r *reply) result() *runtime.Result {
	result := &runtime.Result{Structured: string(r.Structured), Meta: string(r.Meta), IsError: r.IsError}
	for _, b := range r.Content {
		result.Content = append(result.Content, b.annotated())
	}
	return result
}

func (b block) annotated() runtime.Content {
	if b.Annotations == nil && b.Meta == nil {
		return b.content()
	}
	annotated := runtime.Annotated{Content: b.content(), Meta: string(b.Meta)}
	if a := b.Annotations; a != nil {
		annotated.Audience, annotated.Priority = a.Audience, a.Priority
		annotated.LastModified, _ = time.Parse(time.RFC3339, a.LastModified) // it is optional
	}
	return annotated
}

func (b block) content() runtime.Content {
	switch {
	case b.Type == "text":
		return runtime.Text(b.text())
	case b.Type == "image":
		return runtime.Image{Data: b.Data, MIMEType: b.MIMEType}
	case b.Type == "audio":
		return runtime.Audio{Data: b.Data, MIMEType: b.MIMEType}
	case b.Type == "resource_link":
		return runtime.ResourceLink{URI: b.URI, Name: b.Name, Title: b.Title, Description: b.Description, MIMEType: b.MIMEType}
	case b.Type == "resource" && b.Resource != nil:
		r := b.Resource
		return runtime.EmbeddedResource{URI: r.URI, MIMEType: r.MIMEType, Text: r.text(), Blob: r.Blob}
	}
	return runtime.Text("[a block of the unknown type " + b.Type + "]")
}
