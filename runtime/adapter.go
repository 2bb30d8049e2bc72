package runtime

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
)

// Peer is the client on whose behalf [Server.Tools] and [Server.CallTool] act.
// With those, another SDK can serve a server's tools. Every field is optional.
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
	r, c := s.localRequest(context.Background(), peer, methodListTools), s.catalog.Load()
	if err := c.checkProfile(r.profile); err != nil {
		return nil, err
	}
	var listings []Listing
	for _, e := range c.entries[KindTool] {
		if r.sees(e) {
			listings = append(listings, Listing{e.Name, slices.Clone(e.Tool.Aliases), appendTool(nil, e.Tool, r.profile, r.revision)})
		}
	}
	return listings, nil
}

// CallTool calls a tool with its arguments, a JSON object or nothing, for a
// client with no capabilities. The server's filter, scopes, middleware and limits
// all hold. It returns the CallToolResult as JSON, in which the tool's own failure
// is isError. Any error that it returns is a [*ProtocolError].
func (s *Server) CallTool(ctx context.Context, peer Peer, name string, arguments []byte) ([]byte, error) {
	if len(arguments) > s.opts.MaxRequestBytes {
		return nil, requestTooLarge(s.opts.MaxRequestBytes)
	}
	r := s.localRequest(ctx, peer, methodCallTool)
	r.name = appendString(nil, name)
	raw := appendJSON(openObject(r.raw[:len(r.raw)-1], "params"), "name", r.name)
	if arguments = bytes.TrimSpace(arguments); len(arguments) > 0 {
		if err := checkSyntax(arguments, s.opts.MaxDepth); err != nil {
			return nil, err
		}
		raw = append(appendKey(raw, "arguments"), arguments...)
		r.arguments = slices.Clip(raw[len(raw)-len(arguments):])
	}
	raw = append(raw, "}}"...)
	r.raw = raw
	r.refusal = r.reserve()
	defer r.release()
	call := s.newCall()
	defer s.recycle(call)
	reply, failure := r.answer(call)
	if failure != nil {
		return nil, failure
	}
	start := len(r.openResult(nil)) - 1
	return bytes.Clone(reply[start : len(reply)-1]), nil
}

// localRequest returns a request, with no params, that came by no transport.
func (s *Server) localRequest(ctx context.Context, peer Peer, m method) *Request {
	o := &origin{server: s, base: ctx, profile: cmp.Or(peer.Profile, s.opts.Profile), caller: peer.Caller, headers: peer.Header}
	r := o.newRequest()
	r.raw = fmt.Appendf(nil, `{"jsonrpc":"2.0","id":0,"method":%q}`, methodNames[m])
	r.id, r.method, r.minLevel = rawJSON("0"), m, levelSilent
	if r.revision = parseRevision(peer.Revision); !r.revision.hasSessions() {
		r.revision = lastWithSessions
	}
	return r
}
