package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

func callTool(r *Request, w *reply) (err error) {
	if r.entry, err = r.find(KindTool, r.name); err != nil {
		return err
	}
	arguments, err := objectArguments(r.arguments)
	if err != nil {
		return err
	}
	if err := checkScopes(r.caller, r.entry.Tool.Scopes); err != nil {
		return err
	}
	if tool := r.entry.Tool; len(tool.Headers) > 0 && r.revision.Has(protocol.MirroredHeaders) {
		headers := tool.headersToCheck(r.profile, r.transport.header())
		if err := r.transport.checkParamHeaders(headers, arguments); err != nil {
			return err
		}
	}
	if r.entry.Tool.Task != "" {
		return callTaskTool(r, w, arguments)
	}
	return runTool(r, w, arguments)
}

// runTool runs the handler of r.entry, and writes its result.
func runTool(r *Request, w *reply, arguments rawjson.Value) error {
	call := newCall(r, arguments)
	defer call.recycle()
	err := runHandler(call)
	if err == nil {
		err = writeToolResult(r, w, &call.outcome)
	}
	if err != nil {
		r.cause = cmp.Or(r.cause, err)
		w.begin(r)
		return writeToolError(r, w, err)
	}
	return nil
}

// objectArguments returns the arguments, or nil if there are none.
func objectArguments(arguments rawjson.Value) (rawjson.Value, error) {
	switch {
	case arguments.IsObject():
		return arguments, nil
	case arguments.IsSet():
		return nil, invalidParams("arguments must be an object")
	}
	return nil, nil
}

// writeToolError writes err as a result that the model can read, or returns it if it must be a JSON-RPC error.
func writeToolError(r *Request, w *reply, err error) error {
	if isProtocolError(err) || isArgumentsError(err) && !r.revision.Has(protocol.ArgumentErrorResults) {
		return err
	}
	if awaitsInput(r) {
		writeInputRequired(r, w)
		return nil
	}
	writeCutText(w.Key("content").Array(), describe(err), r.server.opts.MaxTextBytes)
	w.End()
	w.Key("isError").Bool(true)
	return nil
}

// textOfNoResult is what a client gets from a tool that succeeds and gives no result.
const textOfNoResult = "ok"

// writeToolResult also finishes the reply, so that a result that is too large can become a tool error.
func writeToolResult(r *Request, w *reply, out *outcome) error {
	if r.entry.Tool.OutputSchema != "" && !out.suitsOutputSchema() {
		return errors.New("the tool has an output schema, " +
			"but its handler or a middleware gave neither a structured result nor an error")
	}
	var structured rawjson.Value
	limit := out.textLimit(r)
	content := w.Key("content").Array()
	switch out.shape {
	case shapeNone:
		writeTextBlock(content, textOfNoResult)
	case shapeText:
		writeCutText(content, out.text, limit)
	case shapeJSONText:
		writeJSONText(content, out.encoder.Bytes(), limit)
	case shapeStructured:
		structured = out.encoder.Bytes()
		writeJSONText(content, structured, limit)
	case shapeResult:
		var err error
		if structured, err = writeResultContent(r, w, out); err != nil {
			return err
		}
	case shapeBlob, shapeMessages:
		return errors.New("a tool cannot answer with a blob or with messages; give a Result")
	}
	content.End()
	if len(structured) > 0 && r.revision.Has(protocol.StructuredOutput) {
		w.Key("structuredContent").Raw(structured)
	}
	if out.result != nil && out.result.IsError {
		w.Key("isError").Bool(true)
	}
	if err := w.finish(r); err != nil {
		return err
	}
	if out.result != nil && out.result.IsError && !reportsOnTask(r) {
		r.cause = errorOfResult(w.result())
	}
	return nil
}

// textLimit returns the length at which the outcome's text is cut. A result
// with a budget has been shortened already, and cutting it would break its JSON.
func (o *outcome) textLimit(r *Request) int {
	if o.encoder != nil && o.encoder.HasBudget() {
		return math.MaxInt
	}
	return r.server.opts.MaxTextBytes
}

func (o *outcome) suitsOutputSchema() bool {
	return o.shape == shapeStructured || o.result != nil && (o.result.IsError || o.result.Structured != "")
}

// writeResultContent writes a Result's blocks into the open content array, sets
// the reply's _meta, and returns the structured content.
func writeResultContent(r *Request, w *reply, out *outcome) (structured rawjson.Value, err error) {
	result := out.result
	if result == nil {
		return nil, nil
	}
	read := resultObject
	if out.verbatim {
		read = resultValue
	}
	if structured, err = read("Structured", result.Structured); err != nil {
		return nil, err
	}
	if w.meta, err = resultObject("Meta", result.Meta); err != nil {
		return nil, err
	}
	limit := r.server.opts.MaxTextBytes
	if len(result.Content) == 0 && structured != nil && !out.verbatim {
		writeJSONText(&w.Writer, structured, limit)
	}
	for i, block := range result.Content {
		if problem := blockProblem(block); problem != "" {
			return nil, fmt.Errorf("block %d of the result %s", i, problem)
		}
		cut, notice := cutBlock(block, limit)
		if cut != nil {
			cut.writeBlock(&w.Writer, r.revision)
		}
		if notice != nil {
			notice.writeBlock(&w.Writer, r.revision)
		}
	}
	return structured, nil
}

// resultValue checks and compacts a field of a Result that holds JSON.
func resultValue(field, text string) (rawjson.Value, error) {
	if text == "" {
		return nil, nil
	}
	value, err := rawjson.Compact(text)
	if err != nil {
		return nil, fmt.Errorf("the result's %s is not valid JSON: %w", field, err)
	}
	return value, nil
}

// resultObject is resultValue for a field that must hold an object.
func resultObject(field, text string) (rawjson.Value, error) {
	object, err := resultValue(field, text)
	if object != nil && !object.IsObject() {
		return nil, fmt.Errorf("the result's %s is not a JSON object", field)
	}
	return object, err
}
