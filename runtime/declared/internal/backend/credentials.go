package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// credentials are what every request carries.
type credentials struct {
	header http.Header
	// toolHeaders holds each tool's own fixed headers, by the tool's name.
	toolHeaders map[string]http.Header
	query       url.Values
	tokens      *tokenSource
	secrets     secrets
}

func newCredentials(c *client, s *settings, allowPassthrough bool) credentials {
	auth := c.Auth
	k := credentials{query: url.Values{}, toolHeaders: map[string]http.Header{}, header: http.Header{
		"Accept":     {"application/json, */*;q=0.5"},
		"User-Agent": {cmp.Or(c.UserAgent, "mcpgen")},
	}}
	k.addHeaders(s, k.header, "backend.http.default_headers.", c.Headers)
	secret := func(key string, setting spec.Setting) string {
		value := s.text("backend.auth."+key, setting, auth.Optional)
		k.secrets.add(value)
		return value
	}
	switch auth.Type {
	case spec.APIKey:
		for _, pair := range auth.Headers {
			setHeader(s, k.header, "backend.auth.headers."+pair.Name, pair.Name, secret("headers."+pair.Name, pair.Value))
		}
		for _, pair := range auth.Query {
			if value := secret("query_params."+pair.Name, pair.Value); value != "" {
				k.query.Set(pair.Name, value)
				k.secrets.addQueryKey(pair.Name, value)
			}
		}
	case spec.Bearer:
		if token := secret("token", auth.Secret); token != "" {
			setHeader(s, k.header, "backend.auth.token", "Authorization", "Bearer "+token)
		}
	case spec.Basic:
		user, password := s.text("backend.auth.username", auth.User, auth.Optional), secret("password", auth.Secret)
		if user != "" && (password != "" || auth.Secret.Env == "") {
			k.header.Set("Authorization", "Basic "+k.secrets.addBasic(user, password))
		}
	case spec.ClientCredentials:
		id, password := s.text("backend.auth.client_id", auth.User, auth.Optional), secret("client_secret", auth.Secret)
		endpoint := s.endpoint("backend.auth.token_url", auth.TokenURL)
		if endpoint != nil && id != "" && password != "" {
			k.secrets.addBasic(url.QueryEscape(id), url.QueryEscape(password))
			k.secrets.addFrom(endpoint)
			k.tokens = newTokenSource(c.http, endpoint, id, password, auth.Scopes)
		}
	case spec.Passthrough:
		if !allowPassthrough {
			s.fail(errors.New("oauth_passthrough sends each caller's token on to the backend, " +
				"which the MCP specification forbids; " +
				"use another auth type, or accept that with --allow-token-passthrough (Options.AllowTokenPassthrough in Go)"))
		}
	}
	seen := map[*url.URL]bool{}
	for _, base := range c.bases {
		if !seen[base] {
			seen[base] = true
			k.secrets.addFrom(base)
		}
	}
	return k
}

// addHeaders resolves fixed headers into header. section is where the config has them, for errors.
func (k *credentials) addHeaders(s *settings, header http.Header, section string, pairs []spec.Pair) {
	for _, pair := range pairs {
		value := s.text(section+pair.Name, pair.Value, false)
		setHeader(s, header, section+pair.Name, pair.Name, value)
		scheme, _, _ := strings.Cut(value, " ")
		if safeurl.IsSecretName(pair.Name) || isScheme(scheme) {
			k.secrets.add(value)
		} else if pair.Value.Env != "" {
			k.secrets.addToErrors(value)
		}
	}
}

func setHeader(s *settings, header http.Header, key, name, value string) {
	if strings.ContainsFunc(value, unicode.IsControl) {
		s.fail(fmt.Errorf("%s has a line break or a control character, which no header can hold", key))
	} else if value != "" {
		header.Set(name, value)
	}
}

// authorize adds the credential that differs from one request to the next, and returns it.
func (c *client) authorize(ctx context.Context, header http.Header) (string, *failure) {
	switch {
	case c.tokens != nil:
		token, failed := c.tokens.get(ctx)
		header.Set("Authorization", "Bearer "+token)
		return token, failed
	case c.Auth.Type != spec.Passthrough:
		return "", nil
	}
	request := runtime.RequestFrom(ctx)
	given, verified := request.Header().Get("Authorization"), request.Caller() != nil
	scheme, token, _ := strings.Cut(given, " ")
	switch {
	case (given == "" || verified) && c.Auth.Optional:
		return "", nil
	case verified:
		return "", &failure{text: "the caller's token was issued for this server, so it is not sent on to the backend"}
	case given == "":
		return "", &failure{text: "this tool sends the caller's Authorization header on to the backend, and the call has none"}
	case !strings.EqualFold(scheme, "Bearer") && !strings.EqualFold(scheme, "Basic"):
		token, given = given, "Bearer "+given
	}
	header.Set(c.Auth.TargetHeader, given)
	return strings.TrimSpace(token), nil
}
