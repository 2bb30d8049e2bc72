package dev

import (
	"encoding/json"

	"github.com/mcpgen/mcpgen/internal/command/jsonrpc"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

const (
	methodInitialized  = "notifications/initialized"
	methodCancelled    = "notifications/cancelled"
	methodListen       = "subscriptions/listen"
	methodAcknowledged = "notifications/subscriptions/acknowledged"

	// idPrefix starts the IDs of the proxy's own requests, so that they differ from the host's.
	idPrefix = "mcpgen-dev-"
)

// parse returns nil for JSON that is absent or invalid. The proxy passes such a message on, and its receiver reports it.
func parse(raw json.RawMessage) *jsontree.Value {
	value, _ := jsontree.Parse(raw)
	return value
}

func encode(message jsonrpc.Message) []byte {
	line, _ := jsonrpc.EncodeMessage(message) // Its parts are always valid JSON.
	return line
}

func notification(method string, params *jsontree.Value) *jsonrpc.Request {
	return &jsonrpc.Request{Method: method, Params: json.RawMessage(params.String())}
}

func serverExited(id jsonrpc.ID) []byte {
	return encode(&jsonrpc.Response{ID: id, Error: &jsonrpc.Error{
		Code: jsonrpc.CodeInternalError, Message: "the server exited before it answered; see the stderr of mcpgen dev",
	}})
}

func idValue(id jsonrpc.ID) *jsontree.Value { return parse([]byte(id)) }

// cancelledID returns the ID that a cancellation names. For any other message it is the zero ID, which no call has.
func cancelledID(request *jsonrpc.Request, params *jsontree.Value) jsonrpc.ID {
	if request.Method != methodCancelled {
		return ""
	}
	return jsonrpc.ParseID([]byte(params.Get("requestId").String()))
}
