// Package jsonrpc reads and writes the JSON-RPC messages of mcpgen's own client
// and proxy. The official SDK would add a sixth to the time that it takes to
// compile mcpgen, which every user waits for.
package jsonrpc

import (
	"bytes"
	"encoding/json"
	"errors"
)

// The error codes that mcpgen sends or looks for.
const (
	CodeMethodNotFound = -32601
	CodeInternalError  = -32603
)

// ID is a request's ID, as JSON. It is empty for a notification.
type ID string

// ParseID returns the ID that a JSON string or number stands for. For anything else it is empty.
func ParseID(raw []byte) ID {
	var text string
	var number json.Number
	switch {
	case string(raw) == "null":
	case json.Unmarshal(raw, &text) == nil:
		return StringID(text) // The other side may escape the same text in another way.
	case json.Unmarshal(raw, &number) == nil:
		return ID(number)
	}
	return ""
}

// StringID returns an ID that is a string.
func StringID(text string) ID {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return ID(quoted)
}

// Message is a *Request or a *Response.
type Message interface{ envelope() envelope }

// Request is a call, or a notification if it has no ID.
type Request struct {
	ID     ID
	Method string
	Params json.RawMessage
}

// IsCall reports whether the request needs a response.
func (r *Request) IsCall() bool { return r.ID != "" }

// Response has a result or an error.
type Response struct {
	ID     ID
	Result json.RawMessage
	Error  *Error
}

// Error is the error of a response.
type Error struct {
	Code    int64           `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// IsMethodNotFound reports whether err is or wraps the error for an unknown method.
func IsMethodNotFound(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal != nil && refusal.Code == CodeMethodNotFound
}

type envelope struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *Error          `json:"error,omitempty"`
}

const version = "2.0"

func (r *Request) envelope() envelope {
	return envelope{Version: version, ID: []byte(r.ID), Method: r.Method, Params: r.Params}
}

func (r *Response) envelope() envelope {
	return envelope{Version: version, ID: []byte(r.ID), Result: r.Result, Error: r.Error}
}

// EncodeMessage returns a message as one line, with no line break.
func EncodeMessage(message Message) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(message.envelope())
	return bytes.TrimSpace(line.Bytes()), err
}

// DecodeMessage reads a message, which shares no memory with data.
func DecodeMessage(data []byte) (Message, error) {
	var e envelope
	if err := json.Unmarshal(data, &e); err != nil {
		return nil, err
	}
	switch id := ParseID(e.ID); {
	case e.Version != version:
		return nil, errors.New(`the message lacks "jsonrpc":"2.0"`)
	case e.Method != "":
		return &Request{ID: id, Method: e.Method, Params: e.Params}, nil
	case id != "":
		return &Response{ID: id, Result: e.Result, Error: e.Error}, nil
	}
	return nil, errors.New("the message has neither a method nor an id")
}
