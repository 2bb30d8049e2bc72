package runtime

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// Peer is the client on whose behalf [Server.Tools] and [Server.CallTool] act.
// With those two methods, another SDK can serve a server's tools. Every field is optional.
type Peer struct {
	// Profile defaults to the server's own.
	Profile Profile
	// Revision is the client's protocol version. JSON takes the form of that
	// revision, or that of 2025-11-25 if it is later or unknown.
	Revision string
	// Caller is trusted as if the server's verifier had returned it.
	Caller *Caller
	// Header holds the headers of the client's HTTP request.
	Header http.Header
}

// Listing is a tool as clients see it.
type Listing struct {
	Name string
	// Aliases are the other names that call it.
	Aliases []string
	// JSON is its entry in the result of tools/list.
	JSON []byte
}

// Tools returns the tools that peer may see.
func (s *Server) Tools(peer Peer) ([]Listing, error) {
	r := &newLocalOperation(context.Background(), s, peer, "tools/list", nil).request
	c := s.catalog.Load()
	if err := c.checkProfile(r.profile); err != nil {
		return nil, err
	}
	var listings []Listing
	for _, e := range c.entries[KindTool] {
		if r.sees(e) {
			var w rawjson.Writer
			writeTool(&w, e.Tool, r.profile, r.revision)
			listings = append(listings, Listing{e.Name, slices.Clone(e.Tool.Aliases), w.Bytes()})
		}
	}
	return listings, nil
}

// CallTool calls a tool for a client with no capabilities. arguments is a JSON
// object, or empty. The server's filter, scopes, middleware and limits all apply.
// It returns the CallToolResult as JSON, with isError set if the tool itself
// failed. Any error that it returns is a [*ProtocolError].
func (s *Server) CallTool(ctx context.Context, peer Peer, name string, arguments []byte) ([]byte, error) {
	if len(arguments) > s.opts.MaxRequestBytes {
		return nil, requestTooLarge(s.opts.MaxRequestBytes)
	}
	var params rawjson.Writer
	params.Object().Key("name").String(name)
	arguments = bytes.TrimSpace(arguments)
	if len(arguments) > 0 {
		if err := checkSyntax(arguments, s.opts.MaxDepth); err != nil {
			return nil, err
		}
		params.Key("arguments").Raw(arguments)
		// The request may outlive this call, so it refers to the copy.
		written := params.Bytes()
		arguments = slices.Clip(written[len(written)-len(arguments):])
	}
	op := newLocalOperation(ctx, s, peer, "tools/call", params.Close())
	op.request.name, op.request.arguments = rawjson.Quote(name), arguments
	op.refusal = op.reserve()
	defer op.release()
	w := s.newReply()
	defer s.recycleReply(w)
	if failure := op.run(w); failure != nil {
		return nil, failure
	}
	return bytes.Clone(w.result()), nil
}

// newLocalOperation returns a request as if peer had sent it. The params are
// not parsed, so the caller sets the fields of the message that the method reads.
func newLocalOperation(ctx context.Context, s *Server, peer Peer, method string, params rawjson.Value) *operation {
	op := newOperation(&origin{
		server: s, transport: localTransport{headers: peer.Header}, base: ctx,
		profile: cmp.Or(peer.Profile, s.opts.Profile), caller: peer.Caller,
	})
	r := &op.request
	r.id, r.method = rawjson.Value("0"), findMethod([]byte(method))
	r.revision, r.minLevel = protocol.Negotiate(peer.Revision), levelSilent
	var raw rawjson.Writer
	openMessage(&raw).Key("id").Raw(r.id)
	raw.Key("method").String(method)
	if params != nil {
		raw.Key("params").Raw(params)
	}
	r.raw = raw.Close()
	return op
}

// localTransport is the transport of the adapter API. It has no way to reach the client.
type localTransport struct {
	withoutHTTP
	headers http.Header
}

func (t localTransport) header() http.Header { return t.headers }
func (localTransport) send([]byte) error     { return errClientGone }
func (localTransport) gone() <-chan struct{} { return nil }
