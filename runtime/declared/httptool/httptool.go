// Package httptool runs a config's tools that are one HTTP request.
package httptool

import (
	"context"
	"fmt"
	"net/url"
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
	request := run.Request{
		Tool: tool.Name, Method: tool.Method, Query: url.Values{}, Header: map[string]string{}, Encoding: tool.Body,
	}
	for i, p := range tool.Params {
		var err error
		switch safeurl.PlaceOf(tool, &p) {
		case spec.InQuery:
			err = args[i].AddToQuery(request.Query, safeurl.WireName(&p), p.Explode)
		case spec.InHeader:
			err = args[i].AddToHeader(request.Header, safeurl.WireName(&p))
		default:
		}
		if err != nil {
			return request, fmt.Errorf("$.%s: %w", p.Name, err)
		}
	}
	var err error
	if request.Path, err = fillPath(tool, args); err != nil {
		return request, err
	}
	if tool.Body == spec.FormBody {
		request.Body, err = formBody(tool, args)
	} else {
		request.Body = jsonBody(tool, args)
	}
	return request, err
}

func fillPath(tool *spec.Tool, args []run.Value) (string, error) {
	path, query, _ := strings.Cut(tool.Path, "?")
	path, err := safeurl.Expand(path, func(placeholder string) (string, error) {
		i := safeurl.PathParam(tool, placeholder)
		p := &tool.Params[i]
		if !args[i].IsScalar() {
			return "", fmt.Errorf("$.%s: is part of a URL's path, so it must be a string, a number or a boolean", p.Name)
		}
		segment, err := safeurl.Segment(args[i].Text, p.AllowSlash || p.EncodeSlash)
		if err != nil {
			return "", fmt.Errorf("$.%s: is part of a URL's path, so it %w", p.Name, err)
		}
		if p.EncodeSlash {
			segment = strings.ReplaceAll(segment, "/", "%2F")
		}
		return segment, nil
	})
	return path + "?" + query, err
}

// jsonBody returns nil if there is nothing to send, unless the config asks for a body by name.
func jsonBody(tool *spec.Tool, args []run.Value) []byte {
	var members run.Object
	hasPayload := false
	for i, p := range tool.Params {
		isPayload := safeurl.IsPayload(tool, &p)
		hasPayload = hasPayload || isPayload
		switch {
		case args[i].IsAbsent() || safeurl.PlaceOf(tool, &p) != spec.InBody:
		case isPayload:
			return args[i].AppendJSON(nil)
		default:
			members.Add(safeurl.WireName(&p), args[i])
		}
	}
	// {} cannot stand in for an absent payload, which may be of another type.
	if members.IsEmpty() && (tool.Body == "" || hasPayload) {
		return nil
	}
	return []byte(members.JSON())
}

func formBody(tool *spec.Tool, args []run.Value) ([]byte, error) {
	form := url.Values{}
	for i, p := range tool.Params {
		if args[i].Kind == "" || safeurl.PlaceOf(tool, &p) != spec.InBody {
			continue
		}
		if safeurl.IsPayload(tool, &p) {
			body, err := args[i].Form(p.Explode)
			if err != nil {
				return nil, fmt.Errorf("$.%s: %w", p.Name, err)
			}
			return body, nil
		}
		if err := args[i].AddToForm(form, safeurl.WireName(&p), p.Explode); err != nil {
			return nil, fmt.Errorf("$.%s: %w", p.Name, err)
		}
	}
	return []byte(form.Encode()), nil
}
