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

// Peer is the client on whose behalf [Server.CallTool] and the other methods that take one act.
// With those methods, another SDK can serve a server's items. Every field is optional.
type Peer struct {
	// Profile defaults to the server's own.
	Profile Profile
	// Revision is the client's protocol version. JSON takes the form of that
	// revision, or that of 2025-11-25 if it is later or unknown.
	Revision string
	// Caller is trusted as if the server's verifier had returned it. It defaults to the one given to [WithCaller].
	Caller *Caller
	// Header holds the headers of the client's HTTP request.
	Header http.Header
	// Meta is the _meta of the client's request, a JSON object.
	Meta []byte
	// Client is what [Request.Client] returns, except that Elicitation, Sampling
	// and Roots are false there: a handler cannot ask a peer for input.
	Client Client
	// Notify sends the client a notification from [Progress] or [Log], and params is
	// a JSON object. It gets log messages of every level, and must drop those that
	// the client does not want. Calls for one request do not overlap.
	Notify func(method string, params []byte) error
}

// Listing is a tool, a prompt or a resource as clients see it.
type Listing struct {
	Name string
	// Aliases are the other names that call a tool.
	Aliases []string
	// JSON is its entry in the result of tools/list, or of the list for its kind.
	JSON []byte
	Item Item
}

// Tools returns the tools that peer may see.
func (s *Server) Tools(peer Peer) ([]Listing, error) {
	op := newLocalOperation(context.Background(), s, peer, "tools/list", nil)
	if op.refusal != nil {
		return nil, op.refusal
	}
	r, c := &op.request, s.catalog.Load()
	if err := c.checkProfile(r.profile); err != nil {
		return nil, err
	}
	var listings []Listing
	for _, e := range c.entries[KindTool] {
		if r.sees(e) {
			listings = append(listings, e.listing(r.profile, r.revision))
		}
	}
	return listings, nil
}

// Listings returns every tool, prompt and resource that the server offers, under
// its own profile. Options.Filter is not applied: [Server.Sees] does that.
func (s *Server) Listings() []Listing {
	var listings []Listing
	for _, entries := range s.catalog.Load().entries {
		for _, e := range entries {
			listings = append(listings, e.listing(s.opts.Profile, protocol.Negotiate("")))
		}
	}
	return listings
}

func (e *entry) listing(profile Profile, rev protocol.Revision) Listing {
	var w rawjson.Writer
	writeEntry(&w, e, profile, rev)
	listing := Listing{Name: e.Name, JSON: w.Bytes(), Item: e.Item}
	if e.Tool != nil {
		listing.Aliases = slices.Clone(e.Tool.Aliases)
	}
	return listing
}

// Sees reports whether Options.Filter lets peer list an item.
func (s *Server) Sees(ctx context.Context, peer Peer, item Item) bool {
	if s.opts.Filter == nil {
		return true
	}
	op := newLocalOperation(ctx, s, peer, item.Kind.String()+"s/list", nil)
	defer op.request.ctx.end()
	return op.refusal == nil && s.opts.Filter(&op.request, item)
}

// CallTool calls a tool for a client with no capabilities. arguments is a JSON
// object, or empty. The server's filter, scopes, middleware and limits all apply.
// It returns the CallToolResult as JSON, with isError set if the tool itself
// failed. Any error that it returns is a [*ProtocolError].
func (s *Server) CallTool(ctx context.Context, peer Peer, name string, arguments []byte) ([]byte, error) {
	return s.callNamed(ctx, peer, "tools/call", name, arguments)
}

// GetPrompt is like [Server.CallTool] for a prompt, and returns the GetPromptResult.
func (s *Server) GetPrompt(ctx context.Context, peer Peer, name string, arguments []byte) ([]byte, error) {
	return s.callNamed(ctx, peer, "prompts/get", name, arguments)
}

// ReadResource is like [Server.CallTool] for a resource, and returns the ReadResourceResult.
func (s *Server) ReadResource(ctx context.Context, peer Peer, uri string) ([]byte, error) {
	quoted := rawjson.Quote(uri)
	op := newLocalOperation(ctx, s, peer, "resources/read", func(params *rawjson.Writer) { params.Key("uri").Raw(quoted) })
	op.request.uri = quoted
	return op.runLocal()
}

func (s *Server) callNamed(ctx context.Context, peer Peer, method, name string, arguments []byte) ([]byte, error) {
	var refusal *ProtocolError
	if len(arguments) > s.opts.MaxRequestBytes {
		refusal = requestTooLarge(s.opts.MaxRequestBytes)
	} else if arguments = bytes.TrimSpace(arguments); len(arguments) > 0 {
		refusal = checkSyntax(arguments, s.opts.MaxDepth)
	}
	if refusal != nil {
		arguments = nil // The request still runs its course, so that the observer sees it.
	}
	op := newLocalOperation(ctx, s, peer, method, func(params *rawjson.Writer) {
		params.Key("name").String(name)
		if len(arguments) > 0 {
			params.Key("arguments").Raw(arguments)
			// The request may outlive this call, so it refers to the copy.
			written := params.Bytes()
			arguments = slices.Clip(written[len(written)-len(arguments):])
		}
	})
	op.request.name, op.request.arguments = rawjson.Quote(name), arguments
	op.refusal = cmp.Or(refusal, op.refusal)
	return op.runLocal()
}

// runLocal runs the request, and returns its result.
func (op *operation) runLocal() ([]byte, error) {
	if op.refusal == nil {
		op.refusal = op.reserve()
	}
	defer op.release()
	s := op.request.server
	w := s.newReply()
	defer s.recycleReply(w)
	if failure := op.run(w); failure != nil {
		return nil, failure
	}
	return bytes.Clone(w.result()), nil
}

// newLocalOperation returns a request as if peer had sent it. writeParams may be nil. What it
// writes is not parsed, so the caller sets the fields of the message that the method reads.
func newLocalOperation(ctx context.Context, s *Server, peer Peer, method string, writeParams func(*rawjson.Writer)) *operation {
	op := newOperation(&origin{
		server: s, transport: localTransport{headers: peer.Header, client: peer.Client, notify: peer.Notify}, base: ctx,
		profile: cmp.Or(peer.Profile, s.opts.Profile), caller: cmp.Or(peer.Caller, callerFrom(ctx)),
	})
	r := &op.request
	r.id, r.method = rawjson.Value("0"), findMethod([]byte(method))
	r.revision, r.minLevel = protocol.Negotiate(peer.Revision), levelSilent
	meta, err := resultObject("Meta", string(peer.Meta))
	if err != nil {
		op.refusal = invalidParams("_meta must be a JSON object")
	}
	if peer.Notify != nil {
		r.minLevel, r.progressToken = LevelDebug, meta.Get("progressToken")
	}
	var raw rawjson.Writer
	openMessage(&raw).Key("id").Raw(r.id)
	raw.Key("method").String(method)
	if writeParams != nil || meta != nil {
		raw.Key("params").Object().OptionalJSON("_meta", meta)
	}
	if writeParams != nil {
		writeParams(&raw)
	}
	r.raw = raw.Close()
	return op
}

// localTransport is the transport of the adapter API. It reaches the client only through Peer.Notify.
type localTransport struct {
	withoutHTTP
	headers http.Header
	client  Client
	notify  func(method string, params []byte) error
}

func (t localTransport) header() http.Header { return t.headers }
func (localTransport) gone() <-chan struct{} { return nil }

func (t localTransport) send(message []byte) error {
	if t.notify == nil {
		return errClientGone
	}
	notification := rawjson.Value(message)
	return t.notify(notification.Get("method").Str(), notification.Get("params"))
}
