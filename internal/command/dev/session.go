package dev

import (
	"cmp"
	"slices"

	"github.com/mcpgen/mcpgen/internal/command/jsonrpc"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// listKinds are the capabilities that have lists which can change.
var listKinds = []string{"tools", "prompts", "resources"}

// listKeys maps each list method to the key of its result.
var listKeys = map[string]string{
	"tools/list": "tools", "prompts/list": "prompts",
	"resources/list": "resources", "resources/templates/list": "resourceTemplates",
}

// session is what the host has set up on its connection, which each new process must be told again.
type session struct {
	// setup holds the handshake, the log level and the subscriptions, in the order in which they came.
	setup []setupRequest
}

type setupRequest struct {
	*jsonrpc.Request
	params *jsontree.Value
}

// record takes note of a message from the host.
func (s *session) record(request *jsonrpc.Request, params *jsontree.Value) {
	forget := func(method string, matches func(setupRequest) bool) {
		s.setup = slices.DeleteFunc(s.setup, func(r setupRequest) bool { return r.Method == method && matches(r) })
	}
	// Only resources/subscribe has a URI. For the other methods, this matches any earlier request.
	sameURI := func(r setupRequest) bool { return r.params.Get("uri").Text() == params.Get("uri").Text() }
	switch request.Method {
	case "initialize", methodInitialized, "logging/setLevel", "resources/subscribe":
		forget(request.Method, sameURI)
		s.setup = append(s.setup, setupRequest{request, params})
	case "resources/unsubscribe":
		forget("resources/subscribe", sameURI)
	case methodListen:
		s.setup = append(s.setup, setupRequest{request, params})
	case methodCancelled:
		forget(methodListen, func(r setupRequest) bool { return r.ID == cancelledID(request, params) })
	}
}

// replay returns the messages that give a new process the same session.
func (s *session) replay(newID func() jsonrpc.ID) []*jsonrpc.Request {
	var requests []*jsonrpc.Request
	for _, r := range s.setup {
		request := &jsonrpc.Request{ID: r.ID, Method: r.Method, Params: r.Params}
		// A subscription keeps its ID, because its notifications carry that.
		if r.IsCall() && r.Method != methodListen {
			request.ID = newID()
		}
		requests = append(requests, request)
	}
	return requests
}

// listsChanged returns the notifications that say that every list has changed. After a handshake
// the host gets them unasked. In the stateless revision it gets those that it subscribed to.
func (s *session) listsChanged() []*jsonrpc.Request {
	var notifications []*jsonrpc.Request
	for _, r := range s.setup {
		for _, kind := range listKinds {
			method := "notifications/" + kind + "/list_changed"
			switch {
			case r.Method == methodInitialized:
				notifications = append(notifications, notification(method, jsontree.NewObject()))
			case r.Method == methodListen && r.params.Get("notifications").Get(kind+"ListChanged").IsTrue():
				notifications = append(notifications, notification(method, subscriptionParams(r.ID)))
			}
		}
	}
	return notifications
}

// acknowledgement accepts all that a subscriptions/listen request asks for, since a later build may offer it.
func acknowledgement(id jsonrpc.ID, params *jsontree.Value) *jsonrpc.Request {
	wanted := cmp.Or(params.Get("notifications"), jsontree.NewObject())
	return notification(methodAcknowledged, subscriptionParams(id).Set("notifications", wanted))
}

func subscriptionParams(id jsonrpc.ID) *jsontree.Value {
	return jsontree.NewObject().Set("_meta", jsontree.NewObject().Set("io.modelcontextprotocol/subscriptionId", idValue(id)))
}

// declareAllLists makes every server appear to have all the lists. A host reads
// the capabilities only once, so it would otherwise never see a server's first
// prompt or resource. It returns the result to send, or nil to send the response as it is.
func declareAllLists(method string, response *jsonrpc.Response, result *jsontree.Value) *jsontree.Value {
	if key := listKeys[method]; key != "" && jsonrpc.IsMethodNotFound(response.Error) {
		return jsontree.MustParse(`{"resultType":"complete","ttlMs":0,"cacheScope":"private"}`).Set(key, jsontree.NewArray())
	}
	capabilities := result.Get("capabilities")
	if method != "initialize" && method != "server/discover" || capabilities.Kind() != jsontree.Object {
		return nil
	}
	for _, kind := range listKinds {
		if capabilities.Get(kind).Kind() != jsontree.Object {
			capabilities.Set(kind, jsontree.NewObject())
		}
		capabilities.Get(kind).Set("listChanged", jsontree.NewBool(true))
	}
	return result
}
