package runtime_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
)

const firstText = "result.content.0.text"

func TestListsHoldOnlyTheirRevisionsFields(t *testing.T) {
	everywhere(t, revisions, func(t *testing.T, connect connector, revision string) {
		c := connect(t, newServer(t, runtime.Options{}), revision)
		c.request("tools/list", "").want(t,
			"result.tools.0.name", "add", "result.tools.1.name", "admin",
			"result.tools.0.inputSchema.description", "portable",
			"result.tools.1.inputSchema", `{"properties":{},"type":"object"}`,
			"result.tools.0.annotations", c.since("2025-03-26", `{"openWorldHint":false,"readOnlyHint":true,"title":"Add"}`, ""),
			"result.tools.0.title", c.since("2025-06-18", "Add", ""),
			"result.tools.0.outputSchema.type", c.since("2025-06-18", "object", ""),
			"result.tools.0._meta.ui.resourceUri", c.since("2025-06-18", "ui://add", ""),
			"result.tools.0.icons.0.src", c.since(legacy, "data:,x", ""),
			"result.resultType", c.since(modern, "complete", ""),
			"result.ttlMs", c.since(modern, "60000", ""), "result.cacheScope", c.since(modern, "public", ""))
		c.request("prompts/list", "").want(t, "result.prompts.0.arguments.0.required", "true",
			"result.prompts.0.arguments.0.title", c.since("2025-06-18", "Who", ""))
		c.request("resources/list", "").want(t, "result.resources.1.name", "test://logo", "result.resources.4", "")
		c.request("resources/templates/list", "").
			want(t, "result.resourceTemplates", `[{"name":"file","uriTemplate":"repo://files/{owner}/{+path}"}]`)
		c.request("tools/list", `"cursor":"next"`).want(t, "error.code", "-32602")
		c.request("ping", "").want(t, "error.code", c.since(modern, "-32601", ""))
		c.request("server/discover", "").
			want(t, "error.code", c.since(modern, "", "-32601"), "result.supportedVersions.4", c.since(modern, "2024-11-05", ""))
		c.request("tools/nothing", "").want(t, "error.code", "-32601")
	})
}

func TestToolResultsAndErrors(t *testing.T) {
	everywhere(t, revisions, func(t *testing.T, connect connector, revision string) {
		c := connect(t, newServer(t, runtime.Options{}), revision)
		c.call("plus", `{"a":1,"b":2,"label":"\"é\n"}`).want(t, firstText, `{"sum":3,"label":"\"é\n"}`,
			"result.structuredContent.sum", c.since("2025-06-18", "3", ""))
		c.call("add", `{"a":"x"}`).want(t, "result.isError", c.since(legacy, "true", ""), "error.code", c.since(legacy, "", "-32602"))
		c.request("tools/call", `"name":"echo"`).want(t, firstText, "{}")
		c.call("echo", "null").want(t, firstText, "{}")
		c.call("echo", "[1]").want(t, "error.code", "-32602")
		c.call("absent", "{}").want(t, "error.code", "-32602", "error.message", `unknown tool "absent"`)
		c.call("nothing", "{}").want(t, firstText, "ok")
		c.call("fail", "{}").want(t, "result.isError", "true", firstText, "saving: sync failed: disk: permission denied")
		c.call("refuse", "{}").want(t, "error", `{"code":42,"data":{"why":1},"message":"no"}`)
		c.call("wait_briefly", "{}").want(t, firstText, "the tool timed out after 1ms: context deadline exceeded")
		c.call("panic", "{}").
			want(t, "result.isError", "true", firstText, "internal error: the handler panicked; the server's log has the details")
		c.call("media", "{}").want(t, "result._meta.k", "1", "result.content.0.data", "aQ==", "result.content.2.resource.blob", "AA==",
			"result.content.1.type", c.since("2025-03-26", "audio", "text"),
			"result.content.3.text", c.since("2025-06-18", "", "[Link](test://l)"))
	})
}

func TestTextIsCutButStructureIsNot(t *testing.T) {
	t.Parallel()
	c := connectPipe(t, newServer(t, runtime.Options{MaxTextBytes: 19, MaxReplyBytes: 2000}, tools(
		tool("blocks", giving(runtime.NewResult(runtime.Text(strings.Repeat("é", 10)), runtime.WholeText(strings.Repeat("x", 30))))),
		tool("huge", giving(runtime.NewResult(runtime.Image{Data: make([]byte, 2000)}))),
		tool("raw", giving(&runtime.Result{Structured: "{\"a\":\n1}"})),
		tool("broken", giving(&runtime.Result{Structured: `[]`})),
	)), modern)
	c.call("echo", `{"a":"12345678901"}`).want(t, firstText, `{"a":"12345678901"}`, "result.content.1", "")
	c.call("blocks", "{}").want(t, firstText, strings.Repeat("é", 9), "result.content.2.text", strings.Repeat("x", 30),
		"result.content.1.text", `{"truncated":true,"original_bytes":20,"limit_bytes":19}`)
	label := strings.Repeat("y", 100)
	c.call("add", `{"a":1,"label":"`+label+`"}`).
		want(t, "result.structuredContent.label", label, "result.content.1.text", "~truncated")
	c.call("raw", "{}").want(t, firstText, `{"a":1}`, "result.structuredContent.a", "1")
	c.call("broken", "{}").want(t, "result.isError", "true")
	for _, reply := range []doc{c.call("huge", "{}"), c.call("add", `{"a":1,"label":"`+strings.Repeat(label, 30)+`"}`)} {
		reply.want(t, "result.isError", "true", "result.structuredContent", "", firstText, "~the result is large")
	}
}

