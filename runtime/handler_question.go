package runtime

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// questionKind is a request that a server makes of a client. Its value is the method.
type questionKind string

const (
	askElicitation questionKind = "elicitation/create"
	askSampling    questionKind = "sampling/createMessage"
	askRoots       questionKind = "roots/list"
)

func (k questionKind) capability() string {
	name, _, _ := strings.Cut(string(k), "/")
	return name
}

func (k questionKind) declaredIn(capabilities rawjson.Value) bool {
	declared := capabilities.Get(k.capability())
	if k == askElicitation && declared.Get("url") != nil {
		return declared.Get("form").IsObject()
	}
	return declared.IsObject()
}

func (k questionKind) supportedBy(r *Request) bool {
	return k.declaredIn(r.capabilities) && (k != askElicitation || r.revision.Has(protocol.Elicitation))
}

// requestToAsk returns the request of ctx, if its client can answer this kind of question.
func requestToAsk(ctx context.Context, kind questionKind) (*Request, error) {
	r, err := askingRequest(ctx, kind)
	if err != nil || kind.supportedBy(r) {
		return r, err
	}
	required := "{}"
	if kind == askElicitation {
		required = `{"form":{}}`
	}
	return nil, missingCapability(r, kind.capability(), fmt.Sprintf(`{%q:%s}`, kind.capability(), required))
}

// askingRequest returns the request of ctx, if it is one that can carry questions.
func askingRequest(ctx context.Context, kind questionKind) (*Request, error) {
	r, name := RequestFrom(ctx), kind.capability()
	if r == nil || !r.method.runsHandler {
		return nil, fmt.Errorf("%s needs the context of a client's call to a tool, a prompt or a resource", name)
	}
	if _, local := r.transport.(localTransport); local {
		return nil, fmt.Errorf("%s is not available to a tool that another SDK's server serves", name)
	}
	return r, nil
}

// missingCapability returns the error for a client that lacks a capability. required is that capability as JSON.
func missingCapability(r *Request, name, required string) error {
	message := "the client has not declared the " + name + " capability"
	if !r.revision.Has(protocol.RoundTrips) {
		return errors.New(message)
	}
	return &ProtocolError{Code: codeMissingCapability, Message: message, Data: `{"requiredCapabilities":` + required + `}`}
}

// malformedAnswer returns a protocol error if the answer was part of the request, and else a plain one.
func malformedAnswer(r *Request, name, needs string) error {
	err := invalidParams("the answer to %s must have %s", quote(name), needs)
	if !r.revision.Has(protocol.RoundTrips) {
		return errors.New(err.Message)
	}
	return err
}

// ask returns the client's answer to a question. name identifies it among the handler's questions.
func ask(ctx context.Context, r *Request, name string, kind questionKind, params []byte) (rawjson.Value, error) {
	if limit := r.server.opts.MaxReplyBytes; len(params) > limit {
		return nil, fmt.Errorf("the question %q is larger than the reply limit of %d bytes", name, limit)
	}
	if r.revision.Has(protocol.RoundTrips) {
		// Without this check, a handler that asks until it likes the answer would loop forever.
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		question := newQuestion(kind, params).Close()
		if run := taskRunOf(r); run != nil {
			return run.ask(ctx, r, name, question)
		}
		return roundOf(r).lookUp(name, question)
	}
	return askUntilComplete(params, func() (rawjson.Value, error) { return askAndWait(ctx, r, kind, params) })
}

// askUntilComplete asks again while the answer to a form lacks a required field.
func askUntilComplete(params rawjson.Value, askOnce func() (rawjson.Value, error)) (rawjson.Value, error) {
	// The client decides how often to retry a round trip. Here the server must give up by itself.
	const maxAttempts = 3
	for attempt := 1; ; attempt++ {
		answer, err := askOnce()
		if err != nil || attempt == maxAttempts || !lacksRequiredField(params, answer) {
			return answer, err
		}
	}
}

// newQuestion returns a writer with the method and the params of a question, in an open object.
func newQuestion(kind questionKind, params []byte) *rawjson.Writer {
	w := new(rawjson.Writer)
	w.Object().Key("method").String(string(kind))
	w.Key("params").Raw(params)
	return w
}

// lacksRequiredField reports whether an answer accepts a form but leaves out a field that it requires.
func lacksRequiredField(params, answer rawjson.Value) bool {
	if answer.Get("action").Str() != string(ActionAccept) {
		return false
	}
	content := answer.Get("content")
	for field := range params.Get("requestedSchema", "required").Items() {
		if !content.Get(field.Str()).IsSet() {
			return true
		}
	}
	return false
}

// askAndWait sends a JSON-RPC request to the client of a session, and waits for its response.
func askAndWait(ctx context.Context, r *Request, kind questionKind, params []byte) (rawjson.Value, error) {
	id := rand.Text() // It is random so that no two replicas wait for the same id.
	request := newQuestion(kind, params)
	request.Key("id").String(id)
	request.Key("jsonrpc").String("2.0")
	responses, forget := r.session.expect(id)
	defer forget()
	err := r.outbox.send(ctx, request.Close())
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	select {
	case response := <-responses:
		return response.result(kind)
	case <-r.transport.gone():
		// The answer may have been the last thing that the client sent.
		select {
		case response := <-responses:
			return response.result(kind)
		default:
			return nil, errClientGone
		}
	case <-r.transport.draining():
		err = errors.New("the server is stopping")
	case <-ctx.Done():
		err = ctx.Err()
	case <-time.After(r.server.opts.StateTTL):
		err = fmt.Errorf("the client did not answer %s within %s", kind, r.server.opts.StateTTL)
	}
	r.outbox.withdraw(id)
	return nil, err
}

// response is a client's JSON-RPC response to a question.
type response struct {
	raw rawjson.Value
	// unreadable says why the message could not be read, or is nil.
	unreadable *ProtocolError
}

func (r response) result(kind questionKind) (rawjson.Value, error) {
	if r.unreadable != nil {
		return nil, fmt.Errorf("the client's answer to %s could not be read: %v", kind, r.unreadable)
	}
	if failure := r.raw.Get("error"); failure.IsSet() {
		return nil, fmt.Errorf("the client refused %s: %s", kind, quote(failure.Get("message").Text()))
	}
	return r.raw.Get("result"), nil
}
