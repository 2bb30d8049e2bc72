package runtime

import (
	"errors"
	"fmt"
)

func (r *Request) callTool(dst []byte, call *Call) ([]byte, error) {
	e, err := r.find(KindTool, r.name)
	if err != nil {
		return nil, err
	}
	arguments, err := r.objectArguments()
	if err != nil {
		return nil, err
	}
	if err := r.checkScopes(e.Tool.Scopes); err != nil {
		return nil, err
	}
	if err := r.checkParamHeaders(e.Tool.Headers, arguments); err != nil {
		return nil, err
	}
	if err = r.handle(call, e, arguments); err == nil {
		var reply []byte
		if reply, err = r.appendToolResult(dst, call); err == nil {
			return reply, nil
		}
	}
	return r.appendToolError(dst, err)
}

// objectArguments returns the arguments, or nil if there are none.
func (r *Request) objectArguments() (rawJSON, error) {
	switch {
	case r.arguments.isObject():
		return r.arguments, nil
	case r.arguments.isSet():
		return nil, invalidParams("arguments must be an object")
	}
	return nil, nil
}

func (r *Request) appendToolError(dst []byte, err error) ([]byte, error) {
	if _, ok := errors.AsType[*ProtocolError](err); ok || r.revision < revision20251125 && isArgumentsError(err) {
		return nil, err
	}
	if r.awaitsInput() {
		return r.appendInputRequired(dst), nil
	}
	dst = appendCutText(append(r.openResult(dst), `"content":[`...), describe(err), r.server.opts.MaxTextBytes)
	return r.closeResult(append(dst, `],"isError":true`...), nil), nil
}

func (r *Request) appendToolResult(dst []byte, call *Call) (_ []byte, err error) {
	if call.outcome.shape != shapeStructured && call.entry.Tool.OutputSchema != "" && !call.outcome.result.suitsOutputSchema() {
		return nil, errors.New("the tool has an output schema, but its handler or a middleware gave neither a structured result nor an error")
	}
	opts := &r.server.opts
	dst = append(r.openResult(dst), `"content":[`...)
	var meta rawJSON
	switch call.outcome.shape {
	case shapeNone:
		dst = append(appendTextBlock(dst, "ok"), ']')
	case shapeText:
		dst = append(appendCutText(dst, call.outcome.text, opts.MaxTextBytes), ']')
	case shapeJSONText:
		dst = append(appendJSONText(dst, call.encoder.Bytes(), opts.MaxTextBytes), ']')
	case shapeStructured:
		encoded := call.encoder.Bytes()
		dst = r.appendStructured(append(appendJSONText(dst, encoded, opts.MaxTextBytes), ']'), encoded)
	case shapeResult:
		if dst, meta, err = r.appendWholeResult(dst, call.outcome.result); err != nil {
			return nil, err
		}
	default:
		return nil, errors.New("a tool cannot answer with a blob or with messages; give a Result")
	}
	if dst = r.closeResult(dst, meta); len(dst) > opts.MaxReplyBytes {
		return nil, replyTooLarge(opts.MaxReplyBytes)
	}
	return dst, nil
}

func (r *Result) suitsOutputSchema() bool { return r != nil && (r.IsError || r.Structured != "") }

func (r *Request) appendStructured(dst, object []byte) []byte {
	if r.revision < revision20250618 || len(object) == 0 {
		return dst
	}
	return append(append(dst, `,"structuredContent":`...), object...)
}

// appendWholeResult appends the blocks of the open content array and what
// follows it, and returns the result's _meta.
func (r *Request) appendWholeResult(dst []byte, result *Result) ([]byte, rawJSON, error) {
	if result == nil {
		return append(dst, ']'), nil, nil
	}
	structured, err := resultObject("Structured", result.Structured)
	if err != nil {
		return nil, nil, err
	}
	meta, err := resultObject("Meta", result.Meta)
	if err != nil {
		return nil, nil, err
	}
	limit := r.server.opts.MaxTextBytes
	if len(result.Content) == 0 && structured != nil {
		dst = appendJSONText(dst, structured, limit)
	}
	for i, block := range result.Content {
		if text, ok := block.(Text); ok {
			dst = appendCutText(comma(dst), string(text), limit)
		} else if lacksURI(block) {
			return nil, nil, fmt.Errorf("block %d of the result is a resource or a link with no URI", i)
		} else if block != nil {
			dst = block.appendBlock(comma(dst), r.revision)
		}
	}
	dst = r.appendStructured(append(dst, ']'), structured)
	if result.IsError {
		dst = append(dst, `,"isError":true`...)
	}
	return dst, meta, nil
}

func resultObject(field, text string) (rawJSON, error) {
	if text == "" {
		return nil, nil
	}
	object, err := compactJSON(text)
	if err != nil {
		return nil, fmt.Errorf("the result's %s is not valid JSON: %w", field, err)
	}
	if !object.isObject() {
		return nil, fmt.Errorf("the result's %s is not a JSON object", field)
	}
	return object, nil
}
