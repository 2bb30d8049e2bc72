package clients

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// exchange holds the bytes sent each way on one stdio connection, or one HTTP request.
type exchange struct {
	sent, received recording
}

type recording struct {
	mu   sync.Mutex
	data []byte
}

func (r *recording) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.data = append(r.data, p...)
	return len(p), nil
}

// messages returns what was recorded, whether as lines of JSON or as server-sent events.
func (r *recording) messages() (all [][]byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for line := range bytes.Lines(r.data) {
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("data:")))
		if len(line) > 0 && line[0] != ':' && !bytes.HasPrefix(line, []byte("event:")) {
			all = append(all, line)
		}
	}
	return all
}

// resultTypes names each method's result in the protocol's schemas.
var resultTypes = map[string]string{
	"initialize":               "InitializeResult",
	"server/discover":          "DiscoverResult",
	"tools/list":               "ListToolsResult",
	"tools/call":               "CallToolResult",
	"resources/list":           "ListResourcesResult",
	"resources/templates/list": "ListResourceTemplatesResult",
	"resources/read":           "ReadResourceResult",
	"prompts/list":             "ListPromptsResult",
	"prompts/get":              "GetPromptResult",
	"completion/complete":      "CompleteResult",
}

type message struct {
	ID     json.RawMessage
	Method string
	Result json.RawMessage
}

// validate checks every message that the server sent in a session that ran script. It is
// a subtest, so that missing schema files skip only this check.
func validate(t *testing.T, revision string, script Script, exchanges []*exchange) {
	t.Helper()
	t.Run("schema", func(t *testing.T) {
		schema := schemaOf(t, revision)
		replies := 0
		for _, e := range exchanges {
			methods := map[string]string{}
			for _, line := range e.sent.messages() {
				var m message
				decode(t, line, &m)
				methods[string(m.ID)] = m.Method
			}
			for _, line := range e.received.messages() {
				var m message
				decode(t, line, &m)
				if err := schema.checkMessage(line, m, methods[string(m.ID)]); err != nil {
					t.Errorf("%.600s\n%v", line, err)
				}
				replies++
			}
		}
		if replies <= len(script) {
			t.Errorf("recorded %d replies, for a handshake and %d steps", replies, len(script))
		}
	})
}

// protocolSchema is the schema file of one revision.
type protocolSchema struct {
	mu          sync.Mutex
	compiler    *jsonschema.Compiler
	definitions string
}

var schemas sync.Map // revision to *protocolSchema

func schemaOf(t *testing.T, revision string) *protocolSchema {
	t.Helper()
	path, err := filepath.Abs(testenv.Data(t, "mcp-schema", revision+".json"))
	if err != nil {
		t.Fatal(err)
	}
	schema := &protocolSchema{compiler: jsonschema.NewCompiler(), definitions: path + "#/$defs/"}
	if revision < "2025-11-25" {
		schema.definitions = path + "#/definitions/"
	}
	shared, _ := schemas.LoadOrStore(revision, schema)
	return shared.(*protocolSchema)
}

// checkMessage checks a message from the server. For a reply, method is that of the request.
func (p *protocolSchema) checkMessage(line []byte, m message, method string) error {
	err := p.check("JSONRPCMessage", line)
	switch {
	case m.Method != "":
		return errors.Join(err, p.check("ServerNotification", line))
	case m.Result == nil:
		return err
	case resultTypes[method] == "":
		return fmt.Errorf("a reply to the unexpected method %q", method)
	}
	return errors.Join(err, p.check(resultTypes[method], m.Result))
}

func (p *protocolSchema) check(definition string, data []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	schema, err := p.compiler.Compile(p.definitions + definition)
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}
