package source

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// tap wraps the client's transport, and keeps the results of list requests
// exactly as they were sent. The client gets empty results instead, because its
// types would reorder keys, round numbers and drop the invalid tools that lint must see.
type tap struct {
	transport mcp.Transport
	mcp.Connection

	mu       sync.Mutex
	request  *jsonrpc.Request // the one in flight
	page     []byte
	total    int
	answered bool
	revision string // agreed by initialize
}

func (t *tap) Connect(ctx context.Context) (mcp.Connection, error) {
	var err error
	t.Connection, err = t.transport.Connect(ctx)
	return t, err
}

func (t *tap) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		t.mu.Lock()
		t.request = request
		t.mu.Unlock()
	}
	return t.Connection.Write(ctx, message)
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	response, ok := message.(*jsonrpc.Response)
	if err != nil || !ok {
		return message, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.request == nil || response.ID != t.request.ID || response.Error != nil {
		return response, nil
	}
	t.answered = true
	switch {
	case t.request.Method == "initialize":
		// If the result is not JSON, the client reports that.
		result, _ := jsontree.Parse(response.Result)
		t.revision = result.Get("protocolVersion").Text()
	case strings.HasSuffix(t.request.Method, "/list"):
		t.page, response.Result = response.Result, []byte("{}")
		t.total += len(t.page)
	}
	return response, nil
}

// takePage returns the result of the last list request, or nil if it had none.
func (t *tap) takePage() (*jsontree.Value, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	raw := t.page
	t.page = nil
	switch {
	case raw == nil:
		return nil, nil
	case t.total > maxBytes:
		return nil, errTooLarge
	}
	page, err := jsontree.Parse(raw)
	if err != nil {
		return nil, fmt.Errorf("the result of %s is invalid JSON: %w", t.request.Method, err)
	}
	return page, nil
}

// state reports whether any request has succeeded, and the revision that initialize agreed on.
func (t *tap) state() (answered bool, revision string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.answered, t.revision
}
