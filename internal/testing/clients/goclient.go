package clients

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
)

// OverPipes runs script with the Go client in each revision, in memory. The
// examples call it from their own tests, since a main package cannot be
// imported.
func OverPipes(t *testing.T, script Script, newServer func() (*runtime.Server, error)) {
	t.Helper()
	for _, revision := range Revisions {
		t.Run(revision, func(t *testing.T) {
			server, err := newServer()
			if err != nil {
				t.Fatal(err)
			}
			serverIn, clientOut := io.Pipe()
			clientIn, serverOut := io.Pipe()
			var recorded exchange
			served := make(chan error, 1)
			go func() {
				in, out := io.TeeReader(serverIn, &recorded.sent), io.MultiWriter(&recorded.received, serverOut)
				served <- server.Serve(t.Context(), in, out)
				serverOut.Close()
			}()
			outcomes := runGoClient(t, &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, revision, script)
			if err := <-served; err != nil {
				t.Errorf("serving: %v", err)
			}
			script.check(t, revision, outcomes)
			validate(t, revision, script, []*exchange{&recorded})
		})
	}
}

func runGoClient(t *testing.T, transport mcp.Transport, revision string, script Script) []outcome {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "go-client", Version: "1.0.0"}, nil)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	if got := session.InitializeResult().ProtocolVersion; got != revision {
		t.Errorf("the session speaks %s", got)
	}
	var outcomes []outcome
	for _, step := range script {
		outcomes = append(outcomes, doStep(t.Context(), session, step))
	}
	if err := session.Close(); err != nil {
		t.Errorf("closing the session: %v", err)
	}
	return outcomes
}

func doStep(ctx context.Context, session *mcp.ClientSession, s step) outcome {
	switch s.Method {
	case "tools/list":
		return invoke(ctx, session.ListTools, s.Params)
	case "tools/call":
		return invoke(ctx, session.CallTool, s.Params)
	case "resources/list":
		return invoke(ctx, session.ListResources, s.Params)
	case "resources/templates/list":
		return invoke(ctx, session.ListResourceTemplates, s.Params)
	case "resources/read":
		return invoke(ctx, session.ReadResource, s.Params)
	case "prompts/list":
		return invoke(ctx, session.ListPrompts, s.Params)
	case "prompts/get":
		return invoke(ctx, session.GetPrompt, s.Params)
	case "completion/complete":
		return invoke(ctx, session.Complete, s.Params)
	}
	return failure(fmt.Errorf("unknown method %q", s.Method))
}

func invoke[P, R any](ctx context.Context, method func(context.Context, *P) (R, error), encoded []byte) outcome {
	var params P
	if err := json.Unmarshal(encoded, &params); err != nil {
		return failure(err)
	}
	result, err := method(ctx, &params)
	if err != nil {
		return failure(err)
	}
	encoded, err = json.Marshal(result)
	if err != nil {
		return failure(err)
	}
	return outcome{Result: encoded}
}

func failure(err error) outcome {
	failed := outcome{Message: err.Error()}
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok {
		failed.Code = rpc.Code
	}
	return failed
}
