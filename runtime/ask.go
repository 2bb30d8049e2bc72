package runtime

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// ask is a request that a server makes of a client. Its value is the method.
type ask string

const (
	askElicitation ask = "elicitation/create"
	askSampling    ask = "sampling/createMessage"
	askRoots       ask = "roots/list"
)

func (a ask) capability() string {
	name, _, _ := strings.Cut(string(a), "/")
	return name
}

func (a ask) declaredIn(capabilities rawJSON) bool {
	declared := capabilities.get(a.capability())
	if a == askElicitation && declared.get("url") != nil {
		return declared.get("form").isObject()
	}
	return declared.isObject()
}

func (r *Request) clientCan(a ask) bool {
	return a.declaredIn(r.capabilities) && (a != askElicitation || r.revision >= revision20250618)
}

// askable returns the request of ctx, if its client can be asked a.
func askable(ctx context.Context, a ask) (*Request, error) {
	r := RequestFrom(ctx)
	switch {
	case r == nil || !r.method.hasHandler():
		return nil, fmt.Errorf("%s needs the context of a client's call to a tool, a prompt or a resource", a.capability())
	case r.clientCan(a):
		return r, nil
	case r.link == nil:
		return nil, fmt.Errorf("%s is not available to a tool that another SDK's server serves", a.capability())
	}
	message := "the client has not declared the " + a.capability() + " capability"
	if !r.revision.stateless() {
		return nil, errors.New(message)
	}
	required := "{}"
	if a == askElicitation {
		required = `{"form":{}}`
	}
	return nil, &ProtocolError{
		Code: codeMissingCapability, Message: message,
		Data: fmt.Sprintf(`{"requiredCapabilities":{%q:%s}}`, a.capability(), required),
	}
}

func (r *Request) malformedAnswer(name, needs string) error {
	err := invalidParams("the answer to %s must have %s", quote(name), needs)
	if !r.revision.stateless() {
		return errors.New(err.Message)
	}
	return err
}

// ask returns the client's result.
func (r *Request) ask(ctx context.Context, name string, a ask, params []byte) (rawJSON, error) {
	if limit := r.server.opts.MaxReplyBytes; len(params) > limit {
		return nil, fmt.Errorf("the question %q is larger than the reply limit of %d bytes", name, limit)
	}
	question := appendJSON(appendText([]byte{'{'}, "method", string(a)), "params", rawJSON(params))
	if r.revision.stateless() {
		// A handler that asks until it likes the answer gets the same one for ever.
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return r.roundInputs().lookUp(name, append(question, '}'))
	}
	// Random, so that no two replicas wait for the same id.
	id := rand.Text()
	response, forget := r.session.expect(id)
	defer forget()
	if err := r.send(append(appendText(question, "id", id), `,"jsonrpc":"2.0"}`...)); err != nil {
		return nil, err
	}
	var err error
	select {
	case message := <-response:
		return resultOf(message, a)
	case <-r.link.gone():
		// The answer may have been the last thing that the client sent.
		select {
		case message := <-response:
			return resultOf(message, a)
		default:
			return nil, errClientGone
		}
	case <-r.draining:
		err = errors.New("the server is stopping")
	case <-ctx.Done():
		err = ctx.Err()
	case <-time.After(r.server.opts.StateTTL):
		err = fmt.Errorf("the client did not answer %s within %s", a, r.server.opts.StateTTL)
	}
	r.withdraw(id)
	return nil, err
}

// withdraw lets the client close the dialog of a question that no one waits for.
func (r *Request) withdraw(id string) {
	r.sending.Lock()
	defer r.sending.Unlock()
	if !r.replied {
		_ = r.link.send(cancellation(appendString(nil, id))) // It is a courtesy.
	}
}

func resultOf(response *Request, a ask) (rawJSON, error) {
	if response.refusal != nil {
		return nil, fmt.Errorf("the client's answer to %s could not be read: %v", a, response.refusal)
	}
	if failure := response.raw.get("error"); failure.isSet() {
		return nil, fmt.Errorf("the client refused %s: %s", a, quote(failure.get("message").text()))
	}
	return response.raw.get("result"), nil
}

// inputs is the questions and answers of one round of a multi-round-trip request.
type inputs struct {
	mu sync.Mutex
	// earlier came in the request state, and outranks what is fresh in this round.
	earlier, fresh rawJSON
	// asked holds this run's questions, and used the answers that it has read.
	asked, used map[string]rawJSON
	pending     bool
}

func (r *Request) roundInputs() *inputs {
	if r.inputs.Load() == nil {
		r.inputs.CompareAndSwap(nil, &inputs{asked: map[string]rawJSON{}, used: map[string]rawJSON{}})
	}
	return r.inputs.Load()
}

