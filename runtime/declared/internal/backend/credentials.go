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
	header  http.Header
	query   url.Values
	tokens  *tokenSource
	secrets secrets
}

func newCredentials(c *client, s *settings, allowPassthrough bool) credentials {
	auth := c.Auth
	k := credentials{query: url.Values{}, header: http.Header{
		"Accept":     {"application/json, */*;q=0.5"},
		"User-Agent": {cmp.Or(c.UserAgent, "mcpgen")},
	}}
	for _, pair := range c.Headers {
		key := "backend.http.default_headers." + pair.Name
		value := s.text(key, pair.Value, false)
		if k.setHeader(s, key, pair.Name, value); pair.Value.Env != "" || safeurl.IsSecretName(pair.Name) {
			k.secrets.add(value)
		}
	}
	secret := func(key string, setting spec.Setting) string {
		value := s.text("backend.auth."+key, setting, auth.Optional)
		k.secrets.add(value)
		return value
	}
	switch auth.Type {
	case spec.APIKey:
		for _, pair := range auth.Headers {
			k.setHeader(s, "backend.auth.headers."+pair.Name, pair.Name, secret("headers."+pair.Name, pair.Value))
		}
		for _, pair := range auth.Query {
			if value := secret("query_params."+pair.Name, pair.Value); value != "" {
				k.query.Set(pair.Name, value)
			}
		}
	case spec.Bearer:
		if token := secret("token", auth.Secret); token != "" {
			k.setHeader(s, "backend.auth.token", "Authorization", "Bearer "+token)
		}
	case spec.Basic:
		user, password := s.text("backend.auth.username", auth.User, auth.Optional), secret("password", auth.Secret)
		if user != "" && (password != "" || auth.Secret.Env == "") {
			k.header.Set("Authorization", "Basic "+k.secrets.addBasic(user, password))
		}
	case spec.ClientCredentials:
		id, password := s.text("backend.auth.client_id", auth.User, auth.Optional), secret("client_secret", auth.Secret)
		if endpoint := s.endpoint("backend.auth.token_url", auth.TokenURL); endpoint != nil && id != "" && password != "" {
			k.secrets.addBasic(url.QueryEscape(id), url.QueryEscape(password))
			k.secrets.addFrom(endpoint)
			k.tokens = newTokenSource(c.http, endpoint, id, password, auth.Scopes)
		}
	case spec.Passthrough:
		if !allowPassthrough {
			s.fail(errors.New("oauth_passthrough sends each caller's token on to the backend, which the MCP specification forbids; " +
				"use another auth type, or accept that with --allow-token-passthrough (Options.AllowTokenPassthrough in Go)"))
		}
	}
	// The transport decompresses only a reply to an encoding that it asked for itself.
	k.header.Del("Accept-Encoding")
	for _, base := range c.bases {
		k.secrets.addFrom(base)
	}
	return k
}

func (k *credentials) setHeader(s *settings, key, name, value string) {
	if strings.ContainsFunc(value, unicode.IsControl) {
		s.fail(fmt.Errorf("%s has a line break or a control character, which no header can hold", key))
	} else if value != "" {
		k.header.Set(name, value)
	}
}

// authorize adds the credential that differs from one request to the next, and returns it.
func (c *client) authorize(ctx context.Context, header http.Header) (string, error) {
	switch {
	case c.tokens != nil:
		token, err := c.tokens.get(ctx)
		header.Set("Authorization", "Bearer "+token)
		return token, err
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
		return "", errors.New("the caller's token was issued for this server, so it is not sent on to the backend")
	case given == "":
		return "", errors.New("this tool sends the caller's Authorization header on to the backend, and the call has none")
	case !strings.EqualFold(scheme, "Bearer") && !strings.EqualFold(scheme, "Basic"):
		token, given = given, "Bearer "+given
	}
	header.Set(c.Auth.TargetHeader, given)
	return strings.TrimSpace(token), nil
}