func TestPromptsResourcesAndCompletion(t *testing.T) {
	many := func(_ context.Context, c runtime.Completion) ([]string, error) {
		values := make([]string, 150)
		values[0] = fmt.Sprint(c.Item.Name, " ", c.Argument, " ", c.Value, " ", c.Others)
		return values, nil
	}
	everywhere(t, revisions, func(t *testing.T, connect connector, revision string) {
		c := connect(t, newServer(t, runtime.Options{Complete: many}), revision)
		c.request("prompts/get", `"name":"greet","arguments":{"who":"","tone":""}`).want(t,
			"result.messages.0.role", "user", "result.messages.0.content.text", `{"who":""}`)
		c.request("prompts/get", `"name":"greet"`).want(t, "error.code", "-32602", "error.message", `~"who"`)

		read := func(uri string) doc { return c.request("resources/read", fmt.Sprintf(`"uri":%q`, uri)) }
		read("test://guide").want(t, "result.contents.0.text", "# Guide", "result.cacheScope", c.since(modern, "public", ""))
		read("test://logo").want(t, "result.contents.0.blob", "cG5n", "result.cacheScope", c.since(modern, "private", ""))
		read("repo://files/a%22b/c/d.go").want(t, "result.contents.0.text", `{"owner":"a\"b","path":"c/d.go"}`)
		for _, uri := range []string{"test://gone", "test://absent"} {
			read(uri).want(t, "error.code", c.since(modern, "-32602", "-32002"), "error.data.uri", uri)
		}

		c.request("completion/complete", `"ref":{"type":"ref/prompt","name":"greet"},"argument":{"name":"tone","value":"FO"}`).want(t,
			"result.completion", `{"hasMore":false,"total":2,"values":["formal","Fond"]}`)
		c.request("completion/complete", `"ref":{"type":"ref/resource","uri":"repo://files/{owner}/{+path}"},`+
			`"argument":{"name":"path","value":"c"},"context":{"arguments":{"owner":"a"}}`).want(t,
			"result.completion.values.0", "repo://files/{owner}/{+path} path c map[owner:a]",
			"result.completion.total", "150", "result.completion.hasMore", "true", "result.completion.values.100", "")
		c.request("completion/complete", `"ref":{"type":"ref/prompt","name":"absent"}`).want(t, "error.code", "-32602")
	})
}

func TestProgressAndLogging(t *testing.T) {
	everywhere(t, revisions, func(t *testing.T, connect connector, revision string) {
		c := connect(t, newServer(t, runtime.Options{}), revision)
		c.call("report", "{}", `"progressToken":"p"`).want(t, "params.progressToken", "p", "params.total", "2",
			"params.message", c.since("2025-03-26", "half", ""))
		var meta []string
		if revision == modern {
			c.next().want(t, firstText, "ok")
			c.call("report", "{}", `"io.modelcontextprotocol/logLevel":"loud"`).want(t, "error.code", "-32602")
			meta = append(meta, `"io.modelcontextprotocol/logLevel":"debug"`)
		} else {
			c.next().want(t, "params.level", "error")
			c.next().want(t, firstText, "ok")
			c.request("logging/setLevel", `"level":"loud"`).want(t, "error.code", "-32602")
			c.request("logging/setLevel", `"level":"debug"`).want(t, "result", "{}")
		}
		c.call("report", "{}", meta...).want(t, "params", `{"data":"detail","level":"debug"}`)
		c.next().want(t, "params.data", "trouble")
		c.next().want(t, firstText, "ok")
	})
}

