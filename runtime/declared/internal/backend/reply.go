package backend

import (
	"encoding/base64"
	"mime"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

var (
	textualType = regexp.MustCompile(`^text/|(json|xml|javascript|yaml|csv|urlencoded)$`)
	pagingLink  = regexp.MustCompile(`(?i)\brel\s*=\s*("[^"]*)?\b(next|prev|previous|first|last)\b`)
)

// newResult returns the result of a successful reply.
func newResult(header http.Header, body []byte, hidden *secrets) run.Result {
	var result run.Result
	switch text := hidden.reply(textOf(header, body)); {
	case strings.TrimSpace(text) == "":
		result.JSON = []byte("null")
	case run.IsJSON([]byte(text)):
		result.JSON = jsonscan.AppendCompact(nil, text)
	case utf8.ValidString(text):
		result.Text = text
	default:
		var binary run.Object
		binary.Add("content_type", run.Value{Kind: spec.String, Text: header.Get("Content-Type")})
		binary.Add("base64", run.Value{Kind: spec.String, Text: base64.StdEncoding.EncodeToString([]byte(text))})
		result.JSON = []byte(binary.JSON())
	}
	if link := strings.Join(header.Values("Link"), ", "); pagingLink.MatchString(link) {
		result.Link = hidden.reply(link)
	}
	return result
}

// textOf converts a textual body from its charset to UTF-8. A body that is already
// UTF-8 text is left alone, since many servers label every reply ISO-8859-1.
func textOf(header http.Header, body []byte) string {
	text := string(body)
	if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\x1b") {
		mediaType, params, _ := mime.ParseMediaType(header.Get("Content-Type"))
		charset, err := htmlindex.Get(params["charset"])
		if err == nil && textualType.MatchString(mediaType) {
			text, _ = charset.NewDecoder().String(text) // a decoder replaces invalid bytes, and does not fail
		}
	}
	return strings.TrimPrefix(text, "\ufeff")
}
