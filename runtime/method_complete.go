package runtime

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// Completer suggests values for an argument, best first. The client gets the first 100.
type Completer func(ctx context.Context, c Completion) ([]string, error)

// Completion is a user's unfinished argument of a prompt or a resource template.
type Completion struct {
	Item Item
	// Argument is the argument's name, and Value what has been typed of it.
	Argument, Value string
	// Others holds the arguments that are already filled in.
	Others map[string]string
}

const maxCompletions = 100

func complete(r *Request, w *reply) error {
	e, err := findReference(r, r.param("ref"))
	if err != nil {
		return err
	}
	name, value := r.param("argument", "name"), r.param("argument", "value")
	if !name.IsString() || !value.IsString() {
		return invalidParams("argument must have a name and a value, both strings")
	}
	values, err := suggest(r, Completion{Item: e.Item, Argument: name.Str(), Value: value.Str()})
	if err != nil {
		return err
	}
	w.Key("completion").Object().Key("values").Strings(values[:min(len(values), maxCompletions)])
	w.Key("total").Int(int64(len(values)))
	w.Key("hasMore").Bool(len(values) > maxCompletions)
	w.End()
	return nil
}

func findReference(r *Request, ref rawjson.Value) (*entry, error) {
	switch ref.Get("type").Str() {
	case "ref/prompt":
		return r.find(KindPrompt, ref.Get("name"))
	case "ref/resource":
		return r.find(KindResource, ref.Get("uri"))
	}
	return nil, invalidParams(`ref must have the type "ref/prompt" or "ref/resource"`)
}

// suggest returns the declared values that start with what was typed, or else asks Options.Complete.
func suggest(r *Request, c Completion) ([]string, error) {
	var declared []Argument
	if c.Item.Prompt != nil {
		declared = c.Item.Prompt.Arguments
	} else {
		declared = c.Item.Resource.Variables
	}
	for _, a := range declared {
		if a.Name == c.Argument && len(a.Values) > 0 {
			typed := strings.ToLower(c.Value)
			return slices.DeleteFunc(slices.Clone(a.Values), func(v string) bool {
				return !strings.HasPrefix(strings.ToLower(v), typed)
			}), nil
		}
	}
	if r.server.opts.Complete == nil {
		return nil, nil
	}
	if err := checkRate(r); err != nil {
		return nil, err
	}
	c.Others = map[string]string{}
	for key, value := range r.param("context", "arguments").Members() {
		c.Others[string(key)] = value.Str()
	}
	return r.server.opts.Complete(&r.ctx, c)
}