func (in *inputs) lookUp(name string, question rawJSON) (rawJSON, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if first, ok := in.asked[name]; ok && !bytes.Equal(first, question) {
		// It would get the answer to the first, which could be a consent to something else.
		return nil, fmt.Errorf("two different questions are named %q; give each a name of its own", name)
	}
	in.asked[name] = question
	answer := in.earlier.get(name)
	if answer == nil {
		answer = in.fresh.get(name)
	}
	if answer == nil {
		in.pending = true
		return nil, ErrInputRequired
	}
	in.used[name] = answer
	return answer, nil
}

// readAnswers takes in what a retried request carries.
func (r *Request) readAnswers() error {
	if !r.revision.stateless() || r.inputResponses == nil && r.requestState == nil {
		return nil
	}
	if r.inputResponses != nil && !r.inputResponses.isObject() {
		return invalidParams("inputResponses must be an object")
	}
	in := r.roundInputs()
	in.fresh = r.inputResponses
	if r.requestState == nil {
		return nil
	}
	state, _, err := r.server.signer.verify(r.requestState.str(), r.stateBindings()...)
	if err != nil {
		return invalidParams("the requestState is not valid: %v; send the request again without it", err)
	}
	in.earlier = state
	return nil
}

func (r *Request) stateBindings() []string {
	arguments := r.arguments
	if !arguments.isSet() {
		arguments = rawJSON("{}")
	}
	var s jsonscan.Scanner
	s.Reset(arguments, trustedDepth)
	sum := digest(&s)
	return []string{"state", r.caller.subject(), methodNames[r.method], r.subject().str(), string(sum[:])}
}

type hash = [sha256.Size]byte

// digest hashes the next value, whatever its spacing, escapes and order of
// keys: a client may write the same arguments differently when it retries.
func digest(s *jsonscan.Scanner) (sum hash) {
	switch s.Kind() {
	case jsonscan.Object:
		var members []hash
		s.Object()
		for key, ok := s.Key(); ok; key, ok = s.Key() {
			members = append(members, hashPair(':', sha256.Sum256(key), digest(s)))
		}
		slices.SortFunc(members, func(a, b hash) int { return bytes.Compare(a[:], b[:]) })
		sum[0] = '{'
		for _, member := range members {
			sum = hashPair('{', sum, member)
		}
	case jsonscan.Array:
		for s.Array(); s.Item(); {
			sum = hashPair('[', sum, digest(s))
		}
	case jsonscan.String:
		sum = hashPair('"', sum, sha256.Sum256(s.Text()))
	default:
		sum = sha256.Sum256(s.Raw())
	}
	return sum
}

// hashPair hashes two hashes, with a tag for how they belong together.
func hashPair(tag byte, a, b hash) hash {
	both := [1 + 2*sha256.Size]byte{tag}
	copy(both[1:], a[:])
	copy(both[1+sha256.Size:], b[:])
	return sha256.Sum256(both[:])
}

// awaitsInput reports whether the handler asked something that has no answer yet.
func (r *Request) awaitsInput() bool {
	in := r.inputs.Load()
	if in == nil {
		return false
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.pending
}

// inputRequiredOr answers with the handler's questions, or else fails with its error.
func (r *Request) inputRequiredOr(dst []byte, err error) ([]byte, error) {
	if _, ok := errors.AsType[*ProtocolError](err); !ok && r.awaitsInput() {
		return r.appendInputRequired(dst), nil
	}
	return nil, err
}

func (r *Request) appendInputRequired(dst []byte) []byte {
	in := r.inputs.Load()
	in.mu.Lock()
	defer in.mu.Unlock()
	maps.DeleteFunc(in.asked, func(name string, _ rawJSON) bool { return in.used[name] != nil })
	// An answer that this run did not reach may still be needed by the next.
	for name, answer := range in.earlier.members() {
		in.used[string(name)] = answer
	}
	state := r.server.signer.sign(appendObject(nil, in.used), time.Now().Add(r.server.opts.StateTTL), r.stateBindings()...)
	dst = appendObject(append(r.openResult(dst), `"resultType":"input_required","inputRequests":`...), in.asked)
	return r.appendResultMeta(appendText(dst, "requestState", state), nil)
}

func appendObject(dst []byte, members map[string]rawJSON) []byte {
	dst = append(dst, '{')
	for _, name := range slices.Sorted(maps.Keys(members)) {
		dst = appendMember(dst, name, members[name])
	}
	return append(dst, '}')
}
