package runtime

import (
	"net/http"
	"slices"
	"strings"
)

// headersToCheck returns the mirrored headers that a call must agree with.
// The gemini profile lists no x-mcp-header, so its clients cannot know that
// they should send any. For them, only the headers that were sent are checked.
func (t *Tool) headersToCheck(profile Profile, sent http.Header) []Header {
	if profile != ProfileGemini {
		return t.Headers
	}
	// The keyword is still listed for a tool that was written by hand, that
	// gemini cannot express, or that an earlier mcpgen generated.
	listed, _ := t.schemas(profile)
	if listed == t.InputSchema || strings.Contains(listed, `"x-mcp-header"`) {
		return t.Headers
	}
	return slices.DeleteFunc(slices.Clone(t.Headers), func(h Header) bool {
		return len(sent.Values(headerParam+h.Name)) == 0
	})
}
