package runtime

import "github.com/mcpgen/mcpgen/runtime/internal/protocol"

// method is one row of the method table: a JSON-RPC method that clients send.
type method struct {
	name string
	// needs selects the revisions that have the method.
	needs protocol.Feature
	// capability must be one that the server declares.
	capability capability
	class      methodClass

	// serve answers a request, by writing the members of its result.
	serve func(r *Request, w *reply) error
	// notify acts on a notification. A row has either serve or notify.
	notify func(r *Request)

	// nameParam is the parameter that HTTP clients repeat in the Mcp-Name header, or "".
	nameParam string
	// runsHandler is true if the method calls a [Handler], which may ask the client for input.
	runsHandler bool
	// probed serves the method in a session even without its capability. Several
	// hosts ask for every list, and take -32601 to mean that the server is broken.
	probed bool
	// beforeInitialize allows the method in a session that has not been initialized.
	beforeInitialize bool
	// opensSession is true for initialize.
	opensSession bool
}

// methodClass says which limit a request counts against.
type methodClass uint8

const (
	// classCall requests run concurrently, and count against MaxInFlight.
	classCall methodClass = iota
	// classStream requests stay open, and count against MaxSessions.
	classStream
	// classControl requests run none of the program's code. They are answered
	// at once and in order, even when the server is full.
	classControl
)

const cancelledMethod = "notifications/cancelled"

// methods is searched in order, so the most frequent come first.
var methods = []method{
	{name: "tools/call", needs: protocol.Core, serve: callTool, nameParam: "name", runsHandler: true},
	{name: "tools/list", needs: protocol.Core, serve: listTools},

	{name: "prompts/get", needs: protocol.Core, capability: hasPrompts, serve: getPrompt, nameParam: "name", runsHandler: true},
	{name: "prompts/list", needs: protocol.Core, capability: hasPrompts, serve: listPrompts, probed: true},

	{name: "resources/read", needs: protocol.Core, capability: hasResources, serve: readResource, nameParam: "uri", runsHandler: true},
	{name: "resources/list", needs: protocol.Core, capability: hasResources, serve: listResources, probed: true},
	{name: "resources/templates/list", needs: protocol.Core, capability: hasResources, serve: listTemplates, probed: true},
	{name: "completion/complete", needs: protocol.Core, capability: hasCompletions, serve: complete},

	{name: "tasks/get", needs: protocol.Stateless, capability: hasTasks, serve: getTask, nameParam: "taskId"},
	{name: "tasks/update", needs: protocol.Stateless, capability: hasTasks, serve: updateTask, nameParam: "taskId"},
	{name: "tasks/cancel", needs: protocol.Stateless, capability: hasTasks, serve: cancelTask, nameParam: "taskId"},

	{name: "server/discover", needs: protocol.Stateless, class: classControl, serve: discover},
	{name: "subscriptions/listen", needs: protocol.Stateless, class: classStream, serve: listen},

	{name: "initialize", needs: protocol.Sessions, class: classControl, serve: initialize, beforeInitialize: true, opensSession: true},
	{name: "ping", needs: protocol.Sessions, class: classControl, serve: ping, beforeInitialize: true},
	{name: "logging/setLevel", needs: protocol.Sessions, class: classControl, serve: setLevel},
	{name: "resources/subscribe", needs: protocol.Sessions, capability: hasResources, serve: subscribe},
	{name: "resources/unsubscribe", needs: protocol.Sessions, capability: hasResources, serve: unsubscribe},

	{name: cancelledMethod, needs: protocol.Core, notify: cancelRequest},
	// Some clients send this notification with an id, and fail if the reply is an error.
	{name: "notifications/initialized", needs: protocol.Sessions, class: classControl, serve: ping},
}

// unknownMethod stands for every method that is not in the table.
var unknownMethod method

func findMethod(name []byte) *method {
	for i := range methods {
		if string(name) == methods[i].name {
			return &methods[i]
		}
	}
	return &unknownMethod
}

// capability reports whether a server declares one of its optional capabilities.
// A method that every server has leaves it nil.
type capability func(*catalog) bool

func hasPrompts(c *catalog) bool     { return c.declares[KindPrompt] }
func hasResources(c *catalog) bool   { return c.declares[KindResource] }
func hasCompletions(c *catalog) bool { return hasPrompts(c) || hasResources(c) }

// servedIn reports whether a server with this catalog answers m in a revision,
// which is Unknown before initialize.
func (m *method) servedIn(rev protocol.Revision, c *catalog) bool {
	inRevision := rev.Has(m.needs) || rev == protocol.Unknown && m.beforeInitialize
	offered := m.capability == nil || m.capability(c) || m.probed && rev.Has(protocol.Sessions)
	return m.serve != nil && inRevision && offered
}

// serveMethod writes the request's result to w, or returns the error to send instead.
func serveMethod(r *Request, w *reply) (failure *ProtocolError) {
	defer func() {
		if value := recover(); value != nil {
			r.cause = logPanic(r, value)
			failure = asProtocolError(r.cause)
		}
	}()
	w.begin(r)
	err := r.method.serve(r, w)
	if err == nil {
		err = w.finish(r)
	}
	if err != nil {
		return withoutRetiredCode(asProtocolError(err), r.revision)
	}
	return nil
}

// withoutRetiredCode replaces a handler's error code that the revision forbids servers to send.
func withoutRetiredCode(err *ProtocolError, rev protocol.Revision) *ProtocolError {
	const codeURLElicitationRequired = -32042
	replaced := *err // The handler may return the same error to other requests.
	switch {
	case err.Code == codeResourceNotFound && !rev.Has(protocol.NotFoundCode):
		replaced.Code = CodeInvalidParams
	case err.Code == codeURLElicitationRequired && rev.Has(protocol.RoundTrips):
		replaced.Code = CodeInternalError
	default:
		return err
	}
	return &replaced
}

func methodNotFound(r *Request) *ProtocolError {
	err := refuse(0, CodeMethodNotFound, "this server has no method %s", quote(r.Method()))
	if r.revision != protocol.Unknown {
		err.Message += " in protocol version " + r.revision.String()
	}
	return err
}