func TestListen(t *testing.T) {
	everywhere(t, []string{modern}, func(t *testing.T, connect connector, revision string) {
		server := newServer(t, runtime.Options{MaxInFlight: 1, MaxSessions: 1})
		c := connect(t, server, revision)
		const subscription = `{"io.modelcontextprotocol/subscriptionId":1}`
		wanted := `"notifications":{"toolsListChanged":true,"resourceSubscriptions":["test://logo","test://absent"]}`
		c.request("subscriptions/listen", wanted).want(t,
			"params.notifications", `{"resourceSubscriptions":["test://logo"],"toolsListChanged":true}`, "params._meta", subscription)
		c.request("subscriptions/listen", `"notifications":{}`).want(t, "error.code", "-31000")

		server.Remove(runtime.KindPrompt, "greet")
		server.ResourceUpdated("test://guide")
		server.ResourceUpdated("test://logo")
		c.next().want(t, "method", "notifications/resources/updated", "params.uri", "test://logo", "params._meta", subscription)
		if err := server.Add(tools(tool("late", echo))); err != nil {
			t.Fatal(err)
		}
		c.next().want(t, "method", "notifications/tools/list_changed")
		c.call("late", "{}").want(t, firstText, "{}")
		server.Remove(runtime.KindTool, "add")
		c.next().want(t, "method", "notifications/tools/list_changed")
		c.call("plus", "{}").want(t, "error.code", "-32602")
		c.request("tools/list", "").want(t, "result.tools.0.name", "admin")

		_ = c.hangUp()
		c.next().want(t, "id", "1", "result._meta", `~"io.modelcontextprotocol/subscriptionId":1`)
		if c.url == "" {
			c.next().want(t, "method", "notifications/cancelled", "params.requestId", "1")
		}
	})
}

func TestSubscribeInASession(t *testing.T) {
	everywhere(t, revisions[:4], func(t *testing.T, connect connector, revision string) {
		server := newServer(t, runtime.Options{})
		c := connect(t, server, revision)
		if c.url != "" {
			c.openStream()
		}
		c.request("resources/subscribe", `"uri":"test://absent"`).want(t, "error.code", "-32002")
		c.request("resources/subscribe", `"uri":"test://logo"`).want(t, "result", "{}")
		server.ResourceUpdated("test://logo")
		c.next().want(t, "params", `{"uri":"test://logo"}`)
		c.request("resources/unsubscribe", `"uri":"test://logo"`).want(t, "result", "{}")
		server.ResourceUpdated("test://logo")
		server.Remove(runtime.KindPrompt, "greet")
		c.next().want(t, "method", "notifications/prompts/list_changed")
	})
}

func TestBatches(t *testing.T) {
	everywhere(t, revisions, func(t *testing.T, connect connector, revision string) {
		c := connect(t, newServer(t, runtime.Options{MaxInFlight: 4}), revision)
		reply := c.roundTrip("[" + c.toolCall("echo", "{}") + "," + c.toolCall("nothing", "{}") + "," +
			cancellation(99) + "," + c.message("initialize", "") + "]")
		if revision != "2025-03-26" {
			reply.want(t, "error.code", "-32600")
			return
		}
		reply.want(t, "0."+firstText, "{}", "1."+firstText, "ok", "2.error.code", "-32600", "3", "")
		c.roundTrip("[]").want(t, "error.code", "-32600")
		c.roundTrip("[1,2,3,4,5]").want(t, "error.message", "~limit of 4")
	})
}

func TestMalformedMessagesAreAnsweredAndTheNextWorks(t *testing.T) {
	everywhere(t, []string{legacy, modern}, func(t *testing.T, connect connector, revision string) {
		c := connect(t, newServer(t, runtime.Options{MaxDepth: 20}), revision)
		deep := strings.Repeat("[", 100) + strings.Repeat("]", 100)
		for _, test := range []struct{ line, code, id string }{
			{`{"jsonrpc":"2.0","id":700,"method":`, "-32700", "700"},
			{`not json`, "-32700", ""},
			{`"text"`, "-32600", ""},
			{`{"jsonrpc":"2.0","id":700,"method":"ping"} x`, "-32700", "700"},
			{"{\"jsonrpc\":\"2.0\",\"id\":700,\"method\":\"\xff\"}", "-32700", "700"},
			{`{"jsonrpc":"1.0","id":"x","method":"ping"}`, "-32600", "x"},
			{`{"jsonrpc":"2.0","id":null,"method":"ping"}`, "-32600", ""},
			{`{"jsonrpc":"2.0","id":1.5,"method":"ping"}`, "-32600", ""},
			{`{"jsonrpc":"2.0","id":700}`, "-32600", "700"},
			{`{"jsonrpc":"2.0","id":700,"method":"ping","params":[1]}`, "-32602", "700"},
			{`{"jsonrpc":"2.0","id":700,"method":"tools/call","params":{"name":"echo","n\u0061me":"admin"}}`, "-32600", "700"},
			{`{"method":"tools/call","params":{"arguments":` + deep + `},"jsonrpc":"2.0","id":700}`, "-32600", "700"},
		} {
			c.roundTrip(test.line).want(t, "error.code", test.code, "id", test.id)
		}
		c.roundTrip("\uFEFF "+c.toolCall("echo", "{}")+"\r").want(t, firstText, "{}")
	})
}

