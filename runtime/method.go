package runtime

import "net/http"

// method is a JSON-RPC method that clients send.
type method uint8

const (
	methodUnknown method = iota
	methodCallTool
	methodListTools
	methodGetPrompt
	methodListPrompts
	methodReadResource
	methodListResources
	methodListTemplates
	methodComplete
	methodDiscover
	methodListen
	methodInitialize
	methodPing
	methodSetLevel
	methodSubscribe
	methodUnsubscribe
	methodCancelled
	methodCount
)

var methodNames = [methodCount]string{
	methodCallTool:      "tools/call",
	methodListTools:     "tools/list",
	methodGetPrompt:     "prompts/get",
	methodListPrompts:   "prompts/list",
	methodReadResource:  "resources/read",
	methodListResources: "resources/list",
	methodListTemplates: "resources/templates/list",
	methodComplete:      "completion/complete",
	methodDiscover:      "server/discover",
	methodListen:        "subscriptions/listen",
	methodInitialize:    "initialize",
	methodPing:          "ping",
	methodSetLevel:      "logging/setLevel",
	methodSubscribe:     "resources/subscribe",
	methodUnsubscribe:   "resources/unsubscribe",
	methodCancelled:     "notifications/cancelled",
}

func parseMethod(name []byte) method {
	for m := methodUnknown + 1; m < methodCount; m++ {
		if string(name) == methodNames[m] {
			return m
		}
	}
	return methodUnknown
}

// isRequestIn reports whether rev has m as a request.
func (m method) isRequestIn(rev revision) bool {
	switch m {
	case methodUnknown, methodCancelled:
		return false
	case methodDiscover, methodListen:
		return rev.stateless()
	case methodInitialize, methodPing, methodSetLevel, methodSubscribe, methodUnsubscribe:
		return !rev.stateless()
	default:
		return true
	}
}

// isControl reports whether m is answered at once, in order, even by a full
// server. Such methods run none of the program's code.
func (m method) isControl() bool {
	return m == methodInitialize || m == methodPing || m == methodSetLevel || m == methodDiscover
}

// hasHandler reports whether m calls a [Handler].
func (m method) hasHandler() bool {
	return m == methodCallTool || m == methodGetPrompt || m == methodReadResource
}

// kind returns the kind of item that m is about, or zero.
func (m method) kind() Kind {
	switch m {
	case methodCallTool, methodListTools:
		return KindTool
	case methodGetPrompt, methodListPrompts:
		return KindPrompt
	case methodReadResource, methodListResources, methodListTemplates, methodSubscribe, methodUnsubscribe:
		return KindResource
	default:
		return 0
	}
}

// serves reports whether the server declares the capability that m belongs to.
func (c *catalog) serves(m method) bool {
	if m == methodComplete {
		return c.offers[KindPrompt] || c.offers[KindResource]
	}
	return m.kind() == 0 || c.offers[m.kind()]
}

// dispatch appends the whole reply to dst, or fails.
func (r *Request) dispatch(dst []byte, call *Call) ([]byte, error) {
	switch r.method {
	case methodCallTool:
		return r.callTool(dst, call)
	case methodGetPrompt:
		return r.getPrompt(dst, call)
	case methodReadResource:
		return r.readResource(dst, call)
	case methodListTools, methodListPrompts, methodListResources, methodListTemplates:
		return r.list(dst)
	case methodComplete:
		return r.complete(dst)
	case methodDiscover:
		return r.discover(dst), nil
	case methodListen:
		return r.listen(dst)
	case methodInitialize:
		return r.initialize(dst)
	case methodSetLevel:
		return r.emptyResult(dst, r.setLevel())
	case methodSubscribe, methodUnsubscribe:
		return r.emptyResult(dst, r.subscribe())
	default:
		return r.emptyResult(dst, nil)
	}
}

func (r *Request) emptyResult(dst []byte, err error) ([]byte, error) {
	return r.closeResult(r.openResult(dst), nil), err
}

func (r *Request) methodNotFound() *ProtocolError {
	err := refuse(0, CodeMethodNotFound, "this server has no method %s", quote(r.Method()))
	if r.revision != revisionUnknown {
		err.Message += " in protocol version " + r.revision.String()
	}
	return err
}

// httpStatus returns the status of the HTTP response that carries err. Clients
// of the older revisions read an error only from a 200, unless the transport refused.
func (e *ProtocolError) httpStatus(rev revision) int {
	switch {
	case e.status != 0:
		return e.status
	case !rev.stateless():
		return http.StatusOK
	case e.Code == CodeMethodNotFound:
		return http.StatusNotFound
	case e.Code == codeMissingCapability:
		return http.StatusBadRequest
	}
	return http.StatusOK
}

func (r *Request) discover(dst []byte) []byte {
	dst = appendRevisions(appendKey(r.openResult(dst), "supportedVersions"))
	return r.closeResult(r.appendCacheHints(r.appendOffer(dst), true), nil)
}

func (r *Request) initialize(dst []byte) ([]byte, error) {
	requested := r.param("protocolVersion")
	if !requested.isString() {
		return nil, invalidParams("initialize needs a protocolVersion")
	}
	if r.revision = parseRevision(requested.text()); !r.revision.hasSessions() {
		r.revision = lastWithSessions
	}
	r.session.agree(newTerms(r.revision, r.param("capabilities"), r.param("clientInfo")), r.server.catalog.Load())
	dst = appendText(r.openResult(dst), "protocolVersion", r.revision.String())
	dst = r.server.appendIdentity(appendKey(dst, "serverInfo"), r.revision)
	return r.closeResult(r.appendOffer(dst), nil), nil
}

// appendOffer appends the server's capabilities and instructions.
func (r *Request) appendOffer(dst []byte) []byte {
	c := r.server.catalog.Load()
	dst = append(openObject(dst, "capabilities"), `"logging":{},"tools":{"listChanged":true}`...)
	if c.offers[KindPrompt] {
		dst = append(dst, `,"prompts":{"listChanged":true}`...)
	}
	if c.offers[KindResource] {
		dst = append(dst, `,"resources":{"listChanged":true,"subscribe":true}`...)
	}
	if r.revision >= revision20250326 && c.serves(methodComplete) {
		dst = append(dst, `,"completions":{}`...)
	}
	return appendOptional(append(dst, '}'), "instructions", r.server.opts.Instructions)
}

// appendCacheHints says how a result may be cached. A fixed one is not a handler's work.
func (r *Request) appendCacheHints(dst []byte, fixed bool) []byte {
	if !r.revision.stateless() {
		return dst
	}
	opts := &r.server.opts
	var ttl int64
	if fixed {
		ttl = opts.CacheTTL.Milliseconds()
	}
	dst = appendInt(dst, "ttlMs", ttl)
	if fixed && opts.Filter == nil && opts.Verifier == nil {
		return append(dst, `,"cacheScope":"public"`...)
	}
	return append(dst, `,"cacheScope":"private"`...)
}
