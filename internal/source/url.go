package source

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/contract"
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
		c, err = s.readServer(ctx, &tap{transport: &mcp.SSEClientTransport{Endpoint: address, HTTPClient: client}}, handshakeRevision)
	}
	switch {
	case err == nil:
		return c, nil
	case sender.denied.Load():
		return nil, fmt.Errorf("%s: %w; pass credentials with --header 'Authorization: Bearer TOKEN'", endpoint.Redacted(), err)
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
}

func (h *headerSender) RoundTrip(request *http.Request) (*http.Response, error) {
	// The client sends some requests, such as the closing DELETE, outside the caller's deadline.
	ctx, cancel := context.WithCancel(request.Context())
	context.AfterFunc(h.ctx, cancel)
	request = request.Clone(ctx)
	if request.URL.Scheme == h.endpoint.Scheme && request.URL.Host == h.endpoint.Host {
		maps.Copy(request.Header, h.header)
	}
	// Behind a tap, the transport is not told which revision was agreed.
	if _, revision := h.tap.state(); revision != "" {
		request.Header.Set("Mcp-Protocol-Version", revision)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil && (response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden) {
		h.denied.Store(true)
	}
	return response, err
}
