package runtime_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

var resultDefinitions = map[string]string{
	"initialize": "InitializeResult", "server/discover": "DiscoverResult", "subscriptions/listen": "SubscriptionsListenResult",
	"tools/list": "ListToolsResult", "tools/call": "CallToolResult", "completion/complete": "CompleteResult",
	"prompts/list": "ListPromptsResult", "prompts/get": "GetPromptResult", "resources/read": "ReadResourceResult",
	"resources/list": "ListResourcesResult", "resources/templates/list": "ListResourceTemplatesResult",
}

var schemas struct {
	sync.Mutex
	compiler *jsonschema.Compiler
}

func TestTheSchemasRefuseAnEmptyResult(t *testing.T) {
	testenv.Data(t, "mcp-schema")
	for _, revision := range revisions {
		if err := definition(t, revision, "CallToolResult").Validate(map[string]any{}); err == nil {
			t.Errorf("the schema of %s accepts an empty result", revision)
		}
	}
}

// definition returns a type of a revision's official schema.
func definition(t *testing.T, revision, name string) *jsonschema.Schema {
	schemas.Lock()
	defer schemas.Unlock()
	if schemas.compiler == nil {
		schemas.compiler = jsonschema.NewCompiler()
	}
	folder := "#/definitions/"
	if revision >= legacy {
		folder = "#/$defs/"
	}
	schema, err := schemas.compiler.Compile(filepath.ToSlash(testenv.Data(t, "mcp-schema", revision+".json")) + folder + name)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// validate checks a message from the server against the schema of the client's revision.
func (c *client) validate(d doc) {
	c.t.Helper()
	var batch []json.RawMessage
	if json.Unmarshal([]byte(d), &batch) == nil {
		for _, item := range batch {
			c.validate(doc(item))
		}
		return
	}
	id, method := d.at("id"), d.at("method")
	if id == "" && method == "" && c.revision < legacy {
		return // These revisions have no form for an error whose id could not be read.
	}
	c.check("JSONRPCMessage", string(d))
	switch result := d.at("result"); {
	case method != "" && id != "":
		c.check("ServerRequest", string(d))
	case method != "":
		c.check("ServerNotification", string(d))
	case d.at("result.resultType") == "input_required":
		c.check("InputRequiredResult", result)
	case d.at("result.resultType") == "task":
		c.check("Result", result) // The rest is defined by the extension, which the conformance suite checks.
	case result != "" && resultDefinitions[c.methods[id]] != "":
		c.check(resultDefinitions[c.methods[id]], result)
	}
}

func (c *client) check(name, text string) {
	c.t.Helper()
	if os.Getenv("MCPGEN_TESTDATA") == "" {
		// The test's own assertions still run, and can fail it. If they hold, it ends as skipped.
		if !c.unvalidated {
			c.unvalidated = true
			c.t.Cleanup(func() { c.t.Skip("the messages were not checked against the MCP schemas; set MCPGEN_TESTDATA") })
		}
		return
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err == nil {
		err = definition(c.t, c.revision, name).Validate(value)
	}
	if err != nil {
		c.t.Errorf("not a valid %s in %s: %.600s\n%v", name, c.revision, text, err)
	}
}
