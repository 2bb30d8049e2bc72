package worker

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// options is the third argument of api.get and the other methods.
type options struct {
	header map[string]string
	body   spec.Encoding
	// link makes the call return {body, link} rather than the body alone.
	link bool
	// unknown holds the names of other members. Scripts may pass those of another
	// HTTP library, such as timeout, so they get a warning and not an error.
	unknown []string
}

func (s *script) readOptions(given goja.Value) (options, error) {
	const usage = `{headers: {"X-Name": "value"}, body: "form", link: true}`
	opts := options{header: map[string]string{}}
	// Anything else is ignored, such as the list that paths.map(api.delete) passes.
	if object, ok := given.(*goja.Object); !ok || object.ClassName() != "Object" {
		return opts, nil
	}
	json, err := s.toSendable(given, "the third argument")
	if err != nil {
		return opts, err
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
		case m.Name == "headers" || m.Name == "body" || m.Name == "link":
			return opts, fmt.Errorf("the option %q has a wrong value; the options are %s", m.Name, usage)
		default:
			opts.unknown = append(opts.unknown, m.Name)
		}
	}
	return opts, nil
}
