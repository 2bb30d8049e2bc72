package runtime

import (
	"errors"
	"slices"
)

func (r *Request) getPrompt(dst []byte, call *Call) ([]byte, error) {
	e, err := r.find(KindPrompt, r.name)
	if err != nil {
		return nil, err
	}
	arguments, err := r.promptArguments(e.Prompt.Arguments)
	if err != nil {
		return nil, err
	}
	if err := r.handle(call, e, arguments); err != nil {
		return r.inputRequiredOr(dst, err)
	}
	messages := call.outcome.messages
	switch call.outcome.shape {
	case shapeNone, shapeMessages:
	case shapeText:
		messages = []Message{{Content: Text(call.outcome.text)}}
	case shapeJSONText, shapeStructured:
		messages = []Message{{Content: Text(call.encoder.Bytes())}}
	default:
		return nil, errors.New("a prompt must answer with text or with messages")
	}
	dst = appendOptional(r.openResult(dst), "description", e.Prompt.Description)
	if dst, err = appendMessages(dst, messages, r.revision); err != nil {
		return nil, err
	}
	return r.closeResult(dst, nil), nil
}

// promptArguments drops the optional arguments that are empty, which is how
// hosts send the fields of a form that the user left blank.
func (r *Request) promptArguments(declared []Argument) ([]byte, error) {
	given, err := r.objectArguments()
	if err != nil {
		return nil, err
	}
	kept := []byte{'{'}
	for key, value := range given.members() {
		optional := func(a Argument) bool { return a.Name == string(key) && !a.Required }
		if string(value) != `""` || !slices.ContainsFunc(declared, optional) {
			kept = appendMember(kept, key, value)
		}
	}
	for _, a := range declared {
		if a.Required && !given.get(a.Name).isSet() {
			return nil, invalidParams("the prompt needs the argument %q", a.Name)
		}
	}
	return append(kept, '}'), nil
}
