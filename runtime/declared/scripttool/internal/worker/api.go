package worker

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// api returns the script's api object.
func (s *script) api() *goja.Object {
	api := s.vm.NewObject()
	for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"} {
		// Setting a property of a new, plain object cannot fail.
		_ = api.Set(strings.ToLower(method), func(call goja.FunctionCall) goja.Value {
			promise, settle, reject := s.vm.NewPromise()
			value, err := s.request(method, call.Argument(0), call.Argument(1), call.Argument(2))
			if err != nil {
				settle = reject
				message := fmt.Sprintf("api.%s: %v", strings.ToLower(method), err)
				value, err = s.vm.New(s.vm.Get("Error"), s.vm.ToValue(message))
			}
			if err == nil {
				err = settle(value)
			}
			if err != nil {
				panic(err) // which is how a Go function throws in goja
			}
			return s.vm.ToValue(promise)
		})
	}
	return api
}

func (s *script) request(method string, path, data, extra goja.Value) (goja.Value, error) {
	if !goja.IsString(path) {
		return nil, errors.New("the path must be a string")
	}
	opts, err := s.readOptions(extra)
	if err != nil {
		return nil, err
	}
	json, err := s.toSendable(data, "the data")
	if err != nil {
		return nil, err
	}
	request, err := newRequest(method, path.String(), []byte(json), opts)
	if err != nil {
		return nil, err
	}
	response := s.fetch(Report{Request: &request, UnknownOptions: opts.unknown})
	if response.Error != "" {
		return nil, errors.New(response.Error)
	}
	body, err := s.bodyOf(response.Result)
	if err != nil || !opts.link {
		return body, err
	}
	reply := s.vm.NewObject()
	return reply, errors.Join(reply.Set("body", body), reply.Set("link", response.Result.Link))
}

func (s *script) bodyOf(result run.Result) (goja.Value, error) {
	if result.JSON != nil {
		return s.parse(nil, s.vm.ToValue(string(result.JSON)))
	}
	// JavaScript accepts JSON that is not strict, such as a repeated key. Given as
	// text instead, the reply's members would all be undefined.
	if json := wellFormed(result.Text); run.IsLooseJSON([]byte(json)) {
		return s.parse(nil, s.vm.ToValue(json))
	}
	return s.vm.ToValue(result.Text), nil
}

// escapes matches a surrogate pair, half of one, or an escaped backslash.
var escapes = regexp.MustCompile(`(?i)\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|\\ud[89a-f][\da-f]{2}|\\\\`)

// wellFormed replaces the halves of surrogate pairs in JSON, with U+FFFD. They
// appear when a script cuts a string in the middle of an emoji.
func wellFormed(json string) string {
	if !strings.Contains(json, `\u`) {
		return json
	}
	return escapes.ReplaceAllStringFunc(json, func(escape string) string {
		if len(escape) == len(`\ud800`) {
			return string(utf8.RuneError)
		}
		return escape
	})
}

// newRequest puts data's members into the path where it names them, and the
// rest into the query or the body.
func newRequest(method, target string, data []byte, opts options) (run.Request, error) {
	request := run.Request{Method: method, Query: url.Values{}, Header: opts.header, Encoding: opts.body}
	members := run.Members(data)
	path, query, _ := strings.Cut(target, "?")
	used := map[string]bool{}
	path, err := safeurl.Expand(path, func(name string) (string, error) {
		i := slices.IndexFunc(members, func(m run.Member) bool { return m.Name == name })
		if i < 0 || !members[i].Value.IsScalar() {
			return "", fmt.Errorf("has {%s}, and the data has no string, number or boolean of that name", name)
		}
		used[name] = true
		segment, err := safeurl.Segment(members[i].Value.Text, false)
		if err != nil {
			return "", fmt.Errorf("has {%s}, which %w", name, err)
		}
		return segment, nil
	})
	if err != nil {
		return request, fmt.Errorf("the path %w", err)
	}
	request.Path = path + "?" + query
	members = slices.DeleteFunc(members, func(m run.Member) bool { return used[m.Name] })

	switch kind := jsonscan.KindOf(data); {
	case kind == jsonscan.Null, len(used) > 0 && len(members) == 0:
	case method == "GET" || method == "HEAD":
		if kind != jsonscan.Object {
			return request, errors.New("the data becomes the query, so it must be an object")
		}
		for _, m := range members {
			if err := m.Value.AddToQuery(request.Query, m.Name, false); err != nil {
				return request, fmt.Errorf("%q %w", m.Name, err)
			}
		}
	case opts.body == spec.FormBody:
		if kind != jsonscan.Object {
			return request, errors.New("the data becomes a form, so it must be an object")
		}
		request.Body, err = run.Value{Kind: spec.Object, Text: objectOf(members)}.Form(true)
	case kind != jsonscan.Object:
		request.Body = data
	default:
		request.Body = []byte(objectOf(members))
	}
	return request, err
}

func objectOf(members []run.Member) string {
	var object run.Object
	for _, m := range members {
		object.Add(m.Name, m.Value)
	}
	return object.JSON()
}
