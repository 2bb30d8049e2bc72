package runtime_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
)

// methodExample shows what one row of the method table does.
type methodExample struct {
	// first and last are the oldest and the newest revision that has the method.
	first, last string
	params      string
	// path and want are checked in the first message that the server sends.
	path, want string
	// check replaces the three fields above, for a method that they cannot show.
	check func(t *testing.T, c *client)
}

const oldest = "2024-11-05"

var methodExamples = map[string]methodExample{
	"tools/call":     {oldest, modern, `"name":"echo"`, firstText, "{}", nil},
	"tools/list":     {oldest, modern, "", "result.tools.0.name", "add", nil},
	"prompts/get":    {oldest, modern, `"name":"greet","arguments":{"who":"a"}`, "result.messages.0.role", "user", nil},
	"prompts/list":   {oldest, modern, "", "result.prompts.0.name", "greet", nil},
	"resources/read": {oldest, modern, `"uri":"test://guide"`, "result.contents.0.text", "# Guide", nil},
	"resources/list": {oldest, modern, "", "result.resources.0.name", "guide", nil},

	"resources/templates/list": {oldest, modern, "", "result.resourceTemplates.0.name", "file", nil},
	"completion/complete": {
		oldest, modern, `"ref":{"type":"ref/prompt","name":"greet"},"argument":{"name":"tone","value":"c"}`,
		"result.completion.values", `["curt"]`, nil,
	},
	"tasks/get":    {modern, modern, `"taskId":"A"`, "error.code", "-32021", nil},
	"tasks/update": {modern, modern, `"taskId":"A"`, "error.code", "-32021", nil},
	"tasks/cancel": {modern, modern, `"taskId":"A"`, "error.code", "-32021", nil},

	"server/discover":      {modern, modern, "", "result.supportedVersions.0", modern, nil},
	"subscriptions/listen": {modern, modern, `"notifications":{}`, "method", "notifications/subscriptions/acknowledged", nil},

	"initialize":            {oldest, legacy, `"protocolVersion":"2025-06-18"`, "result.serverInfo.version", "0.0.0", nil},
	"ping":                  {oldest, legacy, "", "result", "{}", nil},
	"logging/setLevel":      {oldest, legacy, `"level":"loud"`, "error.message", "~log level", nil},
	"resources/subscribe":   {oldest, legacy, `"uri":"test://absent"`, "error.code", "-32002", nil},
	"resources/unsubscribe": {oldest, legacy, `"uri":7`, "error.message", "~must be a string", nil},

	"notifications/initialized": {oldest, legacy, "", "result", "{}", nil},
	"notifications/cancelled": {first: oldest, last: modern, check: func(t *testing.T, c *client) {
		id := c.startWaiting()
		c.write(cancellation(id))
		c.lastID-- // Only a cancelled request gives its id up.
		c.call("echo", "{}").want(t, firstText, "{}")
	}},
}

func TestEveryMethodIsServedInItsRevisions(t *testing.T) {
	t.Parallel()
	names := runtime.MethodNames()
	if len(names) != len(methodExamples) {
		t.Errorf("the method table has %d rows, and there are %d examples", len(names), len(methodExamples))
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			example, ok := methodExamples[name]
			if !ok {
				t.Fatal("add the method to methodExamples")
			}
			for _, revision := range protocol.Supported() {
				c := connectPipe(t, newServer(t, runtime.Options{Tasks: runtime.NewMemoryTaskStore(0, 0)}), revision)
				switch {
				case revision < example.first || revision > example.last:
					c.request(name, example.params).want(t, "error.code", "-32601")
				case example.check != nil:
					example.check(t, c)
				default:
					c.request(name, example.params).want(t, example.path, example.want)
				}
			}
		})
	}
}

// featureProbe finds out, from what a server sends over HTTP, whether it uses a feature.
type featureProbe struct {
	first, last string
	uses        func(c *client) bool
}

// sends returns a probe that looks for a path in the first message that follows a request.
func sends(method, params, path string, meta ...string) func(*client) bool {
	return func(c *client) bool { return c.request(method, params, meta...).at(path) != "" }
}

// status returns the HTTP status of a POST.
func (c *client) status(body string, headers ...string) int {
	c.t.Helper()
	response, err := web.Do(c.httpRequest(http.MethodPost, body, headers...))
	if err != nil {
		c.t.Fatal(err)
	}
	response.Body.Close()
	return response.StatusCode
}

