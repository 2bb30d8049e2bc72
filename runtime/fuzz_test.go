package runtime_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime"
)

// FuzzEnvelope sends any line between initialize and a ping. Whatever the line
// is, the server must write only JSON-RPC, never panic, and answer the ping.
func FuzzEnvelope(f *testing.F) {
	c := newClient(nil, modern)
	for _, seed := range []string{
		c.toolCall("add", `{"a":1}`, `"progressToken":"p"`),
		c.message("tools/call", `"name":"ask_together","requestState":"x","inputResponses":{"model":`+sampled+`,"roots":`+rooted+`}`),
		c.message("prompts/get", `"name":"greet","arguments":{"who":"\ud83d\ude00","tone":""}`),
		c.message("resources/read", `"uri":"repo://files/a/b%20c"`),
		c.message("subscriptions/listen", `"notifications":{"resourceSubscriptions":["test://logo"]}`),
		c.message("completion/complete", `"ref":{"type":"ref/prompt","name":"greet"},"argument":{"name":"tone","value":"f"}`),
		`[{"jsonrpc":"2.0","id":"a","method":"tools/list"},{"jsonrpc":"2.0","id":1e2,"method":"ping"},7]`,
		`{"jsonrpc":"2.0","id":"a","result":{}}`, cancellation(1), `{"x":[[[,"id":3}`,
	} {
		f.Add(seed)
	}
	server := newServer(f, runtime.Options{MaxRequestBytes: 2000, MaxDepth: 16})
	server.Remove(runtime.KindTool, "wait", "panic", "exit")
	f.Fuzz(func(t *testing.T, line string) {
		const last = `{"jsonrpc":"2.0","id":"the last","result":{}}`
		input := `{"jsonrpc":"2.0","id":"the first","method":"initialize","params":{"protocolVersion":"2025-03-26"}}` + "\n" +
			strings.ReplaceAll(line, "\n", " ") + "\n" + `{"jsonrpc":"2.0","id":"the last","method":"ping"}`
		var output bytes.Buffer
		if err := server.Serve(t.Context(), strings.NewReader(input), &output); err != nil {
			t.Fatal(err)
		}
		replies := 0
		for reply := range strings.Lines(output.String()) {
			var message struct{ Method string }
			if !utf8.ValidString(reply) || !json.Valid([]byte(reply)) || strings.Contains(reply, "the handler panicked") {
				t.Errorf("the server wrote %q", reply)
			} else if json.Unmarshal([]byte(reply), &message) != nil || message.Method == "" {
				replies++
			}
		}
		least := 2
		var request map[string]json.RawMessage
		if json.Unmarshal([]byte(line), &request) == nil && request["id"] != nil && request["method"] != nil {
			least = 3
		}
		if replies < least || replies > 3 || !strings.Contains(output.String(), last) {
			t.Errorf("got %d replies, want %d to 3, with the ping's:\n%s", replies, least, &output)
		}
	})
}
