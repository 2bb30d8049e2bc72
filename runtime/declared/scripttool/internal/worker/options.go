package worker

import (
	"errors"
	"fmt"

	"github.com/dop251/goja"

	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// options is the third argument of api.get and the other methods.
type options struct {
	header map[string]string
	body   spec.Encoding
	// link makes the call return {body, link} rather than the body alone.
	link bool
}

func (s *script) readOptions(given goja.Value) (options, error) {
	const usage = `{headers: {"X-Name": "value"}, body: "form", link: true}`
	opts := options{header: map[string]string{}}
	if goja.IsUndefined(given) {
		return opts, nil
	}
	json, err := s.toSendable(given, "the third argument")
	if err != nil {
		return opts, err
	}
	if jsonscan.KindOf([]byte(json)) != jsonscan.Object {
		return opts, errors.New("the third argument must be an object such as " + usage)
	}
	for _, m := range run.Members([]byte(json)) {
		switch text := m.Value.Text; {
		case m.Name == "headers" && m.Value.Kind == spec.Object:
			for _, header := range run.Members([]byte(text)) {
				if err := header.Value.AddToHeader(opts.header, header.Name); err != nil {
					return opts, fmt.Errorf("%q %w", header.Name, err)
				}
			}
		case m.Name == "body" && (text == "form" || text == "json"):
			opts.body = spec.Encoding(text)
		case m.Name == "link" && m.Value.Kind == spec.Boolean:
			opts.link = text == "true"
		default:
			return opts, fmt.Errorf("the option %q is unknown or has a wrong value; the options are %s", m.Name, usage)
		}
	}
	return opts, nil
}
