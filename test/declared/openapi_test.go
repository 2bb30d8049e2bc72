//go:build external && unix

package declared

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// TestImportPublishedAPIs imports three real documents, and calls each tool twice: with its
// required arguments, and with all. kin-openapi judges each request under the original document.
func TestImportPublishedAPIs(t *testing.T) {
	for _, api := range []struct {
		file           string
		tools, skipped int
		authorization  string
	}{
		{"discord/openapi.json", 234, 8, "secret"},
		{"meilisearch/open-api.json", 107, 6, "Bearer secret"},
		{"twilio/twilio_api_v2010.json", 197, 0, "Basic bWU6c2VjcmV0"},
	} {
		t.Run(filepath.Dir(api.file), func(t *testing.T) {
			t.Parallel()
			path, dir := testenv.Data(t, "openapi", api.file), t.TempDir()
			output := runIn(t, dir, 0, "import", "openapi", path, "--out", "api.toml")
			wantIn(t, output, fmt.Sprintf("Wrote %d tools", api.tools), "The tool list is about", "--only")
			routes := readRoutes(t, path)

			requests := make(chan *http.Request, 1)
			mock := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				received := r.Clone(t.Context())
				received.Body = io.NopCloser(bytes.NewReader(body))
				requests <- received
			}))
			defer mock.Close()
			cmd := mcpserve(t, filepath.Join(dir, "api.toml"), "--base-url", mock.URL)
			cmd.Env = append(os.Environ(), "API_API_KEY=secret", "API_TOKEN=secret", "API_USERNAME=me", "API_PASSWORD=secret")
			s := start(t, cmd)

			accepted := 0
			for tool, err := range s.Tools(t.Context(), nil) {
				if err != nil {
					t.Fatal(err)
				}
				route := routes[plainName(tool.Name)]
				delete(routes, plainName(tool.Name))
				schema := jsontree.MustParse(toJSON(tool.InputSchema))
				for _, all := range []bool{false, true} {
					sample := sampler{Resolver: schemadoc.NewResolver(schema), all: all}.value(schema, 0)
					sample.Delete(undecodable[route.Operation.OperationID]...)
					args := sample.String()
					if r := s.call(t, tool.Name, args); r.failed {
						t.Errorf("%s %.600s: %s", tool.Name, args, r.text)
					} else if err := validateRequest(<-requests, route, api.authorization, all); err != nil {
						t.Errorf("%s %.600s: %.600v", tool.Name, args, err)
					} else {
						accepted++
					}
				}
			}
			for _, route := range routes {
				wantIn(t, output, "skipped "+route.Operation.OperationID+" (")
			}
			if accepted != 2*api.tools || len(routes) != api.skipped {
				t.Errorf("%d requests were accepted, and %d operations have no tool", accepted, len(routes))
			}
		})
	}
}

// undecodable has, by operation, the optional arguments that kin-openapi refuses whatever their value.
var undecodable = map[string][]string{
	"CreatePayments": {"Parameter"},                        // a form field with no type
	"guild_search":   {"author_type", "has", "embed_type"}, // lists in the query, whose items are a oneOf
}

// plainName is the same for an operation's ID and its tool's name.
func plainName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func readRoutes(t *testing.T, path string) map[string]*routers.Route {
	document, err := openapi3.NewLoader().LoadFromFile(path)
	if err != nil {
		t.Fatal(err)
	}
	routes := map[string]*routers.Route{}
	for template, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			key := plainName(operation.OperationID)
			if routes[key] != nil {
				t.Fatalf("two operations are named %s", operation.OperationID)
			}
			routes[key] = &routers.Route{Spec: document, Path: template, PathItem: item, Method: method, Operation: operation}
		}
	}
	return routes
}

var quotedPlaceholder = regexp.MustCompile(`\\\{(\w+)\\\}`)

