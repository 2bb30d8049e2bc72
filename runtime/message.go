package runtime

import (
	"bytes"
	"errors"
	"net/http"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// The keys of _meta that the protocol reserves.
const (
	metaRevision     = "io.modelcontextprotocol/protocolVersion"
	metaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	metaClientInfo   = "io.modelcontextprotocol/clientInfo"
	metaLogLevel     = "io.modelcontextprotocol/logLevel"
	metaServerInfo   = "io.modelcontextprotocol/serverInfo"
	metaSubscription = "io.modelcontextprotocol/subscriptionId"
)

// maxIDBytes limits ids and progress tokens, which are repeated in what is sent.
const maxIDBytes = 1024

// message is one incoming JSON-RPC message, with the members that calls need
// picked out in a single pass. Rarer members are found with param.
type message struct {
	raw, id rawJSON
	method  method
	// isResponse marks an answer to a request of the server's.
	isResponse bool

	name, uri, arguments, cursor rawJSON
	inputResponses, requestState rawJSON

	version, capabilities, logLevel, progressToken rawJSON
}

func (m *message) param(path ...string) rawJSON { return m.raw.get("params").get(path...) }

// subject returns the name or the URI that the request is about.
func (m *message) subject() rawJSON {
	if m.method == methodReadResource {
		return m.uri
	}
	return m.name
}

// envelopeReader holds what is needed only while a message is read.
type envelopeReader struct {
	jsonscan.Scanner
	jsonrpc, method, result, failure rawJSON
	hasParams, hasMeta               bool
	problem                          *ProtocolError
}

// parse reads raw, which it keeps. On an error, m.id is the id if one could be read.
func (m *message) parse(raw []byte, maxDepth int) *ProtocolError {
	m.raw = raw
	var e envelopeReader
	e.Reset(raw, maxDepth)
	if m.raw.isObject() {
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
	if m.id != nil && (!m.id.isID() || len(m.id) > maxIDBytes) {
		m.id = nil
		e.fail(invalidRequest("the id must be a string or an integer, of at most %d bytes", maxIDBytes))
	}
	m.isResponse = e.method == nil && (e.result != nil || e.failure != nil)
	m.method = parseMethod(e.method.text())
	switch {
	case e.problem != nil:
		return e.problem
	case string(e.jsonrpc.text()) != "2.0":
		return invalidRequest(`the message must have "jsonrpc":"2.0"`)
	case !m.isResponse && !e.method.isString():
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
		case metaRevision:
			e.take(&m.version, metaRevision)
		case metaCapabilities:
			e.take(&m.capabilities, metaCapabilities)
		case metaLogLevel:
			e.take(&m.logLevel, metaLogLevel)
		case "progressToken":
			e.take(&m.progressToken, "progressToken")
		default:
			e.Raw()
		}
	}
}

// take reads the next value into member. A repeated key is refused, since a
// proxy and the server might each believe a different one.
func (e *envelopeReader) take(member *rawJSON, key string) {
	value := e.Raw()
	switch {
	case e.Err() != nil:
	case *member != nil:
		e.failRepeated(key)
	default:
		*member = value
	}
}

// enter steps into the next value if it is an object, and else skips it.
func (e *envelopeReader) enter(seen *bool, key string) bool {
	if *seen {
		e.failRepeated(key)
	}
	*seen = true
	if e.Kind() == jsonscan.Object {
		return e.Object()
	}
	if rawJSON(e.Raw()).isSet() {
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

// trailingID finds the id of a message that cannot be read to its end, where
// the id is the last member. TypeScript clients write it there, and would
// otherwise wait for their timeout.
func trailingID(tail []byte) rawJSON {
	const key = `,"id":`
	tail, closed := bytes.CutSuffix(bytes.TrimSpace(tail), []byte("}"))
	at := bytes.LastIndex(tail, []byte(key))
	if !closed || at < 0 {
		return nil
	}
	id := rawJSON(bytes.TrimSpace(tail[at+len(key):]))
	if len(id) > maxIDBytes || jsonscan.Check(id, 1) != nil || !id.isID() {
		return nil
	}
	return id
}

// openResult begins the reply to a request. closeResult ends it.
func (r *Request) openResult(dst []byte) []byte {
	return append(append(append(dst, `{"jsonrpc":"2.0","id":`...), r.id...), `,"result":{`...)
}

// closeResult ends a complete result. meta is an object whose members go into _meta, or empty.
func (r *Request) closeResult(dst []byte, meta rawJSON) []byte {
	if !r.revision.stateless() {
		return append(appendJSON(dst, "_meta", meta), "}}"...)
	}
	return r.appendResultMeta(append(comma(dst), `"resultType":"complete"`...), meta)
}

func (r *Request) appendResultMeta(dst []byte, meta rawJSON) []byte {
	dst = append(dst, `,"_meta":{"`+metaServerInfo+`":`...)
	dst = append(dst, r.server.identity...)
	if meta != nil {
		dst = appendMembers(dst, meta, metaServerInfo)
	}
	return append(dst, "}}}"...)
}

// maxErrorBytes limits the message and the data of a JSON-RPC error.
const maxErrorBytes = 100 << 10

// appendError appends an error reply. With no id, the member is left out, as
// the revisions that describe such a reply ask.
func appendError(dst []byte, id rawJSON, err *ProtocolError) []byte {
	dst = appendJSON(append(dst, `{"jsonrpc":"2.0"`...), "id", id)
	dst = appendInt(openObject(dst, "error"), "code", int64(err.Code))
	dst = appendText(dst, "message", clip(err.Message, maxErrorBytes))
	if err.Data != "" {
		if data, invalid := compactJSON(err.Data); invalid == nil && len(data) <= maxErrorBytes {
			dst = appendJSON(dst, "data", data)
		} else {
			dst = appendText(dst, "data", clip(err.Data, maxErrorBytes))
		}
	}
	return append(dst, "}}"...)
}

// openNotification begins a notification and its params. Two braces end it.
func openNotification(name string) []byte {
	return openObject(appendText(append(make([]byte, 0, 256), `{"jsonrpc":"2.0"`...), "method", name), "params")
}

func cancellation(id rawJSON) []byte {
	return append(appendJSON(openNotification(methodNames[methodCancelled]), "requestId", id), "}}"...)
}
