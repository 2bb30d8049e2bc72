package declared

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

// httpToolWith is httpTool with more keys for the tool.
func httpToolWith(keys, method, path string, params ...string) string {
	return tool("t", fmt.Sprintf("method = %q\npath = %q\n%s", method, path, keys), params...)
}

// placeOf returns the part of the request that holds the word "marker".
func (r request) placeOf() (places []string) {
	parts := append(strings.SplitN(r.line, " ", 3), "")
	path, query, _ := strings.Cut(parts[1], "?")
	for place, text := range map[string]string{"path": path, "query": query, "header": r.header.Get("v"), "body": parts[2]} {
		if strings.Contains(text, "marker") {
			places = append(places, place)
		}
	}
	return places
}

func TestEachPlaceAgreesWithItsCap(t *testing.T) {
	m := newMock(t, nil)
	long := strings.Repeat("x", 257)
	for _, method := range []string{"GET", "HEAD", "DELETE", "OPTIONS", "POST", "PUT", "PATCH"} {
		for _, in := range []string{"path", "query", "header", "body"} {
			path := "/a"
			if in == "path" {
				path = "/{v}"
			}
			for _, typ := range []string{`type = "string"`, `schema = '{"anyOf":[{"type":"string"},{"type":"null"}]}'`} {
				param := fmt.Sprintf(`name = "v", in = %q, %s`, in, typ)
				s := serve(t, m.backend("")+httpTool(method, path, param), declared.Options{})
				s.want(t, "t", `{"v":"marker"}`, `null`)
				if got := m.take()[0].placeOf(); len(got) != 1 || got[0] != in {
					t.Errorf("%s with %s: sent in %v", method, param, got)
				}
				refused := s.call(t, "t", `{"v":"`+long+`"}`).failed
				listed := strings.Contains(s.router.Tools[0].InputSchema, `"maxLength":256`)
				if capped := in != "body"; refused != capped || listed != capped || (len(m.take()) == 0) != capped {
					t.Errorf("%s with %s: refused is %v, and listed is %v", method, param, refused, listed)
				}
			}
		}
	}
}

func TestAPostWithAQueryAndAHeader(t *testing.T) {
	m := newMock(t, nil)
	s := serve(t, m.backend(`http.default_headers = { X-Version = "1", X-Team = "store" }`)+
		httpToolWith(`headers = { x-version = "2", X-Sign = "${KEY}" }`, "POST", "/projects/{project-id}/charges",
			`name = "project", wire_name = "project-id", encode_slash = true`,
			`name = "dry_run", type = "boolean", in = "query"`,
			`name = "tags", type = "array", in = "query", explode = true, wire_name = "tag[]"`,
			`name = "key", in = "header", wire_name = "Idempotency-Key"`,
			`name = "amount", type = "integer", wire_name = "Amount"`), withSecret())
	s.want(t, "t", `{"project":"a/b c","dry_run":true,"tags":["x,y","z"],"key":"k1","amount":5}`, `null`)
	got := m.take()[0]
	if want := `POST /v1/projects/a%2Fb%20c/charges?dry_run=true&tag%5B%5D=x%2Cy&tag%5B%5D=z {"Amount":5}`; got.line != want {
		t.Errorf(" got %s\nwant %s", got.line, want)
	}
	for name, want := range map[string]string{
		"Idempotency-Key": "k1", "X-Version": "2", "X-Team": "store", "X-Sign": secret, "Content-Type": "application/json",
	} {
		if values := got.header.Values(name); len(values) != 1 || values[0] != want {
			t.Errorf("%s is %q, want %q", name, values, want)
		}
	}
	s.fails(t, "t", `{"project":"a","key":"k\r\nHost: b"}`, "$.key: is sent in a header, so it cannot contain a line break")
	s.fails(t, "t", `{"project":"a/../b"}`, `$.project: is part of a URL's path, so it cannot contain ".."`)
	m.want(t)
}

