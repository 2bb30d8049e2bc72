// Package clients drives the example servers with the official MCP clients,
// and checks each reply against the schema of its protocol revision.
package clients

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// Revisions are the revisions of the protocol, oldest first.
var Revisions = []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"}

const (
	firstWithStructuredContent = "2025-06-18"
	firstWithArgumentsAsResult = "2025-11-25"
	invalidParams              = -32602
)

// Script is what a client does in one session with a new server.
type Script []step

type step struct {
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	ending ending
	want   string // must appear in the text of the result or the error
}

// ending is how a step is expected to end.
type ending int

const (
	succeeds   ending = iota
	structured        // succeeds, with structuredContent where the revision has it
	toolError
	badArguments
	refused // fails with the JSON-RPC error invalidParams
)

func request(method, params string, ending ending, want string) step {
	return step{Method: method, Params: json.RawMessage(params), ending: ending, want: want}
}

func call(tool, arguments string, ending ending, want string) step {
	return request("tools/call", `{"name":"`+tool+`","arguments":`+arguments+`}`, ending, want)
}

// Studio is the script for examples/studio.
func Studio() Script {
	return Script{
		request("tools/list", `{}`, succeeds, "Brings the project's files and the editor's scripts into step.\n\n"),
		call("atlas_sync", `{}`, structured, `"copied":[{"id":"s2","direction":"push"}]`),
		call("atlas_sync", `{"mode":"manual","overrides":[{"id":"s3","direction":"pull"}]}`, structured, `"unresolved":[]`),
		call("atlas_sync", `{"overrides":[{"id":"s3","direction":"up"}]}`, badArguments, "overrides[0].direction"),
		call("get_script", `{"fsPath":"src/main.script","fromDraft":true}`, structured, `"source":"print almost ready"`),
		call("get_script", `{}`, badArguments, "give either id or fsPath"),
		call("get_script", `{"id":"s1","from_draft":true}`, badArguments, "fromDraft"),
		call("get_console_output", `{}`, structured, `{"result":[]}`),
		call("run_code", `{"command":"print héllo \"世界\""}`, succeeds, `héllo "世界"`),
		call("insert_model", `{"query":"BRIDGE"}`, structured, `{"id":"m1","name":"Stone bridge"}`),
		call("insert_model", `{"query":"castle"}`, toolError, `no model matches "castle"`),
		call("run_script_in_play_mode", `{"code":"wait 1ms\nprint done","mode":"run_server"}`,
			structured, `{"output":["done"],"timedOut":false}`),
		call("run_script_in_play_mode", `{"code":"","mode":"run_server","timeout":-1}`, badArguments, "timeout"),
		call("start_stop_play", `{"mode":"start_play"}`, succeeds, "ok"),
		call("get_studio_mode", `{}`, structured, `{"mode":"start_play"}`),
		call("absent", `{}`, refused, "absent"),
	}
}

// Git is the script for examples/git, serving a [Repository].
func Git() Script {
	return Script{
		request("tools/list", `{}`, succeeds, "Blame tells which commit last changed each line of a file."),
		call("log", `{"limit":1}`, structured, `"subject":"Add the notes"`),
		call("log", `{"revision":"--all"}`, badArguments, `a revision cannot start with "-"`),
		call("show", `{"path":"docs/notes.txt"}`, succeeds, "+alpha\n+beta\n"),
		call("show", `{"path":"long.txt"}`, succeeds, `{"truncated":true,"original_bytes":`),
		call("status", `{}`, structured, `{"branch":"main","changes":[],"truncated":false}`),
		call("status", `{"repo_path":"../.."}`, badArguments, "cannot climb out"),
		call("blame", `{"path":"docs/notes.txt","line":2}`, structured, `"author":"author-1","text":"beta"`),
		call("blame", `{"path":"absent.txt"}`, toolError, "absent.txt"),
		call("grep", `{"pattern":"^al"}`, structured, `[{"path":"docs/notes.txt","line":1,"text":"alpha"}]`),
		request("resources/list", `{}`, succeeds, "repo://guide"),
		request("resources/read", `{"uri":"repo://guide"}`, succeeds, "# How to read a repository"),
		request("resources/templates/list", `{}`, succeeds, "repo://files/{revision}/{+path}"),
		request("resources/read", `{"uri":"repo://files/main/docs/notes.txt"}`, succeeds, "alpha\nbeta\n"),
		request("resources/read", `{"uri":"repo://files/--all/docs/notes.txt"}`, refused, `a revision cannot start with "-"`),
		request("prompts/list", `{}`, succeeds, "review_commit"),
		request("prompts/get", `{"name":"review_commit","arguments":{"focus":"security"}}`,
			succeeds, "Review this commit for security."),
		request("prompts/get", `{"name":"review_commit","arguments":{"focus":"speed"}}`, refused, "readability"),
		request("completion/complete", `{"ref":{"type":"ref/prompt","name":"review_commit"},"argument":{"name":"focus","value":"s"}}`,
			succeeds, "security"),
	}
}

