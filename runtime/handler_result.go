package runtime

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// Result returns a copy of a tool's result so far, including what [SetMeta] and
// [AddContent] added. Middleware calls it after next, and passes a changed copy to
// [Call.SetResult]. A structured result is both in Structured and, as text, in Content.
//
// It returns nil if there is no result, as after an error, and for a prompt or a resource.
func (c *Call) Result() *Result {
	c.commitDraft()
	out := &c.outcome
	if c.Item().Kind != KindTool || out.encoder != nil && out.encoder.Err() != nil {
		return nil
	}
	switch out.shape {
	case shapeText:
		return NewResult(Text(out.text))
	case shapeJSONText:
		return NewResult(out.jsonBlock(string(out.encoder.Bytes())))
	case shapeStructured:
		text := string(out.encoder.Bytes())
		return &Result{Content: []Content{out.jsonBlock(text)}, Structured: text}
	case shapeResult:
		return out.copyResult()
	case shapeNone, shapeBlob, shapeMessages:
	}
	return nil
}

// jsonBlock returns the block for the encoder's text. See textLimit.
func (o *outcome) jsonBlock(text string) Content {
	if o.encoder.HasBudget() {
		return WholeText(text)
	}
	return Text(text)
}

func (o *outcome) copyResult() *Result {
	if o.result == nil {
		return new(Result)
	}
	result := *o.result // A handler may return the same Result to every call.
	result.Content = slices.Clone(result.Content)
	if len(result.Content) == 0 && result.Structured != "" && !o.verbatim {
		compact, _ := rawjson.Compact(result.Structured) // Invalid JSON is reported when the reply is written.
		result.Content = []Content{Text(compact)}
	}
	return &result
}

// staysVerbatim reports whether result, which replaces o, still needs the rules
// for another SDK's result: it has the same structured content, or one that is not an object.
func (o *outcome) staysVerbatim(result *Result) bool {
	if !o.verbatim || result == nil {
		return false
	}
	return result.Structured == o.result.Structured || !rawjson.Value(result.Structured).IsObject()
}

// SetMeta sets a key in the _meta of the tool's result. json is its value, such as
// `"text"` or `{"n":1}`; if that is not valid JSON, the call fails.
//
// SetMeta and [AddContent] are safe for concurrent use. They have no effect if
// the handler returns an error, or outside a call to a tool.
func SetMeta(ctx context.Context, key, json string) {
	if a := additionsFrom(ctx); a != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.meta = slices.DeleteFunc(a.meta, func(m metaMember) bool { return m.key == key })
		a.meta = append(a.meta, metaMember{key, json})
	}
}

// AddContent adds blocks to the tool's result, after those that the handler
// returns. With it, a tool can have a typed result and also an image or a link.
func AddContent(ctx context.Context, blocks ...Content) {
	if a := additionsFrom(ctx); a != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.content = append(a.content, blocks...)
	}
}

// additions holds what SetMeta and AddContent were given, until there is a result to add it to.
// It belongs to the Request and not the Call, because a goroutine may use the context after the Call is reused.
type additions struct {
	mu      sync.Mutex
	meta    []metaMember
	content []Content
}

type metaMember struct{ key, json string }

func additionsFrom(ctx context.Context) *additions {
	r := RequestFrom(ctx)
	if r == nil || r.entry == nil || r.entry.Kind != KindTool {
		return nil
	}
	if r.additions.Load() == nil {
		r.additions.CompareAndSwap(nil, new(additions))
	}
	return r.additions.Load()
}

// take returns the additions so far, and forgets them.
func (a *additions) take() (meta []metaMember, content []Content) {
	if a == nil {
		return nil, nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	meta, content, a.meta, a.content = a.meta, a.content, nil, nil
	return meta, content
}

// extendResult adds members of _meta and blocks to the result.
func (c *Call) extendResult(meta []metaMember, content []Content) (err error) {
	if c.outcome.shape == shapeNone {
		c.SetText(textOfNoResult)
	}
	result := c.Result()
	if result == nil {
		return nil // The result does not suit a tool, which is reported when the reply is written.
	}
	result.Content = append(result.Content, content...)
	if len(meta) > 0 {
		if result.Meta, err = mergeMeta(result.Meta, meta); err != nil {
			return err
		}
	}
	c.SetResult(result)
	return nil
}

// mergeMeta returns a JSON object, which may be "", with some members set.
func mergeMeta(object string, members []metaMember) (string, error) {
	old, err := resultObject("Meta", object)
	if err != nil {
		return "", err
	}
	var w rawjson.Writer
	w.Object()
	for key, value := range old.Members() {
		if !slices.ContainsFunc(members, func(m metaMember) bool { return m.key == string(key) }) {
			w.EscapedKey(string(key)).Raw(value)
		}
	}
	for _, m := range members {
		value, err := rawjson.Compact(m.json)
		if err != nil {
			return "", fmt.Errorf("the value that SetMeta was given for %q is not valid JSON (a string needs quotes): %w", m.key, err)
		}
		w.EscapedKey(m.key).Raw(value)
	}
	return string(w.Close()), nil
}