func validateRequest(r *http.Request, route *routers.Route, authorization string, all bool) error {
	path := regexp.MustCompile("^" + quotedPlaceholder.ReplaceAllString(regexp.QuoteMeta(route.Path), "(?P<$1>[^/]+)") + "$")
	match := path.FindStringSubmatch(r.URL.Path)
	if match == nil || r.Method != route.Method {
		return fmt.Errorf("got %s %s, want %s %s", r.Method, r.URL.Path, route.Method, route.Path)
	}
	values := map[string]string{}
	for i, name := range path.SubexpNames() {
		values[name] = match[i]
	}
	// The validator would not notice an optional parameter that is lost, or sent under another name.
	for _, p := range route.Operation.Parameters {
		isSent := all && !slices.Contains(undecodable[route.Operation.OperationID], p.Value.Name)
		if isSent && p.Value.In == "query" && !r.URL.Query().Has(p.Value.Name) {
			return fmt.Errorf("%s lacks %s", r.URL, p.Value.Name)
		}
	}
	return openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{
		Request: r, Route: route, PathParams: values,
		Options: &openapi3filter.Options{
			SkipSettingDefaults: true,
			AuthenticationFunc: func(context.Context, *openapi3filter.AuthenticationInput) error {
				if r.Header.Get("Authorization") != authorization {
					return errors.New("the credential is wrong")
				}
				return nil
			},
		},
	})
}

// sampler makes a value that matches a schema.
type sampler struct {
	*schemadoc.Resolver
	// all adds optional properties, down to maxSampleDepth.
	all bool
	// seed differs for the items of an array, which may have to be unique.
	seed int
}

const maxSampleDepth = 3

var sampleStrings = map[string]string{
	"date-time": "2030-01-02T03:04:05Z", "date": "2030-01-02", "uri": "https://shop.example/a?b=c",
	"uuid": "123e4567-e89b-12d3-a456-426614174000",
}

func (s sampler) value(schema *jsontree.Value, depth int) *jsontree.Value {
	schema = s.flatten(schema)
	if values := schemadoc.AllowedValues(schema); len(values) > 0 {
		return values[0]
	}
	atLeast := func(keyword string, least int) int {
		n, _ := schema.Get(keyword).Int()
		return max(n, least)
	}
	switch {
	case schemadoc.HasType(schema, "object"):
		object, required := jsontree.NewObject(), schemadoc.SetOf(schema.Get("required").Strings())
		for _, m := range schema.Get("properties").Members() {
			if required[m.Key] || s.all && depth < maxSampleDepth {
				object.Set(m.Key, s.value(m.Value, depth+1))
			}
		}
		if atLeast("minProperties", 0) > len(object.Members()) {
			object.Set("0", s.value(schema.Get("additionalProperties"), depth+1))
		}
		return object
	case schemadoc.HasType(schema, "array"):
		array := jsontree.NewArray()
		for i := range atLeast("minItems", 1) {
			s.seed = i
			array.Append(s.value(schema.Get("items"), depth+1))
		}
		return array
	case schemadoc.HasType(schema, "boolean"):
		return jsontree.NewBool(true)
	case schemadoc.HasType(schema, "integer"), schemadoc.HasType(schema, "number"):
		return jsontree.NewInt(atLeast("minimum", 0))
	case sampleStrings[schema.Get("format").Text()] != "":
		return jsontree.NewString(sampleStrings[schema.Get("format").Text()])
	}
	text := strings.Repeat(fmt.Sprint(s.seed+1), atLeast("minLength", 1))
	if pattern := schema.Get("pattern").Text(); !regexp.MustCompile(pattern).MatchString(text) {
		text = rapid.StringMatching(pattern).Example(s.seed)
	}
	return jsontree.NewString(text)
}

// flatten follows a schema's reference, and merges its allOf and the first branch of its anyOf into it.
func (s sampler) flatten(schema *jsontree.Value) *jsontree.Value {
	flat := schemadoc.Without(schema, "$ref", "allOf", "anyOf", "$defs")
	parts := append([]*jsontree.Value{s.Target(schema)}, schema.Get("allOf").Items()...)
	for _, branch := range schema.Get("anyOf").Items() {
		if branch.Get("type").Text() != "null" {
			parts = append(parts, branch)
			break
		}
	}
	for _, part := range parts {
		if part != nil {
			flat, _ = schemadoc.Merge(flat, s.flatten(part), func(a, _ *jsontree.Value) *jsontree.Value { return a })
		}
	}
	return flat
}