var featureProbes = map[protocol.Feature]featureProbe{
	protocol.Core:     {oldest, modern, sends("tools/list", "", "result.tools")},
	protocol.Sessions: {oldest, legacy, sends("ping", "", "result")},
	protocol.Batches: {"2025-03-26", "2025-03-26", func(c *client) bool {
		return c.status("["+c.toolCall("echo", "{}")+"]") == http.StatusOK
	}},
	protocol.NotFoundCode: {oldest, legacy, func(c *client) bool {
		return c.request("resources/read", `"uri":"test://absent"`).at("error.code") == "-32002"
	}},

	protocol.Audio:            {"2025-03-26", modern, sends("tools/call", `"name":"media"`, "result.content.1.data")},
	protocol.ToolAnnotations:  {"2025-03-26", modern, sends("tools/list", "", "result.tools.0.annotations")},
	protocol.ProgressMessages: {"2025-03-26", modern, sends("tools/call", `"name":"report"`, "params.message", `"progressToken":1`)},
	protocol.CompletionsCapability: {"2025-03-26", modern, func(c *client) bool {
		method := c.since(modern, "server/discover", "initialize")
		return c.request(method, `"protocolVersion":"`+c.revision+`"`).at("result.capabilities.completions") != ""
	}},

	protocol.Titles: {"2025-06-18", modern, sends("prompts/list", "", "result.prompts.0.title")},
	protocol.StructuredOutput: {"2025-06-18", modern,
		sends("tools/call", `"name":"add","arguments":{"a":1}`, "result.structuredContent")},
	protocol.ResourceLinks: {"2025-06-18", modern, sends("tools/call", `"name":"media"`, "result.content.3.uri")},
	protocol.ItemMeta:      {"2025-06-18", modern, sends("tools/list", "", "result.tools.0._meta")},
	protocol.Elicitation: {"2025-06-18", modern, func(c *client) bool {
		return strings.Contains(string(c.call("ask_twice", "{}")), "elicitation/create")
	}},

	protocol.Icons:                {legacy, modern, sends("tools/list", "", "result.tools.0.icons")},
	protocol.ArgumentErrorResults: {legacy, modern, sends("tools/call", `"name":"add"`, "result.isError")},
	protocol.FormChoices: {legacy, modern, func(c *client) bool {
		return strings.Contains(string(c.call("size", "{}")), "oneOf")
	}},
	protocol.URLElicitation: {legacy, modern, func(c *client) bool {
		return strings.Contains(string(c.call("open", "{}")), `"mode":"url"`)
	}},
	protocol.ElicitationIDs: {legacy, legacy, func(c *client) bool {
		return strings.Contains(string(c.call("open", "{}")), "elicitationId")
	}},

	protocol.Stateless:   {modern, modern, sends("server/discover", "", "result")},
	protocol.ResultTypes: {modern, modern, sends("tools/call", `"name":"echo"`, "result.resultType")},
	protocol.CacheHints:  {modern, modern, sends("tools/list", "", "result.ttlMs")},
	protocol.RoundTrips:  {modern, modern, sends("tools/call", `"name":"ask_together"`, "result.inputRequests")},
	protocol.MirroredHeaders: {modern, modern, func(c *client) bool {
		return c.status(c.toolCall("routed", `{"key":"west"}`)) == http.StatusBadRequest
	}},
	protocol.ErrorStatuses: {modern, modern, func(c *client) bool {
		return c.status(c.message("tools/nothing", "")) == http.StatusNotFound
	}},
}

func TestEveryFeatureIsUsedInItsRevisionsAndNoOthers(t *testing.T) {
	t.Parallel()
	routed := tool("routed", echo)
	routed.InputSchema = `{"type":"object","properties":{"key":{"type":"string","x-mcp-header":"Key"}}}`
	server := newServer(t, runtime.Options{})
	if err := server.Add(tools(routed, tool("size", askSize), tool("open", askToOpen("https://example.com/", nil)))); err != nil {
		t.Fatal(err)
	}
	url, _ := listen(t, server)
	for feature := protocol.Core; feature < protocol.FeatureCount; feature++ {
		probe, ok := featureProbes[feature]
		if !ok {
			t.Errorf("feature %d has no entry in featureProbes", feature)
			continue
		}
		for _, revision := range protocol.Supported() {
			want := probe.first <= revision && revision <= probe.last
			inTable := protocol.ParseRevision(revision).Has(feature)
			onWire := probe.uses(httpClient(t, url, revision).initialize())
			if inTable != want || onWire != want {
				t.Errorf("feature %d in %s: the table says %t and the server %t, want %t", feature, revision, inTable, onWire, want)
			}
		}
	}
}
