package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/contract"
)

// handshakeRevision is the newest revision that starts with initialize.
const handshakeRevision = "2025-11-25"

// withTimeout applies the timeout to the whole exchange with one server.
func (s Spec) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := cmp.Or(s.Timeout, DefaultTimeout)
	cause := fmt.Errorf("timed out after %s; --timeout gives a slow server longer", timeout)
	return context.WithTimeoutCause(ctx, timeout, cause)
}

// readServer connects through t and reads every list. If revision is empty,
// the newest revision that both sides support is used.
func (s Spec) readServer(ctx context.Context, t *tap, revision string) (c *contract.Contract, err error) {
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}()
	client := mcp.NewClient(&mcp.Implementation{Name: "mcpgen", Version: "1"}, nil)
	client.AddSendingMiddleware(s.limitDiscovery)
	session, err := client.Connect(ctx, t, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		return nil, err
	}
	defer session.Close()

	c = &contract.Contract{}
	for _, call := range listCalls(ctx, session) {
		if err := call.readPages(c, t); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// limitDiscovery gives server/discover half of the timeout. Some older servers never
// answer an unknown method, and the client then needs time to fall back to initialize.
func (s Spec) limitDiscovery(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if method == "server/discover" {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, cmp.Or(s.Timeout, DefaultTimeout)/2)
			defer cancel()
		}
		return next(ctx, method, req)
	}
}

// listCall asks a server for one page of a list.
type listCall struct {
	list
	send func(cursor string) error
}

// listCalls returns a call for each list that the server offers. Tools are
// always asked for, because servers forget to declare them.
func listCalls(ctx context.Context, session *mcp.ClientSession) []listCall {
	offered := cmp.Or(session.InitializeResult().Capabilities, &mcp.ServerCapabilities{})
	calls := []listCall{{tools, func(cursor string) error {
		_, err := session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if offered.Tools == nil {
			return nilIfUnknown(err)
		}
		return err
	}}}
	if offered.Prompts != nil {
		calls = append(calls, listCall{prompts, func(cursor string) error {
			_, err := session.ListPrompts(ctx, &mcp.ListPromptsParams{Cursor: cursor})
			return nilIfUnknown(err)
		}})
	}
	if offered.Resources != nil {
		calls = append(calls, listCall{resources, func(cursor string) error {
			_, err := session.ListResources(ctx, &mcp.ListResourcesParams{Cursor: cursor})
			return nilIfUnknown(err)
		}}, listCall{templates, func(cursor string) error {
			_, err := session.ListResourceTemplates(ctx, &mcp.ListResourceTemplatesParams{Cursor: cursor})
			return nilIfUnknown(err)
		}})
	}
	return calls
}

// nilIfUnknown drops a "method not found" error, so that the list counts as empty.
func nilIfUnknown(err error) error {
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code == jsonrpc.CodeMethodNotFound {
		return nil
	}
	return err
}

func (l listCall) readPages(c *contract.Contract, t *tap) error {
	seen := map[string]bool{}
	for cursor := ""; !seen[cursor]; {
		seen[cursor] = true
		if err := l.send(cursor); err != nil {
			return err
		}
		page, err := t.takePage()
		if page == nil {
			return err
		}
		if err := l.collect(c, page); err != nil {
			return err
		}
		cursor = page.Get("nextCursor").Text()
		if cursor == "" {
			return nil
		}
	}
	return fmt.Errorf("the list of %s never ends: the server sent the same nextCursor twice", l.key)
}
