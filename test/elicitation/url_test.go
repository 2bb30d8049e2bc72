// Package elicitation tests runtime.ElicitURL with the official clients.
package elicitation

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
)

const (
	legacy  = "2025-11-25"
	modern  = "2026-07-28"
	message = "Connect your account."
)

// serve returns the endpoint of a server whose tool, connect, finishes once someone has opened its page.
func serve(t *testing.T) string {
	mux, visited := http.NewServeMux(), make(chan struct{})
	web := httptest.NewServer(mux)
	t.Cleanup(web.Close)
	visit := sync.OnceFunc(func() { close(visited) })
	mux.HandleFunc("/page", func(http.ResponseWriter, *http.Request) { visit() })

	connect := func(ctx context.Context, call *runtime.Call) error {
		action, err := runtime.ElicitURL(ctx, "account", message, web.URL+"/page", func(ctx context.Context) error {
			select {
			case <-visited:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
		call.SetText(string(action) + " in " + runtime.RequestFrom(ctx).Revision())
		return err
	}
	router := runtime.Router{Tools: []runtime.Tool{{Name: "connect", Handler: connect}}}
	server, err := runtime.NewServer(runtime.Options{StateTTL: time.Minute}, router)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Drain)
	mux.Handle("/mcp", server.Handler())
	return web.URL + "/mcp"
}

func TestTheGoClient(t *testing.T) {
	for _, revision := range []string{legacy, modern} {
		t.Run(revision, func(t *testing.T) {
			asked, completed := make(chan *mcp.ElicitParams, 1), make(chan string, 1)
			client := mcp.NewClient(&mcp.Implementation{Name: "go-client", Version: "1"}, &mcp.ClientOptions{
				Capabilities: &mcp.ClientCapabilities{
					Elicitation: &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}},
				},
				ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					asked <- r.Params
					response, err := http.Get(r.Params.URL)
					if err != nil {
						return nil, err
					}
					return &mcp.ElicitResult{Action: "accept"}, response.Body.Close()
				},
				ElicitationCompleteHandler: func(_ context.Context, r *mcp.ElicitationCompleteNotificationRequest) {
					completed <- r.Params.ElicitationID
				},
			})
			transport := &mcp.StreamableClientTransport{Endpoint: serve(t)}
			session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "connect"})
			if err != nil {
				t.Fatal(err)
			}
			if got := result.Content[0].(*mcp.TextContent).Text; got != "accept in "+revision {
				t.Fatalf("the result is %q", got)
			}
			question := <-asked
			if question.Mode != "url" || question.Message != message || (question.ElicitationID != "") != (revision == legacy) {
				t.Errorf("the question is %+v", question)
			}
			if revision == modern {
				return
			}
			select {
			case id := <-completed:
				if id != question.ElicitationID {
					t.Errorf("the server completed %q, and asked %q", id, question.ElicitationID)
				}
			case <-time.After(time.Minute):
				t.Error("the client was not told that the user had finished")
			}
		})
	}
}
