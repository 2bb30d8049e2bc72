package runtime

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// The request state is a JSON object with the answers so far, by name. Under
// digestsKey it also has the digest of each question, as the client last saw it.
const digestsKey = "\x00questions"

// round holds the questions and answers of one run of a handler, in a revision
// where the client repeats its request to deliver the answers.
type round struct {
	mu sync.Mutex
	// earlier holds the answers from the signed request state, and fresh those
	// from inputResponses. If both have a name, the earlier answer wins.
	earlier, fresh rawjson.Value
	// asked holds the questions of this run, and used the answers that it has read.
	asked, used map[string]rawjson.Value
	// pending is true if a question has no answer.
	pending bool
}

func roundOf(r *Request) *round {
	if r.round.Load() == nil {
		r.round.CompareAndSwap(nil, &round{asked: map[string]rawjson.Value{}, used: map[string]rawjson.Value{}})
	}
	return r.round.Load()
}

// lookUp returns the answer to a question, or else ErrInputRequired.
func (rd *round) lookUp(name string, question rawjson.Value) (rawjson.Value, error) {
	rd.mu.Lock()
	defer rd.mu.Unlock()
	if first, ok := rd.asked[name]; ok && !bytes.Equal(first, question) {
		// The second would get the answer to the first, which could be consent to something else.
		return nil, fmt.Errorf("two different questions are named %q; give each a name of its own", name)
	}
	rd.asked[name] = question
	answer := rd.earlier.Get(name)
	if answer == nil {
		answer = rd.fresh.Get(name)
	}
	// An answer to a question that has changed since, such as consent to delete fewer files, does not count.
	previous := rd.earlier.Get(digestsKey, name)
	changed := previous != nil && !bytes.Equal(previous, digestOf(question))
	if answer == nil || changed || lacksRequiredField(question.Get("params"), answer) {
		rd.pending = true
		return nil, ErrInputRequired
	}
	rd.used[name] = answer
	return answer, nil
}

// readAnswers reads the answers that a repeated request carries.
func readAnswers(r *Request) error {
	if r.inputResponses == nil && r.requestState == nil || !r.revision.Has(protocol.RoundTrips) {
		return nil
	}
	if r.inputResponses != nil && !r.inputResponses.IsObject() {
		return invalidParams("inputResponses must be an object")
	}
	rd := roundOf(r)
	rd.fresh = r.inputResponses
	if r.requestState == nil {
		return nil
	}
	state, _, err := r.server.signer.Verify(r.requestState.Str(), stateBindings(r)...)
	if err != nil {
		return invalidParams("the requestState is not valid: %v; send the request again without it", err)
	}
	rd.earlier = state
	return nil
}

// stateBindings ties request state to one caller, method, item and set of arguments.
// It uses a digest because a client may write the same arguments differently when it retries.
func stateBindings(r *Request) []string {
	arguments := r.arguments
	if !arguments.IsSet() {
		arguments = rawjson.Value("{}")
	}
	sum := arguments.Digest()
	return []string{"state", r.caller.identity(), r.method.name, r.target().Str(), string(sum[:])}
}

// awaitsInput reports whether the handler asked something that has no answer yet.
func awaitsInput(r *Request) bool {
	rd := r.round.Load()
	if rd == nil {
		return false
	}
	rd.mu.Lock()
	defer rd.mu.Unlock()
	return rd.pending
}

// inputRequiredOr writes the handler's open questions as the result. If there are none, it returns err.
func inputRequiredOr(r *Request, w *reply, err error) error {
	if isProtocolError(err) || !awaitsInput(r) {
		return err
	}
	writeInputRequired(r, w)
	return nil
}

func writeInputRequired(r *Request, w *reply) {
	rd := r.round.Load()
	rd.mu.Lock()
	defer rd.mu.Unlock()
	state := rd.nextState()
	maps.DeleteFunc(rd.asked, func(name string, _ rawjson.Value) bool { return rd.used[name] != nil })
	expiry := time.Now().Add(r.server.opts.StateTTL)
	w.resultType("input_required")
	w.Key("inputRequests").Raw(sortedObject(rd.asked))
	w.Key("requestState").String(r.server.signer.Sign(state, expiry, stateBindings(r)...))
}

func (rd *round) nextState() rawjson.Value {
	state, digests := maps.Clone(rd.used), map[string]rawjson.Value{}
	// The next run may reach a question that this run did not.
	for name, answer := range rd.earlier.Members() {
		if rd.asked[string(name)] == nil {
			state[string(name)] = answer
		}
	}
	for name, digest := range rd.earlier.Get(digestsKey).Members() {
		digests[string(name)] = digest
	}
	for name, question := range rd.asked {
		digests[name] = digestOf(question)
	}
	state[digestsKey] = sortedObject(digests)
	return sortedObject(state)
}

// digestOf returns a JSON string that identifies a question.
func digestOf(question rawjson.Value) rawjson.Value {
	sum := question.Digest()
	var w rawjson.Writer
	w.Base64(sum[:])
	return w.Bytes()
}

func sortedObject(members map[string]rawjson.Value) rawjson.Value {
	var w rawjson.Writer
	w.Object()
	for _, name := range slices.Sorted(maps.Keys(members)) {
		w.EscapedKey(name).Raw(members[name])
	}
	return w.Close()
}
