package runtime

import (
	"context"
	"slices"
	"strconv"
	"strings"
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

func (r *Request) complete(dst []byte) ([]byte, error) {
	e, err := r.findReference(r.param("ref"))
	if err != nil {
		return nil, err
	}
	name, value := r.param("argument", "name"), r.param("argument", "value")
	if !name.isString() || !value.isString() {
		return nil, invalidParams("argument must have a name and a value, both strings")
	}
	values, err := r.suggest(Completion{Item: e.Item, Argument: name.str(), Value: value.str()})
	if err != nil {
		return nil, err
	}
	dst = appendList(openObject(r.openResult(dst), "completion"), "values", values[:min(len(values), maxCompletions)])
	dst = appendInt(dst, "total", int64(len(values)))
	dst = strconv.AppendBool(appendKey(dst, "hasMore"), len(values) > maxCompletions)
	return r.closeResult(append(dst, '}'), nil), nil
}

func (r *Request) findReference(ref rawJSON) (*entry, error) {
	switch ref.get("type").str() {
	case "ref/prompt":
		return r.find(KindPrompt, ref.get("name"))
	case "ref/resource":
		return r.find(KindResource, ref.get("uri"))
	}
	return nil, invalidParams(`ref must have the type "ref/prompt" or "ref/resource"`)
}

func (r *Request) suggest(c Completion) ([]string, error) {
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
	if err := r.checkRate(); err != nil {
		return nil, err
	}
	c.Others = map[string]string{}
	for key, value := range r.param("context", "arguments").members() {
		c.Others[string(key)] = value.str()
	}
	return r.server.opts.Complete(&r.ctx, c)
}
