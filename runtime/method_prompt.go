package runtime

import (
	"errors"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

func getPrompt(r *Request, w *reply) (err error) {
	if r.entry, err = r.find(KindPrompt, r.name); err != nil {
		return err
	}
	arguments, err := promptArguments(r.arguments, r.entry.Prompt.Arguments)
	if err != nil {
		return err
	}
	call := newCall(r, arguments)
	defer call.recycle()
	if err := runHandler(call); err != nil {
		return inputRequiredOr(r, w, err)
	}
	messages := call.outcome.messages
	switch call.outcome.shape {
	case shapeNone, shapeMessages:
	case shapeText:
		messages = []Message{{Content: Text(call.outcome.text)}}
	case shapeJSONText, shapeStructured:
		messages = []Message{{Content: Text(call.outcome.encoder.Bytes())}}
	case shapeBlob, shapeResult:
		return errors.New("a prompt must answer with text or with messages")
	}
	w.OptionalString("description", r.entry.Prompt.Description)
	return writeMessages(&w.Writer, messages, r.revision)
}

// promptArguments checks that the required arguments are there. It drops optional
// ones that are empty, because hosts send "" for a form field that was left blank.
func promptArguments(sent rawjson.Value, declared []Argument) ([]byte, error) {
	given, err := objectArguments(sent)
	if err != nil {
		return nil, err
	}
	var kept rawjson.Writer
	kept.Object()
	for key, value := range given.Members() {
		optional := func(a Argument) bool { return a.Name == string(key) && !a.Required }
		if string(value) != `""` || !slices.ContainsFunc(declared, optional) {
			kept.EscapedKey(string(key)).Raw(value)
		}
	}
	for _, a := range declared {
		if a.Required && !given.Get(a.Name).IsSet() {
			return nil, invalidParams("the prompt needs the argument %q", a.Name)
		}
	}
	return kept.Close(), nil
}
