package runtime_test

import (
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
)

func TestHeaderIsRequiredOnlyWhereItIsListed(t *testing.T) {
	t.Parallel()
	const (
		exact    = `{"type":"object","properties":{"key":{"type":"string","x-mcp-header":"Key"}}}`
		unlisted = `{"type":"object","properties":{"key":{"type":"string"}}}`
		listed   = `{"type":"object","properties":{"key":{"x-mcp-header":"Key","type":"string"}}}`
	)
	for _, test := range []struct {
		profile       runtime.Profile
		geminiSchema  string
		withoutHeader int
	}{
		{runtime.ProfileGemini, unlisted, 200},
		{runtime.ProfileGemini, listed, 400},
		{runtime.ProfileGemini, "", 400},
		{runtime.ProfilePortable, unlisted, 400},
	} {
		router := tools(runtime.Tool{
			Name: "routed", Handler: echo, InputSchema: exact,
			Headers:     []runtime.Header{{Name: "Key", Path: []string{"key"}}},
			Projections: []runtime.Projection{{Profile: runtime.ProfileGemini, InputSchema: test.geminiSchema}},
		})
		router.Profiles = []runtime.Profile{runtime.ProfileExact, runtime.ProfilePortable, runtime.ProfileGemini}
		server, err := runtime.NewServer(runtime.Options{Profile: test.profile}, router)
		if err != nil {
			t.Fatal(err)
		}
		c := connectHTTP(t, server, modern)
		for header, status := range map[string]int{"": test.withoutHeader, "west": 200, "east": 400} {
			c.post(status, c.toolCall("routed", `{"key":"west"}`), "Mcp-Param-Key", header)
		}
	}
}
