package runtime

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/shared/polltool"
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
	"github.com/mcpgen/mcpgen/runtime/internal/taskstate"
)

// reportsOnTask reports whether r's result comes from pollResult. A failure in it is not
// logged: the task's run has done that, without the arguments that the result may quote.
func reportsOnTask(r *Request) bool {
	mode := r.entry.Tool.Task
	return (mode == TaskPoll || mode == TaskPollStatus) && taskRunOf(r) == nil
}

// pollResult returns a task as the result of a TaskPoll tool, or of its status tool.
func pollResult(r *Request, id string, state *taskstate.State) *Result {
	status, message := state.Status(), state.Message
	blocks := storedBlocks(state.Result.Get("content"), r.revision)
	value := state.Result.Get("structuredContent")
	rest, hasWholeCopy := withoutTextCopy(blocks, value, r.server.opts.MaxTextBytes)
	hasSchema := rawjson.Value(r.entry.Tool.OutputSchema).Get("properties", polltool.Result, "type").Str() == "object"
	switch {
	case state.Result.Get("isError").IsTrue():
		status, value = taskstate.Failed, nil
		message, rest = joinTexts(blocks)
	case status != taskstate.Completed:
	case !hasSchema:
		if value != nil && len(rest) == len(blocks) {
			blocks = append(blocks, WholeText(value)) // The listed result is a string, so this is its only place.
		}
		var text string
		text, rest = joinTexts(blocks)
		value = rawjson.Quote(text)
	case value == nil:
		status, message = taskstate.Failed, "the tool has an output schema, but gave no structured result"
	}
	var w rawjson.Writer
	w.Object().Key(polltool.TaskID).String(id)
	w.Key(polltool.Status).String(string(status))
	if status == taskstate.Failed {
		w.Key(polltool.Error).String(message)
	} else {
		w.OptionalString(polltool.Message, message)
	}
	if status == taskstate.Completed {
		w.Key(polltool.Result).Raw(value)
	}
	result := &Result{Structured: string(w.Close()), IsError: status == taskstate.Failed}
	// The text copy is cut only if the handler's was, since a result with a budget must stay whole. The
	// exception is a text that might not fit in the reply twice, given that escaping can double the copy's size.
	var copyAsText Content = WholeText(result.Structured)
	if value.IsObject() && !hasWholeCopy || value.IsString() && 3*len(value) > r.server.opts.MaxReplyBytes {
		copyAsText = Text(result.Structured)
	}
	result.Content = append([]Content{copyAsText}, rest...)
	var meta rawjson.Writer
	meta.Object().MembersExcept(state.Result.Get("_meta"), protocol.MetaServerInfo)
	if members := string(meta.Close()); members != "{}" {
		result.Meta = members
	}
	return result
}

// storedBlocks returns the content of a stored result, in blocks that rev can carry.
func storedBlocks(content rawjson.Value, rev protocol.Revision) (blocks []Content) {
	for block := range content.Items() {
		switch kind := block.Get("type").Str(); {
		case kind == "resource_link" && !rev.Has(protocol.ResourceLinks):
			blocks = append(blocks, ResourceLink{URI: block.Get("uri").Str(), Name: block.Get("name").Str()})
		case kind == "audio" && !rev.Has(protocol.Audio):
			blocks = append(blocks, Text("[audio, which protocol version "+rev.String()+" cannot carry]"))
		default:
			blocks = append(blocks, contentOf(block))
		}
	}
	return blocks
}

// withoutTextCopy removes the block that repeats the structured result. If that block
// was cut at limit, it also removes the notice that follows, and wasWhole is false.
func withoutTextCopy(blocks []Content, structured rawjson.Value, limit int) (rest []Content, wasWhole bool) {
	if structured == nil {
		return blocks, false
	}
	if i := slices.Index(blocks, Content(WholeText(structured))); i >= 0 {
		return slices.Concat(blocks[:i], blocks[i+1:]), true
	}
	if len(blocks) >= 2 && blocks[1] == TruncationNotice(len(structured), limit) {
		return blocks[2:], false
	}
	return blocks, false
}

// joinTexts returns the stored text blocks joined by line breaks, and the other blocks.
func joinTexts(blocks []Content) (text string, others []Content) {
	var texts []string
	for _, block := range blocks {
		if plain, ok := block.(WholeText); ok {
			texts = append(texts, string(plain))
		} else if raw, ok := block.(rawBlock); ok && rawjson.Value(raw).Get("type").Str() == "text" {
			texts = append(texts, rawjson.Value(raw).Get("text").Str())
		} else {
			others = append(others, block)
		}
	}
	return strings.Join(texts, "\n"), others
}