func TestAStreamCannotHoldALargeRequest(t *testing.T) {
	t.Parallel()
	c := connectPipe(t, newServer(t, runtime.Options{}), modern)
	c.request("subscriptions/listen", `"notifications":{}`, `"padding":"`+strings.Repeat("x", 1<<20)+`"`).
		want(t, "error.code", "-32602")
}

func TestAHiddenResourceShadowsNoOther(t *testing.T) {
	t.Parallel()
	hidden := runtime.Router{Resources: []runtime.Resource{
		{URI: "repo://files/a/fixed", Group: "hidden", Handler: blob("hidden")},
		{URI: "repo://files/a/{name}", Group: "hidden", Handler: blob("hidden")},
	}}
	filter := func(_ *runtime.Request, item runtime.Item) bool { return item.Group != "hidden" }
	c := connectPipe(t, newServer(t, runtime.Options{Filter: filter}, hidden), modern)
	for _, name := range []string{"fixed", "other"} {
		c.request("resources/read", `"uri":"repo://files/a/`+name+`"`).
			want(t, "result.contents.0.text", `{"owner":"a","path":"`+name+`"}`)
	}
}

func TestASessionUsesOnlyWhatWasDeclared(t *testing.T) {
	t.Parallel()
	server, err := runtime.NewServer(runtime.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c := connectPipe(t, server, legacy)
	c.request("completion/complete", `"ref":{"type":"ref/prompt","name":"late"}`).want(t, "error.code", "-32601")
	for _, router := range []runtime.Router{{Prompts: []runtime.Prompt{{Name: "late", Handler: echo}}}, tools(tool("late", echo))} {
		if err := server.Add(router); err != nil {
			t.Fatal(err)
		}
	}
	c.next().want(t, "method", "notifications/tools/list_changed")
}

func TestALogLevelReachesTheCallsInFlight(t *testing.T) {
	t.Parallel()
	resume := make(chan struct{})
	late := func(ctx context.Context, call *runtime.Call) error { <-resume; return report(ctx, call) }
	c := connectPipe(t, newServer(t, runtime.Options{}, tools(tool("late", late))), legacy)
	c.write(c.toolCall("late", "{}"))
	c.request("logging/setLevel", `"level":"debug"`)
	close(resume)
	c.next().want(t, "params.data", "detail")
}

func TestACursorOfAnyKindIsUnknown(t *testing.T) {
	t.Parallel()
	c := connectPipe(t, newServer(t, runtime.Options{}), modern)
	for cursor, code := range map[string]string{`5`: "-32602", `"a"`: "-32602", `""`: "", `null`: ""} {
		c.request("tools/list", `"cursor":`+cursor).want(t, "error.code", code)
	}
}

func TestTheLargestLimitsAreNoLimits(t *testing.T) {
	everywhere(t, []string{legacy, modern}, func(t *testing.T, connect connector, revision string) {
		const most, longest = math.MaxInt, math.MaxInt64
		for _, rate := range []float64{1e30, math.Inf(1)} {
			c := connect(t, newServer(t, runtime.Options{
				MaxRequestBytes: most, MaxReplyBytes: most, MaxTextBytes: most,
				MaxDepth: most, MaxInFlight: most, MaxSessions: most, RateLimit: rate,
				GracePeriod: longest, StallTimeout: longest, SessionIdleTimeout: longest,
				SessionTTL: longest, StateTTL: longest, CacheTTL: longest,
			}), revision)
			c.call("add", `{"a":1,"label":"`+strings.Repeat("x", 200_000)+`"}`).
				want(t, "result.structuredContent.sum", "1", "result.content.1", "")
		}
	})
}

func TestAFixedURIIsFoundWhenItComesBackEscaped(t *testing.T) {
	t.Parallel()
	const listed, escaped = "test://docs/résumé%20cv", "test://docs/r%C3%A9sum%C3%A9%20cv"
	server := newServer(t, runtime.Options{},
		runtime.Router{Resources: []runtime.Resource{{URI: listed, MIMEType: "text/plain", Handler: blob("cv")}}})
	c := connectPipe(t, server, legacy)
	for _, uri := range []string{listed, escaped} {
		c.request("resources/read", `"uri":"`+uri+`"`).want(t, "result.contents.0.uri", uri, "result.contents.0.text", "cv")
	}
	c.request("resources/subscribe", `"uri":"`+escaped+`"`).want(t, "result", "{}")
	server.ResourceUpdated(listed)
	c.next().want(t, "params.uri", escaped)
	server.Remove(runtime.KindResource, listed)
	c.next().want(t, "method", "notifications/resources/list_changed")
	c.request("resources/read", `"uri":"`+escaped+`"`).want(t, "error.code", "-32002")
}
