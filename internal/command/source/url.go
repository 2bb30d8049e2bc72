package source

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/text"
)

func (s Spec) readURL(ctx context.Context, address string) (*contract.Contract, error) {
	endpoint, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()

	t := &tap{}
	sender := &headerSender{endpoint: endpoint, header: s.Header, tap: t, ctx: ctx}
	client := &http.Client{Transport: sender}
	t.transport = &mcp.StreamableClientTransport{Endpoint: address, HTTPClient: client, MaxEventSize: maxBytes}
	c, err := s.readServer(ctx, t, "")

	// A server with the HTTP+SSE transport of 2024-11-05 refuses a POST to its URL.
	if answered, _ := t.state(); err != nil && !answered && strings.HasSuffix(endpoint.Path, "/sse") {
		sse := &mcp.SSEClientTransport{Endpoint: address, HTTPClient: client}
		c, err = s.readServer(ctx, &tap{transport: sse}, handshakeRevision)
	}
	switch {
	case err == nil:
		return c, nil
	case sender.denied.Load():
		return nil, fmt.Errorf("%s: %w; pass credentials with --header 'Authorization: Bearer TOKEN'", endpoint.Redacted(), err)
	}
	if reason := sender.refusal.Load(); reason != nil && !strings.Contains(err.Error(), *reason) {
		err = fmt.Errorf("%w: %s", err, text.Printable(*reason))
	}
	return nil, fmt.Errorf("%s: %w", endpoint.Redacted(), err)
}

// headerSender adds the user's headers to requests for the endpoint's origin, and to no other.
type headerSender struct {
	endpoint *url.URL
	header   http.Header
	tap      *tap
	ctx      context.Context
	denied   atomic.Bool
	refusal  atomic.Pointer[string] // why the last POST was refused, which the client does not pass on
}

func (h *headerSender) RoundTrip(request *http.Request) (*http.Response, error) {
	// The client sends some requests, such as the closing DELETE, outside the caller's deadline.
	ctx, cancel := context.WithCancel(request.Context())
	context.AfterFunc(h.ctx, cancel)
	request = request.Clone(ctx)
	if request.URL.Scheme == h.endpoint.Scheme && request.URL.Host == h.endpoint.Host {
		maps.Copy(request.Header, h.header)
	}
	// The SDK cannot tell a wrapped transport the negotiated revision, so the header is set here.
	if _, revision := h.tap.state(); revision != "" {
		request.Header.Set("Mcp-Protocol-Version", revision)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil && (response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden) {
		h.denied.Store(true)
	}
	if request.Method == http.MethodPost {
		h.refusal.Store(reasonOf(response))
	}
	return response, err
}

// reasonOf returns the JSON-RPC error message or the plain text of an error
// response, and nil for any other response. It leaves the body readable.
func reasonOf(response *http.Response) *string {
	if response == nil || response.StatusCode < http.StatusBadRequest {
		return nil
	}
	body := bufio.NewReader(response.Body)
	head, _ := body.Peek(body.Size())
	response.Body = struct {
		io.Reader
		io.Closer
	}{body, response.Body}

	var reply struct{ Error struct{ Message string } }
	if json.Unmarshal(head, &reply) != nil && strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		reply.Error.Message, _, _ = strings.Cut(string(head), "\n")
	}
	reason := strings.TrimSpace(reply.Error.Message)
	return &reason
}
