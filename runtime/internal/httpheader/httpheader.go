// Package httpheader reads and formats the values of standard HTTP headers.
package httpheader

import (
	"net"
	"net/http"
	"net/netip"
	"strings"
)

// Get returns the header with a canonical name. It joins the values of a
// repeated header, so that a check never sees only the first one.
func Get(header http.Header, name string) string { return strings.Join(header[name], ", ") }

// Accepts reports whether the Accept header allows a MIME type. A missing header allows all.
func Accepts(header http.Header, mimeType string) bool {
	accept := Get(header, "Accept")
	if accept == "" || strings.Contains(accept, mimeType) {
		return true
	}
	kind, _, _ := strings.Cut(mimeType, "/")
	for item := range strings.SplitSeq(accept, ",") {
		accepted := MediaType(item)
		if accepted == mimeType || accepted == "*/*" || accepted == kind+"/*" {
			return true
		}
	}
	return false
}

// MediaType returns a MIME type in lower case, without its parameters.
func MediaType(mimeType string) string {
	mimeType, _, _ = strings.Cut(mimeType, ";")
	return strings.ToLower(strings.TrimSpace(mimeType))
}

// Hostname returns a host without its port or brackets.
func Hostname(host string) string {
	if name, _, err := net.SplitHostPort(host); err == nil {
		return name
	}
	return strings.Trim(host, "[]")
}

// IsLoopback reports whether name is localhost or a loopback address.
func IsLoopback(name string) bool {
	address, err := netip.ParseAddr(name)
	return err == nil && address.IsLoopback() || strings.EqualFold(name, "localhost")
}
