// Package httptool runs a config's tools that are one HTTP request.
package httptool

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/backend"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// Open is the [declared.Kind] of HTTP tools. Only generated code uses it.
func Open(_ context.Context, config *spec.Config, opts declared.Options, set *run.Set) error {
	if err := backend.Open(config, opts, set); err != nil {
		return err
	}
	for _, tool := range config.Tools {
		if tool.Method == "" {
			continue
		}
		set.Funcs[tool.Name] = func(ctx context.Context, in run.Input) (run.Result, error) {
			request, err := newRequest(&tool, in.Args)
			if err != nil {
				return run.Result{}, runtime.InvalidArguments(err)
			}
			return set.Backend.Do(ctx, request)
		}
	}
	return nil
}

func newRequest(tool *spec.Tool, args []run.Value) (run.Request, error) {
	request := run.Request{Tool: tool.Name, Method: tool.Method, Query: url.Values{}}
	var body run.Object
	for i, p := range tool.Params {
		switch place := safeurl.PlaceOf(tool, p.Name); {
		case args[i].Kind == "" || place == safeurl.InPath:
		case place == safeurl.InQuery:
			if err := args[i].AddToQuery(request.Query, p.Name); err != nil {
				return request, fmt.Errorf("$.%s: %w", p.Name, err)
			}
		case safeurl.IsPayload(tool, &p):
			request.Body = args[i].AppendJSON(nil)
		default:
			body.Add(p.Name, args[i])
		}
	}
	if request.Body == nil && !body.IsEmpty() {
		request.Body = []byte(body.JSON())
	}
	path, query, _ := strings.Cut(tool.Path, "?")
	path, err := safeurl.Expand(path, func(name string) (string, error) {
		i := slices.IndexFunc(tool.Params, func(p spec.Param) bool { return p.Name == name })
		segment, err := safeurl.Segment(args[i].Text, tool.Params[i].AllowSlash)
		if err != nil {
			return "", fmt.Errorf("$.%s: is part of a URL's path, so it %w", name, err)
		}
		return segment, nil
	})
	request.Path = path + "?" + query
	return request, err
}