func TestBodyFormats(t *testing.T) {
	const form, json = "application/x-www-form-urlencoded", "application/json"
	list, object := `name = "to", type = "array"`, `name = "meta", type = "object"`
	for _, c := range []struct {
		keys              string
		params            []string
		args, body, label string
	}{
		{`body = "form"`, []string{`name = "text", wire_name = "Body"`, list}, `{"text":"a&b é","to":[1,2]}`,
			"Body=a%26b+%C3%A9&to=1%2C2", form},
		{`body = "Form"`, []string{list + ", explode = true", object}, `{"to":["a",{"b":1}],"meta":{"k":1}}`,
			"meta=%7B%22k%22%3A1%7D&to=a&to=%7B%22b%22%3A1%7D", form},
		{`body = "form"`, []string{`name = "body", type = "object", explode = true`}, `{"body":{"a":[1,2],"b":null}}`,
			"a=1&a=2", form},
		{`body = "form"`, []string{list}, `{}`, "", form},
		{`body = "json"`, []string{list}, `{}`, "{}", json},
		{"", []string{list}, `{}`, "", ""},
		{"", []string{`name = "body", in = "body", schema = '{"type":["string","null"]}'`}, `{"body":null}`, "null", json},
		{"", []string{`name = "body", schema = '{"type":["string","null"]}'`}, `{"body":"a"}`, `{"body":"a"}`, json},
		{"", []string{`name = "body", type = "array", wire_name = "body"`}, `{"body":[1]}`, `{"body":[1]}`, json},
		{`headers.Content-Type = "application/merge-patch+json"`, []string{list}, `{"to":[]}`, `{"to":[]}`,
			"application/merge-patch+json"},
	} {
		m := newMock(t, nil)
		serve(t, m.backend("")+httpToolWith(c.keys, "POST", "/a", c.params...), declared.Options{}).want(t, "t", c.args, `null`)
		got := m.take()[0]
		if got.line != strings.TrimSpace("POST /v1/a "+c.body) || got.header.Get("Content-Type") != c.label {
			t.Errorf("%s %s: the backend got %v", c.keys, c.params, got)
		}
	}
}

func TestServingKeys(t *testing.T) {
	m := newMock(t, func(_ http.ResponseWriter, r *http.Request, _ int) { <-r.Context().Done() })
	s := serve(t, m.backend("")+httpToolWith("title = 'Slow'\ngroup = 'reports'\ntimeout = '50ms'", "GET", "/a")+
		tool("guarded", "method = 'GET'\npath = '/a'\nscope = ['read', 'write']"), declared.Options{})
	s.fails(t, "t", `{}`, "50ms")
	if slow := s.router.Tools[0]; slow.Title != "Slow" || slow.Group != "reports" {
		t.Errorf("got %+v", slow)
	}
	if got := strings.Join(s.router.Tools[1].Scopes, " "); got != "read write" {
		t.Errorf("the scopes are %q", got)
	}
	if _, err := runtime.NewServer(runtime.Options{Groups: []string{"reports"}}, s.router); err != nil {
		t.Errorf("the group cannot be selected: %v", err)
	}
}

func TestScriptsSetHeadersAndSendForms(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		w.Header().Set("Link", `</v1/b>; rel="next"`)
		fmt.Fprint(w, "[1]")
	})
	s := serve(t, m.backend(`auth = { type = "api_key", headers.X-Access = "${KEY}" }`)+
		tool("t", "headers.X-Tool = 'fixed'\nscript = 'return api.post(\"/{id}\", args.data, args.options)'",
			`name = "data", type = "object"`, `name = "options", type = "object"`), withSecret())
	s.want(t, "t", `{"data":{"id":7,"to":["a","b"],"text":"x y"},"options":{"body":"form","headers":{"If-Match":"v2"},"link":true}}`,
		`{"body":[1],"link":"</v1/b>; rel=\"next\""}`)
	got := m.take()[0]
	if got.line != "POST /v1/7 text=x+y&to=a&to=b" || got.header.Get("If-Match") != "v2" || got.header.Get("X-Tool") != "fixed" ||
		got.header.Get("Content-Type") != "application/x-www-form-urlencoded" {
		t.Errorf("the backend got %v", got)
	}
	for options, want := range map[string]string{
		`{"headers":{"host":"b"}}`:      `the header "host" is set by the HTTP client`,
		`{"headers":{"x-access":"b"}}`:  `the header "x-access" holds a credential`,
		`{"headers":{"X-A":"a\nb: c"}}`: "cannot contain a line break",
		`{"headers":{"X A":"a"}}`:       `the header "X A" is not a valid name`,
		`{"body":"xml"}`:                `the option "body" has a wrong value`,
	} {
		s.fails(t, "t", `{"data":{"id":7},"options":`+options+`}`, want)
	}
	m.want(t)
}
