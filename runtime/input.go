package runtime

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/wire"
)

// ErrInputRequired is returned by [Elicit], [Sample] and [Roots] in revision
// 2026-07-28 while the client has yet to answer. The handler returns it, the
// client gets the questions, and then the handler RUNS AGAIN FROM ITS START, with
// the answers. So it must ask before it does anything that cannot be repeated.
// To ask several things in one round, make all the calls before returning.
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

// Action is what a user did with a form.
type Action string

// The actions.
const (
	ActionAccept  Action = "accept"
	ActionDecline Action = "decline"
	ActionCancel  Action = "cancel"
)

// Elicit shows the user a message and a form, and fills the form in if they
// accept. name tells this question from the handler's others. The handler must
// return any error: see [ErrInputRequired].
func Elicit(ctx context.Context, name, message string, form Form) (Action, error) {
	r, err := askable(ctx, askElicitation)
	if err != nil {
		return "", err
	}
	schema, err := compactJSON(form.MCPFormSchema())
	if err != nil {
		return "", fmt.Errorf("the schema of the form %q is not valid JSON: %w", name, err)
	}
	if r.revision < revision20251125 {
		if schema, err = olderForm(schema, r.revision); err != nil {
			return "", err
		}
	}
	params := appendJSON(appendText([]byte{'{'}, "message", message), "requestedSchema", schema)
	answer, err := r.ask(ctx, name, askElicitation, append(params, '}'))
	if err != nil {
		return "", err
	}
	switch action := Action(answer.get("action").str()); action {
	case ActionDecline, ActionCancel:
		return action, nil
	case ActionAccept:
		if err := fill(form, answer.get("content"), r.server.opts.MaxDepth); err != nil {
			return "", fmt.Errorf("the answer to %q does not fit the form: %w", name, err)
		}
		return action, nil
	}
	return "", r.malformedAnswer(name, "an action of accept, decline or cancel")
}

// olderForm rewrites a form for a revision that has no lists, and no titles of choices but enumNames.
func olderForm(schema rawJSON, rev revision) (rawJSON, error) {
	dst := openObject(appendMembers([]byte{'{'}, schema, "properties"), "properties")
	for field, property := range schema.get("properties").members() {
		if property.get("type").str() == "array" {
			return nil, fmt.Errorf("the form's field %q is a list, which protocol version %s cannot ask for", field, rev)
		}
		dst = appendMembers(append(appendString(comma(dst), field), ":{"...), property, "oneOf")
		var values, titles []string
		for choice := range property.get("oneOf").items() {
			values, titles = append(values, choice.get("const").str()), append(titles, choice.get("title").str())
		}
		if values != nil {
			dst = appendList(appendList(dst, "enum", values), "enumNames", titles)
		}
		dst = append(dst, '}')
	}
	return append(dst, "}}"...), nil
}

func fill(form Form, content rawJSON, maxDepth int) error {
	if !content.isSet() {
		content = rawJSON("{}")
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

// Sample asks the client's model for a message. name tells this question from
// the handler's others. The handler must return any error: see [ErrInputRequired].
func Sample(ctx context.Context, name string, request SampleRequest) (SampleResult, error) {
	r, err := askable(ctx, askSampling)
	if err != nil {
		return SampleResult{}, err
	}
	params, err := request.params(r.revision)
	if err != nil {
		return SampleResult{}, err
	}
	answer, err := r.ask(ctx, name, askSampling, params)
	if err != nil {
		return SampleResult{}, err
	}
	result := SampleResult{Model: answer.get("model").str(), StopReason: answer.get("stopReason").str()}
	if !result.add(answer.get("content")) {
		return SampleResult{}, r.malformedAnswer(name, "content of text, image or audio")
	}
	return result, nil
}

func (s *SampleRequest) params(rev revision) ([]byte, error) {
	for _, m := range s.Messages {
		switch m.Content.(type) {
		case EmbeddedResource, *EmbeddedResource, ResourceLink, *ResourceLink:
			return nil, errors.New("a sampling message can hold only text, an image or audio")
		}
	}
	params, err := appendMessages([]byte{'{'}, s.Messages, rev)
	if err != nil {
		return nil, err
	}
	params = appendOptional(appendInt(params, "maxTokens", int64(cmp.Or(s.MaxTokens, 1024))), "systemPrompt", s.SystemPrompt)
	if s.Temperature != nil && isFinite(*s.Temperature) {
		params = appendFloat(params, "temperature", *s.Temperature)
	}
	if len(s.StopSequences) > 0 {
		params = appendList(params, "stopSequences", s.StopSequences)
	}
	if len(s.ModelHints) > 0 {
		params = append(openObject(params, "modelPreferences"), `"hints":[`...)
		for _, hint := range s.ModelHints {
			params = append(appendText(append(comma(params), '{'), "name", hint), '}')
		}
		params = append(params, "]}"...)
	}
	return append(params, '}'), nil
}

// add takes in one block, or a list of them, and reports whether all were well formed.
func (s *SampleResult) add(content rawJSON) bool {
	blocks := []rawJSON{content}
	if content.isArray() {
		blocks = slices.Collect(content.items())
	}
	var text []byte
	for _, block := range blocks {
		data, err := base64.StdEncoding.AppendDecode(nil, block.get("data").text())
		switch kind, mimeType := block.get("type").str(), block.get("mimeType").str(); {
		case kind == "text":
			part := block.get("text").text()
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

// Roots asks the client for its roots. name tells this question from the
// handler's others. The handler must return any error: see [ErrInputRequired].
func Roots(ctx context.Context, name string) ([]Root, error) {
	r, err := askable(ctx, askRoots)
	if err != nil {
		return nil, err
	}
	answer, err := r.ask(ctx, name, askRoots, []byte("{}"))
	if err != nil {
		return nil, err
	}
	list := answer.get("roots")
	if !list.isArray() {
		return nil, r.malformedAnswer(name, "a list of roots")
	}
	var roots []Root
	for root := range list.items() {
		if !root.get("uri").isString() {
			return nil, r.malformedAnswer(name, "a uri in each root")
		}
		roots = append(roots, Root{URI: root.get("uri").str(), Name: root.get("name").str()})
	}
	return roots, nil
}
