package results

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/lint"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

const budget = 40 << 10

func newServer(tb testing.TB, opts runtime.Options, tracker *Tracker) *runtime.Server {
	tb.Helper()
	opts.Name, opts.Version = "tracker", "1"
	server, err := runtime.NewServer(opts, tracker.MCPRouter())
	if err != nil {
		tb.Fatal(err)
	}
	return server
}

func call(tb testing.TB, server *runtime.Server, tool, arguments string) rig.Reply {
	tb.Helper()
	result, err := server.CallTool(tb.Context(), runtime.Peer{}, tool, []byte(arguments))
	if err != nil {
		tb.Fatal(err)
	}
	return rig.ToolReply(jsontree.NewObject().Set("result", jsontree.MustParse(string(result))))
}

func TestTheTextOfAResultWithABudgetIsNeverCut(t *testing.T) {
	server := newServer(t, runtime.Options{MaxTextBytes: 1000}, NewTracker(1000))
	if reply := call(t, server, "whole", `{}`); !strings.Contains(reply.Text, `"truncated":true`) {
		t.Errorf("a result with no budget was not cut: %.100s", reply.Text)
	}
	for _, tool := range []string{"budgeted", "noted", "typed"} {
		reply := call(t, server, tool, `{}`)
		size := len(reply.Text)
		if reply.Text != reply.Structured.String() || !reply.Structured.Has("result_truncated") || size > budget || size < budget-500 {
			t.Errorf("%s gave %d bytes: %.100s", tool, size, reply.Text)
		}
	}
}

func TestAnSDKHandlerTakesTheAddedArguments(t *testing.T) {
	reply := call(t, newServer(t, runtime.Options{}, NewTracker(1000)), "typed", `{"fields":["issues"],"result_offset":998}`)
	if len(reply.Structured.Get("issues").Items()) != 2 {
		t.Errorf("got %.200s", reply.Text)
	}
}

func TestAPolledTaskHoldsTheShortenedResult(t *testing.T) {
	tracker := NewTracker(10000)
	server := newServer(t, runtime.Options{MaxTextBytes: 1000}, tracker)
	reply := call(t, server, "polled", `{"fields":["number"],"result_offset":5}`)
	for reply.Structured.Get("status").Text() == "working" {
		reply = call(t, server, "polled_status", `{"task_id":`+reply.Structured.Get("task_id").String()+`}`)
	}
	result := reply.Structured.Get("result")
	items := result.Get("result").Items()
	next, _ := result.Get("result_truncated").Get("next_offset").Int()
	if next != 5+len(items) || items[0].String() != `{"number":1234}` || reply.Text != reply.Structured.String() {
		t.Errorf("got %.200s", reply.Text)
	}
	tools := tracker.MCPRouter().Tools
	polled := tools[slices.IndexFunc(tools, func(tool runtime.Tool) bool { return tool.Name == "polled" })]
	if err := rig.Validator(t, jsontree.MustParse(polled.OutputSchema))(reply.Structured); err != nil {
		t.Error(err)
	}
}

// An element that is dropped must not count against the limit on a reply, but the first one does.
func TestAnElementOverTheReplyLimit(t *testing.T) {
	tracker := NewTracker(3)
	tracker.Issues[1] = &Issue{Body: strings.Repeat("a", 1<<20)}
	server := newServer(t, runtime.Options{MaxReplyBytes: 200_000}, tracker)
	notice := call(t, server, "budgeted", `{}`).Structured.Get("result_truncated")
	if notice.String() != `{"returned":1,"total":3,"next_offset":1}` {
		t.Errorf("got %s", notice)
	}
	if reply := call(t, server, "budgeted", `{"result_offset":1}`); !strings.Contains(reply.Text, "larger than the reply limit") {
		t.Errorf("got %.200s", reply.Text)
	}
}

func TestLintNotesOnlyTheListsWithNoBudget(t *testing.T) {
	listed := &contract.Contract{}
	for _, tool := range jsontree.MustParse(testenv.Read(t, "results_mcp.gen.json")).Get("tools").Items() {
		listed.Tools = append(listed.Tools, contract.Entry{JSON: tool})
	}
	report, err := lint.Run(listed, lint.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var noted []string
	for _, finding := range report.Findings {
		if finding.Rule == "unbounded-list" {
			noted = append(noted, finding.Tool)
		}
	}
	if want := []string{"chosen", "selected", "whole"}; !slices.Equal(noted, want) {
		t.Errorf("got %q, want %q", noted, want)
	}
}
