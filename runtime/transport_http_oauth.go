package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

const metadataPath = "/.well-known/oauth-protected-resource"

// authenticate sets the caller from the bearer token, or from WithCaller if the server has no verifier.
func (x *exchange) authenticate() *ProtocolError {
	opts := &x.server.opts
	if opts.Verifier == nil {
		x.caller = callerFrom(x.req.Context())
		return nil
	}
	scheme, token, _ := strings.Cut(x.header("Authorization"), " ")
	token = strings.TrimSpace(token)
	if token == "" || !strings.EqualFold(scheme, "Bearer") {
		x.challenge("", nil)
		return refuse(http.StatusUnauthorized, CodeDenied, "the request needs a bearer token in its Authorization header")
	}
	caller, err := opts.Verifier(x.req.Context(), token)
	switch {
	case err != nil:
	case caller == nil:
		err = errors.New("the verifier returned no caller")
	case !caller.Expiry.IsZero() && time.Now().After(caller.Expiry):
		err = errors.New("it has expired")
	default:
		x.caller = caller
		return nil
	}
	opts.Logger.Info("token refused", "remote", x.req.RemoteAddr, "reason", strings.ReplaceAll(err.Error(), token, "[token]"))
	if errors.Is(err, ErrUnavailable) {
		return refuse(http.StatusServiceUnavailable, CodeBusy, "%v; try again shortly", ErrUnavailable)
	}
	x.challenge("invalid_token", nil)
	return refuse(http.StatusUnauthorized, CodeDenied, "the bearer token is not valid for this server, or has expired")
}

// challenge sets the WWW-Authenticate header of RFC 6750. scopes are those that a tool needs, or nil.
func (x *exchange) challenge(code string, scopes []string) {
	var params []string
	if code != "" {
		params = append(params, fmt.Sprintf("error=%q", code))
	}
	// A client may replace its scopes with these, so they include those of the first sign-in.
	for _, scope := range x.server.opts.Scopes {
		if !slices.Contains(scopes, scope) {
			scopes = append(slices.Clip(scopes), scope)
		}
	}
	if len(scopes) > 0 {
		params = append(params, fmt.Sprintf("scope=%q", strings.Join(scopes, " ")))
	}
	metadata := x.resourceURL(x.req.URL.Path)
	metadata.Path, metadata.RawPath = metadataPath+strings.TrimSuffix(metadata.Path, "/"), ""
	metadata.RawQuery = x.profileQuery()
	params = append(params, fmt.Sprintf("resource_metadata=%q", metadata))
	x.response.w.Header().Set("WWW-Authenticate", "Bearer "+strings.Join(params, ", "))
}

// resourceURL returns the endpoint's public URL: Options.ResourceURL, or else this request's host with path.
func (x *exchange) resourceURL(path string) *url.URL {
	if configured, err := url.Parse(x.server.opts.ResourceURL); err == nil && configured.Host != "" {
		return configured
	}
	if x.req.TLS != nil {
		return &url.URL{Scheme: "https", Host: x.req.Host, Path: path}
	}
	return &url.URL{Scheme: "http", Host: x.req.Host, Path: path}
}

// profileQuery returns the request's query if it selects a profile, and otherwise "".
// The metadata must repeat it: a client discards metadata whose resource is not
// exactly the URL that it called (RFC 9728, section 3.3).
func (x *exchange) profileQuery() string {
	if !x.req.URL.Query().Has("profile") {
		return ""
	}
	return x.req.URL.RawQuery
}

// serveMetadata answers with the protected-resource metadata of RFC 9728.
func (x *exchange) serveMetadata() {
	opts := &x.server.opts
	if opts.Verifier == nil || x.req.Method != http.MethodGet {
		http.NotFound(x.response.w, x.req)
		return
	}
	resource := x.resourceURL(strings.TrimPrefix(x.req.URL.Path, metadataPath))
	resource.RawQuery = cmp.Or(x.profileQuery(), resource.RawQuery)
	var w rawjson.Writer
	w.Object().Key("resource").String(resource.String())
	w.Key("resource_name").String(opts.Name)
	if len(opts.AuthorizationServers) > 0 {
		w.Key("authorization_servers").Strings(opts.AuthorizationServers)
	}
	// A client that is not told which scopes to ask for asks for all of these.
	scopes := opts.Scopes
	if len(scopes) == 0 {
		scopes = x.server.catalog.Load().scopes()
	}
	if len(scopes) > 0 {
		w.Key("scopes_supported").Strings(scopes)
	}
	w.Key("bearer_methods_supported").Strings([]string{"header"})
	x.response.writeJSON(http.StatusOK, w.Close())
}
