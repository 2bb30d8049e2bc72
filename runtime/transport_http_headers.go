package runtime

import (
	"encoding/base64"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/shared/mcpheader"
	"github.com/mcpgen/mcpgen/runtime/internal/httpheader"
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// The protocol's headers, in the canonical form of net/http.
const (
	headerRevision = "Mcp-Protocol-Version"
	headerSession  = "Mcp-Session-Id"
	headerMethod   = "Mcp-Method"
	headerName     = "Mcp-Name"
	headerParam    = "Mcp-Param-"
)

// promisesMirroredHeaders reports whether the version header names a revision
// in which a gateway may trust the other headers to match the body.
func promisesMirroredHeaders(header http.Header) bool {
	return protocol.ParseRevision(httpheader.Get(header, headerRevision)).Has(protocol.MirroredHeaders)
}

// checkMirroredHeaders refuses a request whose headers would tell a gateway
// something other than its body tells the server.
func checkMirroredHeaders(header http.Header, r *Request) *ProtocolError {
	if r.id == nil || !r.version.IsString() {
		return nil
	}
	if got := httpheader.Get(header, headerRevision); got != string(r.version.Text()) {
		return headerMismatch("MCP-Protocol-Version", got != "")
	}
	if r.claimed == protocol.Unknown {
		return nil // An unknown revision may have other rules for its headers.
	}
	if got := httpheader.Get(header, headerMethod); got != r.Method() {
		return headerMismatch(headerMethod, got != "")
	}
	if target := r.target(); target.IsString() {
		if got := httpheader.Get(header, headerName); !headerMatches(got, target) {
			return headerMismatch(headerName, got != "")
		}
	}
	return nil
}

// headersToCheck returns the mirrored headers that a call must agree with. A
// profile such as gemini leaves x-mcp-header out of the schema, so its clients
// cannot know that they should send any. Then only the headers that were sent are checked.
func (t *Tool) headersToCheck(profile Profile, sent http.Header) []Header {
	listed, _ := t.schemas(profile)
	if listed == t.InputSchema || t.InputSchema == "" || strings.Contains(listed, `"`+mcpheader.Keyword+`"`) {
		return t.Headers
	}
	return slices.DeleteFunc(slices.Clone(t.Headers), func(h Header) bool {
		return len(sent.Values(headerParam+h.Name)) == 0
	})
}

func checkParamHeaders(header http.Header, mirrored []Header, arguments rawjson.Value) error {
	for _, h := range mirrored {
		name := headerParam + h.Name
		value, ok := unambiguousValue(arguments, h.Path)
		if !ok {
			return headerMismatch(name, true)
		}
		if value.IsNumber() && !isSafeInteger(value) {
			return refuse(http.StatusBadRequest, codeHeaderMismatch,
				"the argument %s is repeated in the %s header, so it must be between -%d and %[3]d",
				quote(strings.Join(h.Path, ".")), name, int64(mcpheader.MaxInteger))
		}
		values := header.Values(name)
		present := len(values) > 0
		if value.IsSet() != present || present && !headerMatches(strings.Join(values, ", "), value) {
			return headerMismatch(name, present)
		}
	}
	return nil
}

// unambiguousValue returns the value at a path of keys. It fails if the handler
// might read a different value: when a key is repeated, or when an object was
// sent as JSON text or inside a list, which lenient decoders accept.
func unambiguousValue(value rawjson.Value, path []string) (_ rawjson.Value, ok bool) {
	for _, name := range path {
		if value.IsSet() && !value.IsObject() {
			return nil, false
		}
		var found rawjson.Value
		for key, member := range value.Members() {
			if string(key) == name {
				if found != nil {
					return nil, false
				}
				found = member
			}
		}
		value = found
	}
	return value, true
}

// headerMatches reports whether a header encodes a value, which is a string, an integer or a boolean.
func headerMatches(header string, value rawjson.Value) bool {
	if strings.ContainsFunc(header, func(c rune) bool { return c > '~' || c < ' ' && c != '\t' }) {
		return false
	}
	if rest, ok := strings.CutPrefix(header, "=?base64?"); ok && strings.HasSuffix(rest, "?=") {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(rest, "?="))
		if err != nil {
			return false
		}
		header = string(decoded)
	}
	switch {
	case value.IsString():
		return header == string(value.Text())
	case header == string(value):
		return true
	}
	// The header 42 matches 42.0, and the header 42.0 matches 42. Other ways to
	// write a number, such as 0x2a or 052, might mean something else to a gateway.
	whole, fraction, hasPoint := strings.Cut(header, ".")
	got, err := strconv.ParseInt(whole, 10, 64)
	if err != nil || strconv.FormatInt(got, 10) != whole || hasPoint && (fraction == "" || strings.Trim(fraction, "0") != "") {
		return false
	}
	want, err := strconv.ParseFloat(string(value), 64)
	return err == nil && float64(got) == want
}

func isSafeInteger(number rawjson.Value) bool {
	n, err := strconv.ParseFloat(string(number), 64)
	return err == nil && math.Abs(n) <= mcpheader.MaxInteger
}

func headerMismatch(header string, present bool) *ProtocolError {
	if !present {
		return refuse(http.StatusBadRequest, codeHeaderMismatch, "the %s header is missing", header)
	}
	return refuse(http.StatusBadRequest, codeHeaderMismatch, "the %s header does not match the body", header)
}
