package runtime

import (
	"encoding/base64"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// The protocol's headers, as net/http spells them.
const (
	headerRevision = "Mcp-Protocol-Version"
	headerSession  = "Mcp-Session-Id"
	headerMethod   = "Mcp-Method"
	headerName     = "Mcp-Name"
	headerParam    = "Mcp-Param-"
)

// header returns a header, whose name is canonical. If it is repeated, the
// values are joined, so that they cannot pass for the first alone.
func (o *origin) header(name string) string { return strings.Join(o.http.Header[name], ", ") }

func (x *exchange) accepts(mimeType string) bool {
	accept := x.header("Accept")
	if accept == "" || strings.Contains(accept, mimeType) {
		return true
	}
	kind, _, _ := strings.Cut(mimeType, "/")
	for item := range strings.SplitSeq(accept, ",") {
		if item = mediaType(item); item == mimeType || item == "*/*" || item == kind+"/*" {
			return true
		}
	}
	return false
}

func mismatch(header string, present bool) *ProtocolError {
	if !present {
		return refuse(http.StatusBadRequest, codeHeaderMismatch, "the %s header is missing", header)
	}
	return refuse(http.StatusBadRequest, codeHeaderMismatch, "the %s header does not match the body", header)
}

// checkStandardHeaders refuses a request whose headers would tell a gateway
// something other than its body tells the server.
func (x *exchange) checkStandardHeaders(r *Request) *ProtocolError {
	if r.id == nil || !r.version.isString() {
		return nil
	}
	if got := x.header(headerRevision); got != string(r.version.text()) {
		return mismatch("MCP-Protocol-Version", got != "")
	}
	if parseRevision(r.version.text()) == revisionUnknown {
		return nil // Its other headers may follow rules that are not known here.
	}
	if got := x.header(headerMethod); got != r.Method() {
		return mismatch(headerMethod, got != "")
	}
	if r.method.hasHandler() && r.subject().isString() {
		if got := x.header(headerName); !headerMatches(got, r.subject()) {
			return mismatch(headerName, got != "")
		}
	}
	return nil
}

func (r *Request) checkParamHeaders(headers []Header, arguments rawJSON) error {
	if r.http == nil || !r.revision.stateless() {
		return nil
	}
	for _, h := range headers {
		values, value := r.http.Header.Values(headerParam+h.Name), arguments
		for _, key := range h.Path {
			var ok bool
			if value, ok = soleMember(value, key); !ok {
				return mismatch(headerParam+h.Name, true)
			}
		}
		if value.isSet() != (len(values) > 0) || value.isSet() && !headerMatches(strings.Join(values, ", "), value) {
			return mismatch(headerParam+h.Name, len(values) > 0)
		}
	}
	return nil
}

// soleMember returns a member of an object. It fails where the handler might
// read a different value: if the key is repeated, or if the object came as JSON
// text or alone in a list, as lenient decoders allow.
func soleMember(object rawJSON, name string) (member rawJSON, ok bool) {
	for key, value := range object.members() {
		if string(key) == name {
			if member != nil {
				return nil, false
			}
			member = value
		}
	}
	return member, object.isObject() || !object.isSet()
}

// headerMatches reports whether a header's value stands for a string, an integer or a boolean.
func headerMatches(header string, value rawJSON) bool {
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
	case value.isString():
		return header == string(value.text())
	case header == string(value):
		return true
	}
	// 42.0 is 42, within the range that the protocol allows in headers.
	const maxSafeInteger = 1<<53 - 1
	got, err := strconv.ParseFloat(header, 64)
	want, invalid := strconv.ParseFloat(string(value), 64)
	return err == nil && invalid == nil && got == want && max(got, -got) <= maxSafeInteger
}

// checkHostAndOrigin keeps web pages out: those that rebind their own name to
// this server's address, and those that call it from another origin.
func (x *exchange) checkHostAndOrigin() *ProtocolError {
	opts, host := &x.server.opts, x.http.Host
	if !opts.allowsHost(host) {
		return refuse(http.StatusForbidden, CodeDenied, "the host %s is not allowed; the server lists its names with --allowed-hosts", quote(host))
	}
	origin := x.header("Origin")
	if origin == "" {
		return nil
	}
	if slices.ContainsFunc(opts.AllowedOrigins, func(allowed string) bool {
		return allowed == "*" || strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin)
	}) {
		header := x.w.Header()
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Expose-Headers", headerSession+", WWW-Authenticate, Retry-After")
		header.Add("Vary", "Origin")
		return nil
	}
	if u, err := url.Parse(origin); err == nil && u.Host != "" &&
		(strings.EqualFold(u.Host, host) || isLoopback(u.Hostname()) && isLoopback(hostname(host))) {
		return nil
	}
	return refuse(http.StatusForbidden, CodeDenied, "the origin %s is not allowed; the server lists origins with --allowed-origins", quote(origin))
}

func (x *exchange) servePreflight() {
	header := x.w.Header()
	header.Set("Allow", "GET, POST, DELETE")
	if header.Get("Access-Control-Allow-Origin") != "" {
		header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
		header.Set("Access-Control-Allow-Headers", x.header("Access-Control-Request-Headers"))
	}
	x.w.WriteHeader(http.StatusNoContent)
}

func (o *Options) allowsHost(host string) bool {
	name := hostname(host)
	if strings.EqualFold(name, "localhost") {
		return true
	}
	if _, err := netip.ParseAddr(name); err == nil {
		return true // An address is not a name, so it cannot be rebound.
	}
	for _, allowed := range o.AllowedHosts {
		if allowed == "*" || strings.EqualFold(allowed, name) || strings.EqualFold(allowed, host) {
			return true
		}
	}
	resource, err := url.Parse(o.ResourceURL)
	return err == nil && name != "" && strings.EqualFold(resource.Hostname(), name)
}

// hostname returns a host without its port or brackets.
func hostname(host string) string {
	if name, _, err := net.SplitHostPort(host); err == nil {
		return name
	}
	return strings.Trim(host, "[]")
}

func isLoopback(name string) bool {
	address, err := netip.ParseAddr(name)
	return err == nil && address.IsLoopback() || strings.EqualFold(name, "localhost")
}
