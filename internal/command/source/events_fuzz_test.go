package source

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	sdk "github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/mcpgen/mcpgen/internal/command/jsonrpc"
)

// readEvents returns the words of each event's data. Spacing does not matter, since the data is JSON.
func (e *eventReader) readEvents(body io.Reader) (events []string) {
	for e.open(body); e.next(); {
		events = append(events, words(string(e.data)))
	}
	return events
}

func words(text string) string { return strings.Join(strings.Fields(text), " ") }

// FuzzReplies takes any text as an event stream, as the data of events, and as a JSON-RPC message.
func FuzzReplies(f *testing.F) {
	for i, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"result":{"a":"<"}}`,
		"{\"jsonrpc\":\"2.0\",\r\n\"id\":\"\\u0061\",\n\n\"error\":{\"code\":-32601,\"message\":\"m\",\"data\":[]}}",
		`{"jsonrpc":"2.0","id":9007199254740993,"method":"roots/list","params":{}}`,
		`{"jsonrpc":"2.0","id":null,"method":"notifications/progress"}`,
		"\ufeff: comment\r\nretry: 10\r\nid: 7\r\nevent: other\r\ndata\r\ndata: a\r\n\r\ndata:b",
	} {
		f.Add(seed, uint(10*i+5), i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, text string, cut uint, crlf bool) {
		if events := new(eventReader).readEvents(strings.NewReader(text)); slices.Contains(events, "") {
			t.Errorf("an event has no data: %q", events)
		}
		if words(text) != "" {
			checkResuming(t, text, cut, crlf)
		}
		checkMessage(t, []byte(text))
	})
}

// checkResuming sends data in two events, and breaks the connection after cut bytes.
// A client that resumes from the last ID must get each event once.
func checkResuming(t *testing.T, data string, cut uint, crlf bool) {
	t.Helper()
	streamAfter := func(lastID string) string {
		var stream string
		for _, id := range []string{"10", "11"} {
			if id > lastID {
				stream += fmt.Sprintf("id: %s\nevent: message\ndata: %s\n\n", id, strings.ReplaceAll(data, "\n", "\ndata: "))
			}
		}
		if crlf {
			return strings.ReplaceAll(stream, "\n", "\r\n")
		}
		return stream
	}
	var e eventReader
	whole := streamAfter("")
	first := whole[:cut%uint(len(whole))]
	got := e.readEvents(io.MultiReader(strings.NewReader(first), iotest.ErrReader(io.ErrUnexpectedEOF)))
	got = append(got, e.readEvents(strings.NewReader(streamAfter(e.lastID)))...)
	if want := []string{words(data), words(data)}; !slices.Equal(got, want) {
		t.Errorf("with a break after %q, got %q, want %q", first, got, want)
	}
}

// checkMessage checks that a message that is passed on, as mcpgen dev does, is one line
// that keeps its meaning, both for this package and for the official SDK.
func checkMessage(t *testing.T, data []byte) {
	t.Helper()
	message, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		return
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil || strings.ContainsAny(string(line), "\r\n") {
		t.Fatalf("it became %q; error: %v", line, err)
	}
	again, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	if second, _ := jsonrpc.EncodeMessage(again); string(second) != string(line) {
		t.Errorf("%s became %s", line, second)
	}
	theirs, err := sdk.DecodeMessage(line)
	if err != nil {
		return // for example, its ID is a number too large for a float
	}
	if ours, want := reflect.TypeOf(message).Elem().Name(), reflect.TypeOf(theirs).Elem().Name(); ours != want {
		t.Errorf("%s is a %s, and for the SDK a %s", line, ours, want)
	}
}