// Repository makes the repository that the [Git] script expects, and returns its folder.
func Repository(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	git := func(args ...string) {
		settings := []string{"-c", "user.name=author-1", "-c", "user.email=author-1@example.com", "-c", "commit.gpgSign=false"}
		testenv.Output(t, testenv.Command(t, dir, "git", append(settings, args...)...))
	}
	testenv.Write(t, dir, map[string]string{
		"docs/notes.txt": "alpha\nbeta\n",
		"long.txt":       strings.Repeat(strings.Repeat("é", 499)+"\n", 110),
	})
	git("init", "--quiet", "--initial-branch=main")
	git("add", "--all")
	git("commit", "--quiet", "--message", "Add the notes")
	return dir
}

// outcome is what a client returned for one step.
type outcome struct {
	Result  json.RawMessage `json:"result"`
	Code    int64           `json:"code"`
	Message string          `json:"message"`
}

// check compares a session's outcomes with the script.
func (s Script) check(t *testing.T, revision string, outcomes []outcome) {
	t.Helper()
	if len(outcomes) != len(s) {
		t.Fatalf("the client did %d of %d steps: %+v", len(outcomes), len(s), outcomes)
	}
	var listed, called []string
	for i, step := range s {
		var params, result struct {
			Name              string
			Tools             []struct{ Name string }
			IsError           bool
			StructuredContent json.RawMessage
		}
		got, text := outcomes[i], outcomes[i].Message
		if got.Result != nil {
			var tree any
			decode(t, got.Result, &tree)
			decode(t, got.Result, &result)
			text = allText(tree)
		}
		decode(t, step.Params, &params)
		for _, tool := range result.Tools {
			listed = append(listed, tool.Name)
		}
		want := step.ending.under(revision)
		if step.Method == "tools/call" && want <= structured {
			called = append(called, params.Name)
		}
		ended := map[ending]bool{
			succeeds:   got.Result != nil && !result.IsError && result.StructuredContent == nil,
			structured: !result.IsError && result.StructuredContent != nil,
			toolError:  result.IsError && result.StructuredContent == nil,
			refused:    got.Code == invalidParams,
		}
		if !ended[want] || !strings.Contains(text, step.want) {
			t.Errorf("%s %s\n got: %.600s %d %s\nwant: ending %d, with %q",
				step.Method, step.Params, got.Result, got.Code, got.Message, want, step.want)
		}
	}
	slices.Sort(listed)
	slices.Sort(called)
	called = slices.Compact(called)
	if !slices.Equal(listed, called) {
		t.Errorf("the server lists %q, and the script calls %q", listed, called)
	}
}

func (e ending) under(revision string) ending {
	switch {
	case e == structured && revision < firstWithStructuredContent:
		return succeeds
	case e == badArguments && revision < firstWithArgumentsAsResult:
		return refused
	case e == badArguments:
		return toolError
	}
	return e
}

// allText joins the strings of a JSON value.
func allText(value any) string {
	var text strings.Builder
	switch value := value.(type) {
	case string:
		return value + "\x00"
	case []any:
		for _, element := range value {
			text.WriteString(allText(element))
		}
	case map[string]any:
		for _, member := range value {
			text.WriteString(allText(member))
		}
	}
	return text.String()
}

func decode(t *testing.T, data []byte, into any) {
	t.Helper()
	if err := json.Unmarshal(data, into); err != nil {
		t.Fatalf("%v in %.300s", err, data)
	}
}
