// Package taskstate defines the two JSON documents that a task store keeps for
// each task: the request, which never changes, and the state.
package taskstate

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// Format is the version of both documents. Stored tasks outlive a release, so
// raise it only for a change that an older server would misread, and keep reading the older formats.
const Format = 1

// Status is a task's status, as the protocol names it.
type Status string

// The statuses. The last three are final.
const (
	Working       Status = "working"
	InputRequired Status = "input_required"
	Completed     Status = "completed"
	Failed        Status = "failed"
	Cancelled     Status = "cancelled"
)

// State is the part of a task that changes.
type State struct {
	// Owner identifies the caller, and is empty for an anonymous one.
	Owner, Tool      string
	Created, Updated time.Time
	// ReadOnly is true if the tool was read-only on the server that received the call.
	ReadOnly bool
	// Ending is the final status, or empty until the task has one.
	Ending  Status
	Message string
	// Runs counts how many times the handler has been started.
	Runs int
	// Announced is true once the client may have the task's id.
	Announced bool
	// RoundTrip is true if the handler asked a question before that. The call then
	// gets the handler's input_required result, and the task is thrown away.
	RoundTrip bool
	// Questions holds the open questions, and Answers the answers so far, under the same keys.
	Questions, Answers map[string]rawjson.Value
	// Result is the result of a completed task, and Error the JSON-RPC error of a failed one.
	Result, Error rawjson.Value
}

// Status returns the status that a client sees.
func (s *State) Status() Status {
	switch {
	case s.Done():
		return s.Ending
	case len(s.Questions) > 0:
		return InputRequired
	}
	return Working
}

// Done reports whether the status is final.
func (s *State) Done() bool { return s.Ending != "" }

// End gives the task a final status, unless it has one.
func (s *State) End(status Status, message string, result, failure rawjson.Value) {
	if !s.Done() {
		s.Ending, s.Message, s.Result, s.Error = status, message, result, failure
		s.Questions, s.Answers = nil, nil
	}
}

// Answer closes a question. It does nothing unless that question is open.
func (s *State) Answer(key string, answer rawjson.Value) {
	if s.Questions[key] != nil {
		delete(s.Questions, key)
		s.Answers[key] = answer
	}
}

// Encode returns the state as JSON.
func (s *State) Encode() []byte {
	var w rawjson.Writer
	w.Object().Key("format").Int(Format)
	w.Key("owner").String(s.Owner)
	w.Key("tool").String(s.Tool)
	w.Key("readOnly").Bool(s.ReadOnly)
	w.Key("created").Int(s.Created.UnixMilli())
	w.Key("updated").Int(s.Updated.UnixMilli())
	w.OptionalString("ending", string(s.Ending))
	w.OptionalString("message", s.Message)
	w.Key("runs").Int(int64(s.Runs))
	w.Key("announced").Bool(s.Announced)
	w.Key("roundTrip").Bool(s.RoundTrip)
	writeMembers(w.Key("questions"), s.Questions)
	writeMembers(w.Key("answers"), s.Answers)
	w.OptionalJSON("result", s.Result)
	w.OptionalJSON("error", s.Error)
	return w.Close()
}

// Decode reads a state. The state refers to data.
func Decode(data []byte) (*State, error) {
	doc, err := read(data)
	if err != nil {
		return nil, err
	}
	return &State{
		Owner: doc["owner"].Str(), Tool: doc["tool"].Str(), ReadOnly: doc["readOnly"].IsTrue(),
		Created: time.UnixMilli(integer(doc["created"])), Updated: time.UnixMilli(integer(doc["updated"])),
		Ending: Status(doc["ending"].Str()), Message: doc["message"].Str(), Runs: int(integer(doc["runs"])),
		Announced: doc["announced"].IsTrue(), RoundTrip: doc["roundTrip"].IsTrue(),
		Questions: members(doc["questions"]), Answers: members(doc["answers"]),
		Result: doc["result"], Error: doc["error"],
	}, nil
}

// Request is what a server needs to run a task.
type Request struct {
	// Caller is nil for an anonymous caller.
	Caller *Caller
	// EarlierAnswers and FreshAnswers come from the round trips before the task. Each is an object, or nil.
	EarlierAnswers, FreshAnswers rawjson.Value
	// Message is a JSON-RPC request for tools/call.
	Message rawjson.Value
}

// Caller is all that is stored about who made a call.
type Caller struct {
	Subject   string
	Scopes    []string
	AllScopes bool
}

// Encode returns the request as JSON.
func (r *Request) Encode() []byte {
	var w rawjson.Writer
	w.Object().Key("format").Int(Format)
	if r.Caller != nil {
		w.Key("caller").Object().Key("subject").String(r.Caller.Subject)
		w.Key("scopes").Strings(r.Caller.Scopes)
		w.Key("allScopes").Bool(r.Caller.AllScopes)
		w.End()
	}
	w.OptionalJSON("earlierAnswers", r.EarlierAnswers)
	w.OptionalJSON("freshAnswers", r.FreshAnswers)
	w.Key("message").Raw(r.Message)
	return w.Close()
}

// DecodeRequest reads a request. The request refers to data.
func DecodeRequest(data []byte) (*Request, error) {
	doc, err := read(data)
	if err != nil {
		return nil, err
	}
	r := &Request{EarlierAnswers: doc["earlierAnswers"], FreshAnswers: doc["freshAnswers"], Message: doc["message"]}
	if caller := doc["caller"]; caller != nil {
		r.Caller = &Caller{Subject: caller.Get("subject").Str(), AllScopes: caller.Get("allScopes").IsTrue()}
		for scope := range caller.Get("scopes").Items() {
			r.Caller.Scopes = append(r.Caller.Scopes, scope.Str())
		}
	}
	return r, nil
}

func read(data []byte) (map[string]rawjson.Value, error) {
	// A document that was cut short would read as one with no owner, which anyone may fetch.
	if err := rawjson.CheckSyntax(data); err != nil {
		return nil, fmt.Errorf("the stored task is damaged: %w", err)
	}
	doc := members(data)
	if format := integer(doc["format"]); format != Format {
		return nil, fmt.Errorf("the stored task has format %d, and this server reads format %d; "+
			"upgrade every server that shares the store", format, Format)
	}
	return doc, nil
}

func members(object rawjson.Value) map[string]rawjson.Value {
	found := map[string]rawjson.Value{}
	for key, value := range object.Members() {
		found[string(key)] = value
	}
	return found
}

func writeMembers(w *rawjson.Writer, values map[string]rawjson.Value) {
	w.Object()
	for _, key := range slices.Sorted(maps.Keys(values)) {
		w.EscapedKey(key).Raw(values[key])
	}
	w.End()
}

// integer returns zero for a value that is not an integer.
func integer(value rawjson.Value) int64 {
	n, _ := strconv.ParseInt(string(value), 10, 64)
	return n
}
