package call_test

import (
	"bufio"
	"fmt"
	"os"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// TestMain lets a copy of the test program be a stdio server.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "serve" {
		serve()
		return
	}
	m.Run()
}

func testServer() []string {
	self, _ := os.Executable()
	return []string{self, "serve"}
}

// taskScripts holds the replies to tasks/get for each tool that starts a task. The last one repeats.
var taskScripts = map[string][]string{
	"task": {
		`"status":"working","statusMessage":"warming up"`,
		`"status":"input_required","inputRequests":{"q":` + question + `}`,
		`"status":"input_required","inputRequests":{"q":` + question + `}`,
		`"status":"completed","result":{"content":[{"type":"text","text":"done"}]}`,
	},
	"task_error":     {`"status":"completed","result":{"content":[{"type":"text","text":"no"}],"isError":true}`},
	"task_failed":    {`"status":"failed","error":{"code":-32603,"message":"out of order"}`},
	"task_cancelled": {`"status":"cancelled","statusMessage":"by an operator"`},
	"task_endless":   {`"status":"working","statusMessage":"forever"`},
}

const question = `{"method":"elicitation/create","params":{"mode":"url","message":"Sign in","url":"https://example.com/in"}}`

// serve speaks the stateless revision, with the tasks extension. It logs what it is told to stderr.
func serve() {
	tools := `{"name":"hang"},{"name":"exit"},{"name":"roots"},{"name":"codes","description":"\u001b[2J"}`
	for name := range taskScripts {
		tools += `,{"name":"` + name + `"}`
	}
	var script []string
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := jsontree.MustParse(lines.Text())
		method, params := request.Get("method").Text(), request.Get("params")
		name := params.Get("name").Text()
		extensions := params.Get("_meta").Get("io.modelcontextprotocol/clientCapabilities").Get("extensions")
		result := `"resultType":"complete"`
		switch {
		case method == "server/discover":
			result += `,"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}`
		case method == "tools/list":
			result += `,"tools":[` + tools + `]`
		case name == "hang":
			fmt.Fprintln(os.Stderr, "stuck \x1b[2J")
			continue
		case name == "exit":
			fmt.Fprintln(os.Stderr, "fatal error")
			os.Exit(3)
		case name == "roots":
			fmt.Println(`{"jsonrpc":"2.0","id":"r","method":"roots/list"}`)
			lines.Scan()
			code := jsontree.MustParse(lines.Text()).Get("error").Get("code")
			result += `,"content":[{"type":"text","text":"code ` + code.String() + `"}]`
		case name == "codes":
			result += `,"content":[{"type":"text","text":"a\u001b[2J\u009b\rb\r\n\tc\ud83d"}]`
		case method == "tools/call" && extensions.Has("io.modelcontextprotocol/tasks"):
			script, result = taskScripts[name], `"resultType":"task","taskId":"t1","status":"working","pollIntervalMs":1`
		case method == "tasks/get" && params.Get("taskId").Text() == "t1":
			result += `,"taskId":"t1",` + script[0]
			script = script[min(1, len(script)-1):]
		default:
			fmt.Fprintln(os.Stderr, method, schemadoc.Without(params, "_meta"))
		}
		if request.Has("id") {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":{%s}}`+"\n", request.Get("id"), result)
		}
	}
}
