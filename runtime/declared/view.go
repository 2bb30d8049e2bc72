package declared

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
	"github.com/mcpgen/mcpgen/runtime/wire"
)

// view applies a tool's select and budget. A declared tool has no result type,
// so they work on whatever JSON it returns.
type view struct {
	paths  []string
	budget int
	paged  bool
}

// maxPagedBytes is how much JSON a SQL tool with a budget may read, to count its rows and skip some.
const maxPagedBytes = 16 << 20

func newView(tool *spec.Tool) view {
	return view{paths: tool.Select, budget: tool.Budget, paged: tool.Budget > 0 && tool.ReadOnly}
}

// params returns the tool's own parameters, followed by any that the view adds.
func (v view) params(own []spec.Param) []spec.Param {
	if !v.paged {
		return own
	}
	return append(slices.Clip(own), spec.Param{Name: resultfit.OffsetKey, Type: spec.Type{Kind: spec.Integer, Minimum: "0"}})
}

// maxBytes returns the size at which a tool may stop reading its result.
func (v view) maxBytes(call *runtime.Call) int {
	if v.budget > 0 {
		return max(call.MaxTextBytes(), v.budget, maxPagedBytes)
	}
	return call.MaxTextBytes()
}

// apply changes result.JSON, and returns the block that holds the result. added are the arguments from params.
func (v view) apply(result *run.Result, added []run.Value) (runtime.Content, error) {
	if result.JSON == nil {
		return runtime.Text(result.Text), nil
	}
	if v.paths != nil {
		result.JSON = appendSelected(nil, result.JSON, v.paths)
	}
	if v.budget == 0 {
		return runtime.Text(result.JSON), nil
	}
	object := rawjson.Value(result.JSON)
	if object.IsArray() {
		object = rawjson.Value(structured(*result))
	}
	list, found := longestList(object)
	if !found {
		return runtime.Text(result.JSON), nil
	}
	if object.Get(resultfit.TruncatedKey) != nil {
		return nil, errors.New(`the result has a property "` + resultfit.TruncatedKey + `", which the tool's budget would add; ` +
			"leave it out with select, or remove budget")
	}
	var e wire.Encoder
	e.Reset(math.MaxInt, math.MaxInt) // the tool has already limited both
	e.Budget(v.budget)
	if v.paged {
		offset, _ := strconv.Atoi(added[0].Text) // absent is 0, and too large for an int is the largest one
		e.From(offset)
	}
	encodeShortened(&e, object, list)
	result.JSON = e.Bytes()
	return runtime.WholeText(result.JSON), e.Err()
}

// appendSelected appends value with only the properties that paths lead to. It
// applies them to each element of an array, and keeps a scalar or null as it is.
func appendSelected(out []byte, value rawjson.Value, paths []string) []byte {
	separate := func(opening int) {
		if len(out) > opening+1 {
			out = append(out, ',')
		}
	}
	switch opening := len(out); {
	case value.IsArray():
		out = append(out, '[')
		for item := range value.Items() {
			separate(opening)
			out = appendSelected(out, item, paths)
		}
		return append(out, ']')
	case value.IsObject():
		out = append(out, '{')
		for key, member := range value.Members() {
			whole, inside := slices.Contains(paths, string(key)), pathsInside(paths, string(key))
			if !whole && inside == nil {
				continue
			}
			separate(opening)
			out = append(jsonscan.AppendString(out, key), ':')
			if whole {
				out = append(out, member...)
			} else {
				out = appendSelected(out, member, inside)
			}
		}
		return append(out, '}')
	}
	return append(out, value...)
}

// pathsInside returns the rest of each path that goes on past key: "login" for "user.login" and "user".
func pathsInside(paths []string, key string) (inside []string) {
	for _, path := range paths {
		if rest, ok := strings.CutPrefix(path, key); ok && strings.HasPrefix(rest, ".") {
			inside = append(inside, rest[1:])
		}
	}
	return inside
}

// longestList returns the key of the top-level array that takes the most bytes.
func longestList(object rawjson.Value) (key string, found bool) {
	longest := 0
	for name, value := range object.Members() {
		if value.IsArray() && len(value) > longest {
			key, longest = string(name), len(value)
		}
	}
	return key, longest > 0
}

// encodeShortened writes object, in which e's budget shortens the array under the key list.
func encodeShortened(e *wire.Encoder, object rawjson.Value, list string) {
	e.Object()
	for key, value := range object.Members() {
		e.Key(string(key))
		if string(key) == list {
			wire.EncodeTrimmed(e, new(slices.Collect(value.Items())), wire.EncodeRaw)
		} else {
			wire.EncodeRaw(e, &value)
		}
	}
	e.EndObject()
}
