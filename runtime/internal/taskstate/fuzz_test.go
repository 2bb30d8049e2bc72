package taskstate_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
	"github.com/mcpgen/mcpgen/runtime/internal/taskstate"
)

// FuzzStored reads any bytes as a stored state and as a stored request. What is
// read must agree with encoding/json, and must not change when it is stored again.
func FuzzStored(f *testing.F) {
	for _, seed := range []string{
		`{"format":1,"owner":"a\u0000\"é","tool":"t","readOnly":true,"created":1767225600000,"updated":-1,"runs":2,` +
			`"message":"m","announced":true,"roundTrip":false,"questions":{"a\n":{"method":"roots/list"}},"answers":{"":null}}`,
		`{"format":1,"ending":"failed","result":{"content":[]},"error":{"code":1,"message":"no"}}`,
		`{"format":1,"caller":{"subject":"s","scopes":["a","b c"],"allScopes":true},` +
			`"earlierAnswers":{},"freshAnswers":{"a":1},"message":{"id":0}}`,
		`{"format":1,"error":{"code" : 1}}`, `{"format":2}`, `{"format":1,"owner":"a`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		state, stateErr := taskstate.Decode(data)
		request, requestErr := taskstate.DecodeRequest(data)
		if !json.Valid(data) && (stateErr == nil || requestErr == nil) {
			t.Fatalf("damaged JSON gives %v and %v", stateErr, requestErr)
		}
		var reference map[string]json.RawMessage
		if rawjson.Check(data) != nil || json.Unmarshal(data, &reference) != nil || data[0] != '{' {
			return // Encode never writes it.
		}
		if known := string(reference["format"]) == "1"; known != (stateErr == nil) || known != (requestErr == nil) {
			t.Fatalf("the format %s gives %v and %v", reference["format"], stateErr, requestErr)
		}
		if stateErr != nil {
			return
		}
		var owner string
		_ = json.Unmarshal(reference["owner"], &owner) // Anything but a string leaves it empty.
		if state.Owner != owner || string(state.Result) != string(reference["result"]) {
			t.Errorf("got the owner %q and the result %s", state.Owner, state.Result)
		}
		checkStoredAgain(t, state, taskstate.Decode)
		if request.Message != nil {
			checkStoredAgain(t, request, taskstate.DecodeRequest)
		}
	})
}

func checkStoredAgain[T interface{ Encode() []byte }](t *testing.T, document T, decode func([]byte) (T, error)) {
	t.Helper()
	stored := document.Encode()
	again, err := decode(stored)
	if err != nil || !json.Valid(stored) {
		t.Fatalf("it was stored as %s; error: %v", stored, err)
	}
	// Storing drops the space between the tokens of a result.
	compact := cmp.Transformer("compact", func(v rawjson.Value) string { return string(jsonscan.AppendCompact(nil, []byte(v))) })
	if diff := cmp.Diff(document, again, compact); diff != "" {
		t.Errorf("it changed when it was stored as %s:\n%s", stored, diff)
	}
}
