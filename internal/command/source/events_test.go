package source_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// The server ends each stream before its reply, which the client must ask for by the last event's ID.
func TestURLResumesAStreamInItsSession(t *testing.T) {
	var replies sync.Map
	var ended atomic.Bool
	url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request, _ := jsontree.Parse(body)
		w.Header().Set("Content-Type", "text/event-stream")
		switch {
		case request.Get("method").Text() != "initialize" && r.Header.Get("Mcp-Session-Id") != "s1":
			w.WriteHeader(http.StatusBadRequest)
		case r.Method == http.MethodDelete:
			ended.Store(true)
		case r.Method == http.MethodGet:
			kept, _ := replies.Load(r.Header.Get("Last-Event-Id"))
			lines := strings.Replace(fmt.Sprint(kept), ",", ",\r\ndata:", 1)
			fmt.Fprintf(w, ": comment\r\n\r\nevent: other\r\ndata: no JSON\r\n\r\ndata: %s\r\n\r\n", lines)
		case request.Has("id"):
			id := request.Get("id").String()
			replies.Store(id, reply(request, ""))
			w.Header().Set("Mcp-Session-Id", "s1")
			fmt.Fprintf(w, "\ufeffid: %s\nretry: 1\ndata:\n\n", id)
		default:
			w.WriteHeader(http.StatusAccepted)
		}
	}))
	c, err := source.Read(t.Context(), source.Spec{Args: []string{url}})
	wantOddServer(t, c, err)
	if !ended.Load() {
		t.Error("the session was not ended")
	}
}

func TestURLThatGivesNoReply(t *testing.T) {
	for kind, want := range map[string]string{
		"text/event-stream": "without a reply", "application/json": "not JSON-RPC", "text/html": "is this an MCP endpoint?",
	} {
		url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind)
			fmt.Fprint(w, "<html>")
		}))
		_, err := source.Read(t.Context(), source.Spec{Args: []string{url}})
		wantError(t, err, want)
	}
}
