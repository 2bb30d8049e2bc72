package runtime

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
	"github.com/mcpgen/mcpgen/runtime/wire"
)

// ErrInputRequired is returned by [Elicit], [ElicitURL], [Sample] and [Roots] in revision
// 2026-07-28 while the client has not answered. The handler returns it, the
// client gets the questions, and then the handler RUNS AGAIN FROM ITS START, with
// the answers. So it must ask before it does anything that cannot be repeated.
// To ask several things in one round, make all the calls before returning. If a
// question is not the same as in the previous run, it is asked again.
//
// In earlier revisions, those functions wait for the answer instead.
var ErrInputRequired error = constantError("the client has yet to answer")

// Form is a struct marked //mcp:form. mcpgen writes its methods.
type Form interface {
	// MCPFormSchema returns the elicitation's requestedSchema, as JSON.
	MCPFormSchema() string
	// MCPFormDecode fills the form in from the user's answer.
	MCPFormDecode(d *wire.Decoder)
}

// Action is what a user did with a form, or with a request to open a page.
type Action string

// The actions.
const (
	ActionAccept  Action = "accept"
	ActionDecline Action = "decline"
	ActionCancel  Action = "cancel"
)

// Elicit shows the user a message and a form, and fills the form in if they
// accept. name must be unique among the handler's questions. The handler must
// return any error: see [ErrInputRequired].
func Elicit(ctx context.Context, name, message string, form Form) (Action, error) {
	r, err := requestToAsk(ctx, askElicitation)
	if err != nil {
		return "", err
	}
	schema, err := rawjson.Compact(form.MCPFormSchema())
	if err != nil {
		return "", fmt.Errorf("the schema of the form %q is not valid JSON: %w", name, err)
	}
	if !r.revision.Has(protocol.FormChoices) {
		if schema, err = olderForm(schema, r.revision); err != nil {
			return "", err
		}
	}
	var params rawjson.Writer
	params.Object().Key("message").String(message)
	params.Key("requestedSchema").Raw(schema)
	answer, err := ask(ctx, r, name, askElicitation, params.Close())
	if err != nil {
		return "", err
	}
	action, err := actionOf(r, name, answer)
	if action != ActionAccept {
		return action, err
	}
	if err := fillForm(form, answer.Get("content"), r.server.opts.MaxDepth); err != nil {
		return "", fmt.Errorf("the answer to %q does not fit the form: %w", name, err)
	}
	return action, nil
}

func actionOf(r *Request, name string, answer rawjson.Value) (Action, error) {
	switch action := Action(answer.Get("action").Str()); action {
	case ActionAccept, ActionDecline, ActionCancel:
		return action, nil
	}
	return "", malformedAnswer(r, name, "an action of accept, decline or cancel")
}

// olderForm rewrites a form for an older revision, in which a field cannot be a
// list and the titles of choices go in enumNames.
func olderForm(schema rawjson.Value, rev protocol.Revision) (rawjson.Value, error) {
	var w rawjson.Writer
	w.Object().MembersExcept(schema, "properties")
	w.Key("properties").Object()
	for field, property := range schema.Get("properties").Members() {
		if property.Get("type").Str() == "array" {
			return nil, fmt.Errorf("the form's field %q is a list, which protocol version %s cannot ask for", field, rev)
		}
		w.EscapedKey(string(field)).Object().MembersExcept(property, "oneOf")
		var values, titles []string
		for choice := range property.Get("oneOf").Items() {
			values, titles = append(values, choice.Get("const").Str()), append(titles, choice.Get("title").Str())
		}
		if values != nil {
			w.Key("enum").Strings(values)
			w.Key("enumNames").Strings(titles)
		}
		w.End()
	}
	return w.Close(), nil
}

func fillForm(form Form, content rawjson.Value, maxDepth int) error {
	if !content.IsSet() {
		content = rawjson.Value("{}")
	}
	var d wire.Decoder
	d.Reset(content, maxDepth)
	form.MCPFormDecode(&d)
	return d.Err()
}

// SampleRequest asks the client's model for a message.
type SampleRequest struct {
	// Messages hold [Text], [Image] or [Audio].
	Messages     []Message
	SystemPrompt string
	// MaxTokens defaults to 1,024.
	MaxTokens     int
	Temperature   *float64
	StopSequences []string
	// ModelHints are names, or parts of names, of the models preferred.
	ModelHints []string
}

