package runtime_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
)

// The tests in this file send what real clients have been reported to send, although the protocol says otherwise.

func TestAToolsOnlyServerHasEmptyLists(t *testing.T) {
	everywhere(t, revisions, func(t *testing.T, connect connector, revision string) {
		server, err := runtime.NewServer(runtime.Options{}, tools(tool("echo", echo)))
		if err != nil {
			t.Fatal(err)
		}
		c := connect(t, server, revision)
		for method, key := range map[string]string{
			"prompts/list": "prompts", "resources/list": "resources", "resources/templates/list": "resourceTemplates",
		} {
			c.request(method, "").want(t, "result."+key, c.since(modern, "", "[]"), "error.code", c.since(modern, "-32601", ""))
		}
	})
}

func TestLooseMessages(t *testing.T) {
	everywhere(t, []string{legacy}, func(t *testing.T, connect connector, revision string) {
		c := connect(t, newServer(t, runtime.Options{}), revision)
		const firstTool = "result.tools.0.name"
		for _, test := range []struct{ members, path, want string }{
			// PHP encodes an empty map as [].
			{`"method":"tools/list","params":[]`, firstTool, "add"},
			{`"method":"tools/call","params":{"name":"echo","arguments":[ ],"_meta":[]}`, firstText, "{}"},
			{`"method":"tools/list","params":null`, firstTool, "add"},
			{`"method":"tools/call","params":{"name":"echo"}`, firstText, "{}"},
			{`"method":"tools/list","params":{"_meta":{"progressToken":0}}`, firstTool, "add"},
			{`"method":"ping","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2025-11-25"}}`, "result", "{}"},
			{`"method":"notifications/initialized"`, "result", "{}"},
			// These have no one meaning.
			{`"method":"tools/list","params":["a"]`, "error.code", "-32602"},
			{`"method":"initialize","params":{}`, "error.message", "initialize needs a protocolVersion"},
		} {
			c.roundTrip(`{"jsonrpc":"2.0","id":700,`+test.members+`}`).want(t, test.path, test.want)
		}
	})
}

func TestContentLengthFramingGetsAnErrorAtOnce(t *testing.T) {
	t.Parallel()
	c := pipeClient(t, newServer(t, runtime.Options{}), legacy)
	c.roundTrip("Content-Length: 40\r").want(t, "error.code", "-32700")
}

func TestLooseHeaders(t *testing.T) {
	t.Parallel()
	const version = "MCP-Protocol-Version"
	c := connectHTTP(t, newServer(t, runtime.Options{}), legacy)
	for _, test := range []struct {
		header, value string
		status        int
	}{
		{"Accept", "application/json", 200},
		{"Accept", "text/event-stream", 200},
		{"Accept", "*/*", 200},
		{"Accept", "", 200},
		{version, "2025-06-18", 200},
		{version, "2025-11-25, 2025-06-18", 200},
		{version, "2025-11-25, 2026-07-28", 400},
		{version, "2025-11-25, 1999-01-01", 400},
	} {
		for _, body := range []string{c.message("initialize", `"protocolVersion":"2025-11-25"`), c.toolCall("echo", "{}")} {
			if reply := c.post(test.status, body, test.header, test.value); test.status == 200 &&
				!strings.Contains(string(reply), `"result"`) {
				t.Errorf("%s: %s got %s", test.header, test.value, reply)
			}
		}
	}
	// Clients take any other status for a probe without a session to mean that the server is down.
	for _, method := range []string{http.MethodGet, http.MethodHead, http.MethodDelete} {
		c.do(http.StatusMethodNotAllowed, method, "", "Mcp-Session-Id", "")
	}
}

func TestAClientThatLosesItsSessionID(t *testing.T) {
	t.Parallel()
	required, _ := listen(t, newServer(t, runtime.Options{}))
	optional, _ := listen(t, newServer(t, runtime.Options{SessionOptional: true}))
	for _, revision := range revisions[:4] {
		c := httpClient(t, required, revision).initialize()
		c.post(http.StatusBadRequest, c.toolCall("echo", "{}"), "Mcp-Session-Id", "").want(t, "error.message", "~--session-optional")

		c = httpClient(t, optional, revision).initialize()
		// A client that does keep its id loses nothing.
		question := c.call("ask_together", "{}")
		c.respond(c.respond(question, `"result":`+sampled), `"result":`+rooted).want(t, firstText, "~Hi")
		c.post(http.StatusNotFound, c.message("ping", ""), "Mcp-Session-Id", "forged")

		c.header.Del("Mcp-Session-Id")
		c.post(http.StatusAccepted, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
		c.call("add", `{"a":1}`).want(t, firstText, `~"sum":1`, "result.structuredContent.sum", c.since("2025-06-18", "1", ""))
		c.call("ask_together", "{}").want(t, firstText, "~has not declared the sampling capability")
		c.request("logging/setLevel", `"level":"debug"`).want(t, "result", "{}")
		c.post(http.StatusBadRequest, c.message("ping", ""), "MCP-Protocol-Version", "1999-01-01")
		// Without the version header, the revision is 2025-03-26.
		c.post(http.StatusOK, c.message("tools/list", ""), "MCP-Protocol-Version", "").
			want(t, "result.tools.0.annotations.title", "Add", "result.tools.0.title", "")
	}
}
