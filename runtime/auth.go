package runtime

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const metadataPath = "/.well-known/oauth-protected-resource"

// Caller is whom a bearer token stands for.
type Caller struct {
	// Subject tells callers apart. Sessions, request state and the rate limit are bound to it.
	Subject string
	// Scopes are the OAuth scopes that the token grants.
	Scopes []string
	// Expiry, if not zero, is when the token stops being valid. Notification streams end then.
	Expiry time.Time
	// Claims is a JSON object with whatever else the verifier knows, or nil.
	Claims []byte

	unrestricted bool
}

// HasScope reports whether the caller has a scope. A nil Caller has none.
func (c *Caller) HasScope(scope string) bool {
	return c != nil && (c.unrestricted || slices.Contains(c.Scopes, scope))
}

// subject is what signed tokens are bound to. No caller differs from every caller.
func (c *Caller) subject() string {
	if c == nil {
		return ""
	}
	return "=" + c.Subject
}

// Verifier checks a bearer token. If it returns an error, the request gets a
// 401, or a 503 if that is [ErrUnavailable]. The client is not shown the error.
type Verifier func(ctx context.Context, token string) (*Caller, error)

// ErrUnavailable is how a [Verifier] says that the token could not be checked,
// and not that it is wrong.
var ErrUnavailable error = constantError("the token cannot be checked at present")

// StaticToken returns a verifier that accepts one token. Its caller has the
// subject "static" and the given scopes, or every scope if none is given.
func StaticToken(token string, scopes ...string) Verifier {
	want := sha256.Sum256([]byte(token))
	return func(_ context.Context, given string) (*Caller, error) {
		got := sha256.Sum256([]byte(given))
		if subtle.ConstantTimeCompare(got[:], want[:]) != 1 || given == "" {
			return nil, errors.New("it is not the server's token")
		}
		return &Caller{Subject: "static", Scopes: scopes, unrestricted: len(scopes) == 0}, nil
	}
}

func (x *exchange) authenticate() *ProtocolError {
	opts := &x.server.opts
	if opts.Verifier == nil {
		return nil
	}
	scheme, token, _ := strings.Cut(x.header("Authorization"), " ")
	if token = strings.TrimSpace(token); token == "" || !strings.EqualFold(scheme, "Bearer") {
		x.challenge("", nil)
		return refuse(http.StatusUnauthorized, CodeDenied, "the request needs a bearer token in its Authorization header")
	}
	caller, err := opts.Verifier(x.http.Context(), token)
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
	opts.Logger.Info("token refused", "remote", x.http.RemoteAddr, "reason", strings.ReplaceAll(err.Error(), token, "[token]"))
	if errors.Is(err, ErrUnavailable) {
		return refuse(http.StatusServiceUnavailable, CodeBusy, "%v; try again shortly", ErrUnavailable)
	}
	x.challenge("invalid_token", nil)
	return refuse(http.StatusUnauthorized, CodeDenied, "the bearer token is not valid for this server, or has expired")
}

// checkScopes refuses a caller who lacks one of the scopes. With no verifier there are no callers to tell apart.
func (r *Request) checkScopes(scopes []string) error {
	for _, scope := range scopes {
		if r.caller != nil && !r.caller.HasScope(scope) {
			err := refuse(http.StatusForbidden, CodeDenied, "insufficient_scope: the token lacks the scope %q", scope)
			err.scopes = scopes
			return err
		}
	}
	return nil
}

// noteHTTP is called before the server first answers over HTTP.
func (s *Server) noteHTTP() {
	s.editing.Lock()
	defer s.editing.Unlock()
	s.servesHTTP = true
	s.warnOfScopes()
}

// warnOfScopes says once that scopes protect nothing. s.editing is held.
func (s *Server) warnOfScopes() {
	if !s.servesHTTP || s.opts.Verifier != nil {
		return
	}
	for _, e := range s.catalog.Load().entries[KindTool] {
		if len(e.Tool.Scopes) > 0 && !s.warnedOfScopes {
			s.warnedOfScopes = true
			s.opts.Logger.Warn("scopes are not checked, so any HTTP client can call the tools that have them; set Options.Verifier", "tool", e.Name)
		}
	}
}

// challenge sets the WWW-Authenticate header of RFC 6750.
func (x *exchange) challenge(code string, scopes []string) {
	var params []string
	if code != "" {
		params = append(params, fmt.Sprintf("error=%q", code))
	}
	if len(scopes) > 0 {
		params = append(params, fmt.Sprintf("scope=%q", strings.Join(scopes, " ")))
	}
	metadata := x.resourceURL(x.http.URL.Path)
	metadata.Path, metadata.RawPath, metadata.RawQuery = metadataPath+strings.TrimSuffix(metadata.Path, "/"), "", ""
	params = append(params, fmt.Sprintf("resource_metadata=%q", metadata))
	x.w.Header().Set("WWW-Authenticate", "Bearer "+strings.Join(params, ", "))
}

func checkResourceURL(text string) error {
	if text == "" {
		return nil
	}
	if u, err := url.Parse(text); err != nil || u.Host == "" || u.Fragment != "" || u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf("the resource URL must be like https://example.com/mcp, and is %q", text)
	}
	return nil
}

// resourceURL returns the endpoint's public URL, given its path as this request has it.
func (x *exchange) resourceURL(path string) *url.URL {
	if configured, err := url.Parse(x.server.opts.ResourceURL); err == nil && configured.Host != "" {
		return configured
	}
	if x.http.TLS != nil {
		return &url.URL{Scheme: "https", Host: x.http.Host, Path: path}
	}
	return &url.URL{Scheme: "http", Host: x.http.Host, Path: path}
}

// serveMetadata answers with the protected-resource metadata of RFC 9728.
func (x *exchange) serveMetadata() {
	opts := &x.server.opts
	if opts.Verifier == nil || x.http.Method != http.MethodGet {
		http.NotFound(x.w, x.http)
		return
	}
	resource := x.resourceURL(strings.TrimPrefix(x.http.URL.Path, metadataPath))
	body := appendText([]byte{'{'}, "resource", resource.String())
	body = appendText(body, "resource_name", opts.Name)
	if len(opts.AuthorizationServers) > 0 {
		body = appendList(body, "authorization_servers", opts.AuthorizationServers)
	}
	scopes := map[string]bool{}
	for _, e := range x.server.catalog.Load().entries[KindTool] {
		for _, scope := range e.Tool.Scopes {
			scopes[scope] = true
		}
	}
	if len(scopes) > 0 {
		body = appendList(body, "scopes_supported", slices.Sorted(maps.Keys(scopes)))
	}
	x.writeJSON(http.StatusOK, append(appendList(body, "bearer_methods_supported", []string{"header"}), '}'))
}
