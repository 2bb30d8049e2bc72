package runtime

import (
	"bytes"
	"errors"
	"net/http"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// maxIDBytes limits ids and progress tokens, which the server repeats in its own messages.
const maxIDBytes = 1024

// message is one incoming JSON-RPC message. The members that most requests need
// are found in one pass over it. Use param to look up any other.
type message struct {
	raw, id rawjson.Value
	method  *method
	// isResponse is true for the client's answer to a request from the server.
	isResponse bool

	name, uri, arguments, cursor rawjson.Value
	inputResponses, requestState rawjson.Value

	version, capabilities, logLevel, progressToken rawjson.Value
	// claimed is the revision that version names, or Unknown.
	claimed protocol.Revision
}

func (m *message) param(path ...string) rawjson.Value { return m.raw.Get("params").Get(path...) }

// target returns the name or the URI that the request is about, or nil if its method has none.
func (m *message) target() rawjson.Value {
	switch m.method.nameParam {
	case "":
		return nil
	case "name":
		return m.name
	case "uri":
		return m.uri
	}
	return m.param(m.method.nameParam)
}

// claimsStateless reports whether _meta names a revision without sessions, or an unknown one.
func (m *message) claimsStateless() bool {
	return m.version != nil && !m.claimed.Has(protocol.Sessions)
}

// envelopeReader holds the state that is needed only while a message is parsed.
type envelopeReader struct {
	jsonscan.Scanner
	jsonrpc, method, result, failure rawjson.Value
	hasParams, hasMeta               bool
	problem                          *ProtocolError
}

// parseMessage fills in m, which keeps raw. On an error, m.id is the id if one could be read.
func parseMessage(m *message, raw []byte, maxDepth int) *ProtocolError {
	m.raw = raw
	var e envelopeReader
	e.Reset(raw, maxDepth)
	if m.raw.IsObject() {
		e.readMessage(m)
	} else {
		e.Raw()
		e.problem = invalidRequest("a message must be a JSON object")
	}
	if err := e.End(); err != nil {
		if m.id == nil {
			m.id = trailingID(raw)
		}
		e.problem = syntaxError(err, maxDepth)
	}
	if m.id != nil && (!m.id.IsID() || len(m.id) > maxIDBytes) {
		m.id = nil
		e.fail(invalidRequest("the id must be a string or an integer, of at most %d bytes", maxIDBytes))
	}
	m.isResponse = e.method == nil && (e.result != nil || e.failure != nil)
	m.method, m.claimed = findMethod(e.method.Text()), protocol.ParseRevision(m.version.Text())
	switch {
	case e.problem != nil:
		return e.problem
	case string(e.jsonrpc.Text()) != "2.0":
		return invalidRequest(`the message must have "jsonrpc":"2.0"`)
	case !m.isResponse && !e.method.IsString():
		return invalidRequest("the message must have a method, which is a string")
	}
	return nil
}

func checkSyntax(raw []byte, maxDepth int) *ProtocolError {
	var s jsonscan.Scanner
	s.Reset(raw, maxDepth)
	s.Raw()
	if err := s.End(); err != nil {
		return syntaxError(err, maxDepth)
	}
	return nil
}

func syntaxError(err error, maxDepth int) *ProtocolError {
	if errors.Is(err, jsonscan.ErrDepth) {
		return invalidRequest("the request is nested deeper than the limit of %d", maxDepth)
	}
	return refuse(http.StatusBadRequest, CodeParseError, "the message is not valid JSON: %v", err)
}

func (e *envelopeReader) readMessage(m *message) {
	e.Object()
	for key, ok := e.Key(); ok; key, ok = e.Key() {
		switch string(key) {
		case "jsonrpc":
			e.take(&e.jsonrpc, "jsonrpc")
		case "id":
			e.take(&m.id, "id")
		case "method":
			e.take(&e.method, "method")
		case "result":
			e.take(&e.result, "result")
		case "error":
			e.take(&e.failure, "error")
		case "params":
			if e.enter(&e.hasParams, "params") {
				e.readParams(m)
			}
		default:
			e.Raw()
		}
	}
}

func (e *envelopeReader) readParams(m *message) {
	for key, ok := e.Key(); ok; key, ok = e.Key() {
		switch string(key) {
		case "name":
			e.take(&m.name, "name")
		case "uri":
			e.take(&m.uri, "uri")
		case "arguments":
			e.take(&m.arguments, "arguments")
			if m.arguments.IsEmptyArray() {
				m.arguments = rawjson.Value("{}")
			}
		case "cursor":
			e.take(&m.cursor, "cursor")
		case "inputResponses":
			e.take(&m.inputResponses, "inputResponses")
		case "requestState":
			e.take(&m.requestState, "requestState")
		case "_meta":
			if e.enter(&e.hasMeta, "_meta") {
				e.readMeta(m)
			}
		default:
			e.Raw()
		}
	}
}

func (e *envelopeReader) readMeta(m *message) {
	for key, ok := e.Key(); ok; key, ok = e.Key() {
		switch string(key) {
		case protocol.MetaRevision:
			e.take(&m.version, protocol.MetaRevision)
		case protocol.MetaCapabilities:
			e.take(&m.capabilities, protocol.MetaCapabilities)
		case protocol.MetaLogLevel:
			e.take(&m.logLevel, protocol.MetaLogLevel)
		case "progressToken":
			e.take(&m.progressToken, "progressToken")
		default:
			e.Raw()
		}
	}
}

// take reads the next value into member. A repeated key is refused, because a
// proxy and the server might each use a different value.
func (e *envelopeReader) take(member *rawjson.Value, key string) {
	value := e.Raw()
	switch {
	case e.Err() != nil:
	case *member != nil:
		e.failRepeated(key)
	default:
		*member = value
	}
}

// enter steps into the next value if it is an object, and otherwise skips it.
func (e *envelopeReader) enter(seen *bool, key string) bool {
	if *seen {
		e.failRepeated(key)
	}
	*seen = true
	if e.Kind() == jsonscan.Object {
		return e.Object()
	}
	skipped := rawjson.Value(e.Raw())
	if skipped.IsSet() && !skipped.IsEmptyArray() {
		e.fail(refuse(http.StatusBadRequest, CodeInvalidParams, "%s must be an object", key))
	}
	return false
}

func (e *envelopeReader) failRepeated(key string) {
	e.fail(invalidRequest("the key %q appears twice", key))
}

func (e *envelopeReader) fail(problem *ProtocolError) {
	if e.problem == nil {
		e.problem = problem
	}
}

// trailingID finds the id of a message that cannot be parsed, if the id is its
// last member. TypeScript clients write it there, and without it they
// would wait until their timeout.
func trailingID(tail []byte) rawjson.Value {
	const key = `,"id":`
	tail, closed := bytes.CutSuffix(bytes.TrimSpace(tail), []byte("}"))
	at := bytes.LastIndex(tail, []byte(key))
	if !closed || at < 0 {
		return nil
	}
	id := rawjson.Value(bytes.TrimSpace(tail[at+len(key):]))
	if len(id) > maxIDBytes || jsonscan.Check(id, 1) != nil || !id.IsID() {
		return nil
	}
	return id
}