// SampleResult is the message of the client's model.
type SampleResult struct {
	// Text is all its text, and Content all its blocks of text, image and audio.
	Text       string
	Content    []Content
	Model      string
	StopReason string
}

// Sample asks the client's model for a message. name must be unique among
// the handler's questions. The handler must return any error: see [ErrInputRequired].
//
// Revision 2026-07-28 deprecates sampling, although it still works. The protocol
// suggests calling a model provider's API instead.
func Sample(ctx context.Context, name string, request SampleRequest) (SampleResult, error) {
	r, err := requestToAsk(ctx, askSampling)
	if err != nil {
		return SampleResult{}, err
	}
	params, err := request.params(r.revision)
	if err != nil {
		return SampleResult{}, err
	}
	answer, err := ask(ctx, r, name, askSampling, params)
	if err != nil {
		return SampleResult{}, err
	}
	result := SampleResult{Model: answer.Get("model").Str(), StopReason: answer.Get("stopReason").Str()}
	if !result.add(answer.Get("content")) {
		return SampleResult{}, malformedAnswer(r, name, "content of text, image or audio")
	}
	return result, nil
}

func (s *SampleRequest) params(rev protocol.Revision) ([]byte, error) {
	for _, m := range s.Messages {
		switch m.Content.(type) {
		case EmbeddedResource, *EmbeddedResource, ResourceLink, *ResourceLink:
			return nil, errors.New("a sampling message can hold only text, an image or audio")
		}
	}
	var w rawjson.Writer
	if err := writeMessages(w.Object(), s.Messages, rev); err != nil {
		return nil, err
	}
	w.Key("maxTokens").Int(int64(cmp.Or(s.MaxTokens, 1024)))
	w.OptionalString("systemPrompt", s.SystemPrompt)
	if s.Temperature != nil && isFinite(*s.Temperature) {
		w.Key("temperature").Float(*s.Temperature)
	}
	if len(s.StopSequences) > 0 {
		w.Key("stopSequences").Strings(s.StopSequences)
	}
	if len(s.ModelHints) > 0 {
		w.Key("modelPreferences").Object().Key("hints").Array()
		for _, hint := range s.ModelHints {
			w.Object().Key("name").String(hint)
			w.End()
		}
	}
	return w.Close(), nil
}

// add appends one block or a list of blocks, and reports whether all were well formed.
func (s *SampleResult) add(content rawjson.Value) bool {
	blocks := []rawjson.Value{content}
	if content.IsArray() {
		blocks = slices.Collect(content.Items())
	}
	var text []byte
	for _, block := range blocks {
		data, err := base64.StdEncoding.AppendDecode(nil, block.Get("data").Text())
		switch kind, mimeType := block.Get("type").Str(), block.Get("mimeType").Str(); {
		case kind == "text":
			part := block.Get("text").Text()
			text, s.Content = append(text, part...), append(s.Content, Text(part))
		case kind == "image" && err == nil:
			s.Content = append(s.Content, Image{data, mimeType})
		case kind == "audio" && err == nil:
			s.Content = append(s.Content, Audio{data, mimeType})
		default:
			return false
		}
	}
	s.Text = string(text)
	return true
}

// Root is a folder or a file that the client lets the server work in.
type Root struct {
	URI, Name string
}

// Roots asks the client for its roots. name must be unique among the
// handler's questions. The handler must return any error: see [ErrInputRequired].
//
// Revision 2026-07-28 deprecates roots, although they still work. The protocol
// suggests a tool's arguments or the server's configuration instead.
func Roots(ctx context.Context, name string) ([]Root, error) {
	r, err := requestToAsk(ctx, askRoots)
	if err != nil {
		return nil, err
	}
	answer, err := ask(ctx, r, name, askRoots, []byte("{}"))
	if err != nil {
		return nil, err
	}
	list := answer.Get("roots")
	if !list.IsArray() {
		return nil, malformedAnswer(r, name, "a list of roots")
	}
	var roots []Root
	for root := range list.Items() {
		if !root.Get("uri").IsString() {
			return nil, malformedAnswer(r, name, "a uri in each root")
		}
		roots = append(roots, Root{URI: root.Get("uri").Str(), Name: root.Get("name").Str()})
	}
	return roots, nil
}
