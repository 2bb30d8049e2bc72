package runtime

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/httpheader"
)

// checkHostAndOrigin refuses web pages that rebind their own DNS name to this
// server's address, and pages that call it from another origin. For an allowed
// origin, it sets the CORS headers.
func checkHostAndOrigin(w http.ResponseWriter, req *http.Request, opts *Options) *ProtocolError {
	if !opts.allowsHost(req.Host) {
		return refuse(http.StatusForbidden, CodeDenied,
			"the host %s is not allowed; the server lists its names with --allowed-hosts or Options.AllowedHosts", quote(req.Host))
	}
	origin := httpheader.Get(req.Header, "Origin")
	switch {
	case origin == "":
	case opts.allowsOrigin(origin):
		header := w.Header()
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Expose-Headers", headerSession+", WWW-Authenticate, Retry-After")
		header.Add("Vary", "Origin")
	case !isOwnOrigin(origin, req.Host):
		return refuse(http.StatusForbidden, CodeDenied,
			"the origin %s is not allowed; the server lists origins with --allowed-origins or Options.AllowedOrigins", quote(origin))
	}
	return nil
}

// isOwnOrigin reports whether origin names host, or both are loopback.
func isOwnOrigin(origin, host string) bool {
	u, err := url.Parse(origin)
	if err != nil || u.Host == "" {
		return false
	}
	return strings.EqualFold(u.Host, host) ||
		httpheader.IsLoopback(u.Hostname()) && httpheader.IsLoopback(httpheader.Hostname(host))
}

func servePreflight(w http.ResponseWriter, req *http.Request) {
	header := w.Header()
	header.Set("Allow", "GET, POST, DELETE")
	if header.Get("Access-Control-Allow-Origin") != "" {
		header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
		header.Set("Access-Control-Allow-Headers", httpheader.Get(req.Header, "Access-Control-Request-Headers"))
	}
	w.WriteHeader(http.StatusNoContent)
}

func (o *Options) allowsOrigin(origin string) bool {
	return slices.ContainsFunc(o.AllowedOrigins, func(allowed string) bool {
		return allowed == "*" || strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin)
	})
}

func (o *Options) allowsHost(host string) bool {
	name := httpheader.Hostname(host)
	if strings.EqualFold(name, "localhost") {
		return true
	}
	if _, err := netip.ParseAddr(name); err == nil {
		return true // DNS rebinding needs a name, so an IP address is safe.
	}
	for _, allowed := range o.AllowedHosts {
		if allowed == "*" || strings.EqualFold(allowed, name) || strings.EqualFold(allowed, host) {
			return true
		}
	}
	resource, err := url.Parse(o.ResourceURL)
	return err == nil && name != "" && strings.EqualFold(resource.Hostname(), name)
}
