package runtime

import (
	"slices"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// Annotated is a block with hints for the client on how to use it. Only Content is required.
type Annotated struct {
	Content Content
	// Audience says whom the block is for: the user, the model, or both.
	Audience []Role
	// Priority goes from 0, for a block that may be left out, to 1, for one that is required.
	Priority *float64
	// LastModified is when the data last changed.
	LastModified time.Time
	// Meta is a JSON object, sent as the block's _meta, or empty.
	Meta string
}

func asAnnotated(block Content) (Annotated, bool) {
	if pointer, ok := block.(*Annotated); ok && pointer != nil {
		return *pointer, true
	}
	value, ok := block.(Annotated)
	return value, ok
}

// problem is blockProblem for an annotated block.
func (a Annotated) problem() string {
	_, metaErr := resultObject("Meta", a.Meta)
	switch {
	case a.Content == nil:
		return "is Annotated, and has no Content"
	case metaErr != nil:
		return "has a Meta that is not a JSON object"
	case a.Priority != nil && (!isFinite(*a.Priority) || *a.Priority < 0 || *a.Priority > 1):
		return "has a Priority that is not between 0 and 1"
	case slices.ContainsFunc(a.Audience, func(role Role) bool { return role != RoleUser && role != RoleAssistant }):
		return "has an Audience other than user and assistant"
	}
	return blockProblem(a.Content)
}

// writeBlock writes the inner block, and replaces its annotations and its _meta if a has any.
func (a Annotated) writeBlock(w *rawjson.Writer, rev protocol.Revision) {
	var inner rawjson.Writer
	a.Content.writeBlock(&inner, rev)
	annotations := a.annotations(rev)
	var meta rawjson.Value
	if rev.Has(protocol.ItemMeta) {
		meta, _ = resultObject("Meta", a.Meta) // problem has checked it.
	}
	w.Object()
	for key, value := range rawjson.Value(inner.Bytes()).Members() {
		replaced := string(key) == "annotations" && annotations != nil || string(key) == "_meta" && meta != nil
		if !replaced {
			w.EscapedKey(string(key)).Raw(value)
		}
	}
	w.OptionalJSON("annotations", annotations)
	w.OptionalJSON("_meta", meta)
	w.End()
}

// annotations returns the block's annotations object, or nil if it would be empty.
func (a Annotated) annotations(rev protocol.Revision) rawjson.Value {
	var w rawjson.Writer
	w.Object()
	if len(a.Audience) > 0 {
		w.Key("audience").Array()
		for _, role := range a.Audience {
			w.String(string(role))
		}
		w.End()
	}
	if a.Priority != nil {
		w.Key("priority").Float(*a.Priority)
	}
	// lastModified came in the same revision as _meta on blocks.
	if !a.LastModified.IsZero() && rev.Has(protocol.ItemMeta) {
		w.Key("lastModified").String(a.LastModified.UTC().Format(time.RFC3339))
	}
	if object := w.Close(); string(object) != "{}" {
		return object
	}
	return nil
}

// cutBlock shortens a Text, annotated or not, that is longer than limit.
// It also returns the notice to send after the block, or nil.
func cutBlock(block Content, limit int) (cut, notice Content) {
	if a, ok := asAnnotated(block); ok {
		a.Content, notice = cutBlock(a.Content, limit)
		return a, notice
	}
	if text, ok := block.(Text); ok && len(text) > limit {
		return Text(truncate(string(text), limit)), TruncationNotice(len(text), limit)
	}
	return block, nil
}
