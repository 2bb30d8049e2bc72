package runtime

import (
	"errors"
	"fmt"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// SetResultJSON sets a tool's whole result from the JSON of a CallToolResult,
// as another SDK marshals it. Its content, structuredContent, _meta and isError
// are sent as they are: no text is cut, and no block is replaced for an older
// client. null is a result with no content. The error is for JSON that is not
// such a result, or that asks the client for input.
func (c *Call) SetResultJSON(data []byte) error {
	value, err := rawjson.Compact(string(data))
	if err != nil {
		return fmt.Errorf("the result is not valid JSON: %w", err)
	}
	content := value.Get("content")
	switch {
	case value.IsSet() && !value.IsObject(), content.IsSet() && !content.IsArray():
		return errors.New("the result is not a CallToolResult: an object with a list of content")
	case value.Get("inputRequests").IsSet(), value.Get("requestState").IsSet():
		return errors.New("the result asks the client for input, which this server does only through Elicit, Sample and Roots")
	}
	result := &Result{Structured: string(value.Get("structuredContent")), IsError: value.Get("isError").IsTrue()}
	if meta := value.Get("_meta"); meta.IsSet() {
		result.Meta = string(meta)
	}
	for block := range content.Items() {
		if !block.Get("type").IsString() {
			return fmt.Errorf("block %d of the result is not an object with a type", len(result.Content))
		}
		result.Content = append(result.Content, contentOf(block))
	}
	c.set(outcome{shape: shapeResult, result: result, verbatim: true})
	return nil
}

// contentOf returns a plain text block as a WholeText, which middleware can read.
func contentOf(block rawjson.Value) Content {
	members := 0
	for range block.Members() {
		members++
	}
	if text := block.Get("text"); members == 2 && block.Get("type").Str() == "text" && text.IsString() {
		return WholeText(text.Str())
	}
	return rawBlock(block)
}

// rawBlock is a content block as compact JSON.
type rawBlock string

func (b rawBlock) writeBlock(w *rawjson.Writer, _ protocol.Revision) { w.Raw([]byte(b)) }
