package backend

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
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
		if k.setHeader(s, key, pair.Name, value); pair.Value.Env != "" || spec.IsSecretName(pair.Name) {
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
			k.tokens = newTokenSource(c.http, endpoint, id, password, auth.Scopes)
		}
	case spec.Passthrough:
		if !allowPassthrough {
			s.fail(errors.New("oauth_passthrough sends each caller's token on to the backend, which the MCP specification forbids; " +
				"use another auth type, or accept that with --allow-token-passthrough (Options.AllowTokenPassthrough in Go)"))
		}
	}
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

// secrets are the texts that no error may hold, in each form that a backend may echo.
type secrets []string

func (s *secrets) add(secret string) {
	if secret == "" {
		return
	}
	quoted := jsonscan.AppendString(nil, secret)
	inJSON := string(quoted[1 : len(quoted)-1])
	*s = append(*s, secret, url.QueryEscape(secret), url.PathEscape(secret), inJSON, strings.ReplaceAll(inJSON, "/", `\/`))
	if _, token, ok := strings.Cut(secret, "Bearer "); ok {
		s.add(token)
	}
}

// addBasic adds the forms of a user and a password, and returns the one that a header carries.
func (s *secrets) addBasic(user, password string) string {
	encoded := base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
	s.add(encoded)
	s.add(cmp.Or(password, user))
	return encoded
}

func (s *secrets) addFrom(base *url.URL) {
	if base == nil {
		return
	}
	if password, _ := base.User.Password(); base.User != nil {
		s.addBasic(base.User.Username(), password)
	}
	for name, values := range base.Query() {
		if spec.IsSecretName(name) {
			s.add(values[0])
		}
	}
}

// redact hides the secrets, and one more.
func (s secrets) redact(text, also string) string {
	all := slices.Clone(s)
	all.add(also)
	// One secret may be the start of another.
	slices.SortFunc(all, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range all {
		pairs = append(pairs, secret, "[redacted]")
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
