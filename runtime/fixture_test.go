package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	goruntime "runtime"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/wire"
)

// sum is the arguments and the result of the tool add, with codecs like those that mcpgen writes.
type sum struct {
	A, B  int
	Label string
}

var sumFields = []wire.Field{{Name: "a", Required: true}, {Name: "b"}, {Name: "label"}}

func add(_ context.Context, call *runtime.Call) error {
	var v sum
	d := call.Decoder()
	for o := d.Object(sumFields); o.Next(); {
		switch o.Key {
		case "a":
			wire.DecodeInt(d, &v.A)
		case "b":
			wire.DecodeInt(d, &v.B)
		case "label":
			wire.DecodeString(d, &v.Label)
		}
	}
	if err := d.Err(); err != nil {
		return runtime.InvalidArguments(err)
	}
	v.A += v.B
	if e := call.Structured(); e.Object() {
		wire.EncodeInt(e.Key("sum"), &v.A)
		wire.EncodeString(e.Key("label"), &v.Label)
		e.EndObject()
	}
	return nil
}

type nameForm struct{ Name string }

func (*nameForm) MCPFormSchema() string {
	return `{"type": "object",
		"properties": {"name": {"type": "string"}}, "required": ["name"]}`
}

func (f *nameForm) MCPFormDecode(d *wire.Decoder) {
	for o := d.Object([]wire.Field{{Name: "name", Required: true}}); o.Next(); {
		wire.DecodeString(d, &f.Name)
	}
}

// quietError leaves its cause out of its text.
type quietError struct{ cause error }

func (e quietError) Error() string { return "sync failed" }
func (e quietError) Unwrap() error { return e.cause }

func echo(_ context.Context, call *runtime.Call) error {
	call.SetText(string(call.Arguments()))
	return nil
}

func failing(err error) runtime.Handler {
	return func(context.Context, *runtime.Call) error { return err }
}

func giving(result *runtime.Result) runtime.Handler {
	return func(_ context.Context, call *runtime.Call) error { call.SetResult(result); return nil }
}

func blob(data string) runtime.Handler {
	return func(_ context.Context, call *runtime.Call) error { call.SetBlob([]byte(data)); return nil }
}

func waitForCancel(ctx context.Context, _ *runtime.Call) error {
	runtime.Progress(ctx, 0, 0, "")
	<-ctx.Done()
	return ctx.Err()
}

func report(ctx context.Context, _ *runtime.Call) error {
	runtime.Progress(ctx, 1, 2, "half")
	runtime.Progress(ctx, 1, 2, "no further")
	runtime.Log(ctx, runtime.LevelDebug, "detail")
	runtime.Log(ctx, runtime.LevelError, "trouble")
	return nil
}

func askTwice(ctx context.Context, call *runtime.Call) error {
	var names []string
	for _, question := range []string{"first", "second"} {
		var form nameForm
		action, err := runtime.Elicit(ctx, question, "Name?", &form)
		if err != nil {
			return fmt.Errorf("asking: %w", err)
		}
		names = append(names, string(action)+":"+form.Name)
	}
	call.SetText(strings.Join(names, " "))
	return nil
}

func askTogether(ctx context.Context, call *runtime.Call) error {
	sample, sampleErr := runtime.Sample(ctx, "model", runtime.SampleRequest{
		Messages: []runtime.Message{{Content: runtime.Text("Hello")}}, SystemPrompt: "Be brief.",
		Temperature: new(0.5), StopSequences: []string{"."}, ModelHints: []string{"small"},
	})
	roots, rootsErr := runtime.Roots(ctx, "roots")
	call.SetText(fmt.Sprint(sample.Text, roots))
	return errors.Join(sampleErr, rootsErr)
}

func tool(name string, handler runtime.Handler) runtime.Tool {
	return runtime.Tool{Name: name, Handler: handler}
}

func tools(all ...runtime.Tool) runtime.Router { return runtime.Router{Name: "extra", Tools: all} }

// fixture has one of everything.
func fixture() runtime.Router {
	return runtime.Router{
		Name:     "fixture",
		Profiles: []runtime.Profile{runtime.ProfileExact, runtime.ProfilePortable, runtime.ProfileBasic, runtime.ProfileGemini},
		Tools: []runtime.Tool{
			{
				Name: "add", Title: "Add", Description: "Adds.", Aliases: []string{"plus"}, Group: "math", Handler: add,
				InputSchema:  "{\n\"type\": \"object\", \"description\": \"exact\"\n}",
				OutputSchema: `{"type":"object"}`,
				Projections: []runtime.Projection{
					{Profile: runtime.ProfilePortable, InputSchema: `{"type":"object","description":"portable"}`},
				},
				Annotations: runtime.Annotations{ReadOnly: runtime.HintTrue, OpenWorld: runtime.HintFalse},
				Meta:        `{"ui": {"resourceUri": "ui://add"}}`, Icons: `[{"src": "data:,x"}]`,
			},
			{Name: "admin", Group: "admin", Aliases: []string{"root"}, Scopes: []string{"read", "write"}, Handler: echo},
			{Name: "wait_briefly", Timeout: time.Millisecond, Handler: waitForCancel},
			tool("echo", echo), tool("wait", waitForCancel), tool("report", report),
			tool("ask_twice", askTwice), tool("ask_together", askTogether), tool("nothing", failing(nil)),
			tool("fail", failing(fmt.Errorf("saving: %w", quietError{fmt.Errorf("disk: %w", fs.ErrPermission)}))),
			tool("refuse", failing(fmt.Errorf("wrapped: %w",
				&runtime.ProtocolError{Code: 42, Message: "no", Data: "{\n\"why\": 1}"}))),
			tool("panic", func(context.Context, *runtime.Call) error { panic("private detail") }),
			tool("exit", func(context.Context, *runtime.Call) error { goruntime.Goexit(); return nil }),
			tool("media", giving(&runtime.Result{Meta: "{\"k\":\n1}", Content: []runtime.Content{
				runtime.Image{Data: []byte("i"), MIMEType: "image/png"},
				runtime.Audio{Data: []byte("a"), MIMEType: "audio/wav"},
				runtime.EmbeddedResource{URI: "test://e", Blob: []byte{0}},
				runtime.ResourceLink{URI: "test://l", Title: "Link"},
			}})),
		},
		Prompts: []runtime.Prompt{
			{Name: "greet", Title: "Greet", Handler: echo, Arguments: []runtime.Argument{
				{Name: "who", Title: "Who", Required: true}, {Name: "tone", Values: []string{"formal", "Fond", "curt"}},
			}},
			{Name: "ask", Handler: askTwice},
		},
		Resources: []runtime.Resource{
			{URI: "test://guide", Name: "guide", Title: "Guide", MIMEType: "text/markdown", Static: true, Handler: blob("# Guide")},
			{URI: "test://logo", MIMEType: "image/png", Handler: blob("png")},
			{URI: "test://gone", Handler: failing(fmt.Errorf("open: %w", fs.ErrNotExist))},
			{URI: "test://ask", Handler: askTwice},
			{URI: "repo://files/{owner}/{+path}", Name: "file",
				Variables: []runtime.Argument{{Name: "owner"}, {Name: "path"}}, Handler: echo},
		},
	}
}
