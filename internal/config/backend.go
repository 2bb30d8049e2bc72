package config

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"github.com/mcpgen/mcpgen/internal/shared/mcpheader"
	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

func (l *loader) backend(t *table) {
	backend := &l.Spec.Backend
	if t.present {
		t.required("base_url")
	}
	backend.BaseURL = l.endpoint(t, "base_url")
	t.section("auth", l.auth)
	t.section("http", func(t *table) {
		backend.Timeout = t.timeout("timeout_seconds", time.Second, 30*time.Second)
		backend.Retries = t.countOr("retries", 3)
		backend.RetryBackoff = time.Duration(t.countOr("retry_backoff_ms", 1000)) * time.Millisecond
		backend.UserAgent = t.word("user_agent")
		backend.Headers = headers(t, "default_headers", l.headerValue)
	})
}

// headerValue reads the value of a fixed header.
func (l *loader) headerValue(t *table, name string) spec.Setting {
	if safeurl.IsSecretName(name) {
		return l.secret(t, name)
	}
	return t.setting(name)
}

// endpoint reads an HTTP URL.
func (l *loader) endpoint(t *table, key string) spec.Setting {
	setting := t.address(key)
	if setting.Text == "" {
		return setting
	}
	endpoint, err := safeurl.ParseBase(setting.Text)
	if err != nil {
		t.Errorf(t.posOf(key), "%s %v", t.qualified(key), err)
		return setting
	}
	if endpoint.User != nil || safeurl.QuerySecrets(setting.Text) != nil {
		l.noteSecret(t, key)
	}
	return setting
}

func (l *loader) auth(t *table) {
	if !t.present {
		return
	}
	if !t.has("type") {
		t.required("type")
	}
	kind := t.choice("type", "none", "api_key", "bearer", "basic",
		"oauth2_client_credentials", "o_auth2_client_credentials", "oauth_passthrough", "o_auth_passthrough")
	auth := spec.Auth{Type: spec.AuthType(strings.Replace(kind, "o_auth", "oauth", 1)), Optional: !t.flag("required", true)}
	switch auth.Type {
	case "none":
		return
	case spec.APIKey:
		auth.Query, auth.Headers = pairs(t, "query_params", l.secret), headers(t, "headers", l.secret)
		if !t.has("query_params") && !t.has("headers") {
			t.Errorf(t.posOf("type"), "api_key needs a key to send; add headers or query_params")
		}
	case spec.Bearer:
		ignore(t.required, "token")
		auth.Secret = l.secret(t, "token")
	case spec.Basic:
		ignore(t.required, "username")
		if !t.has("password") { // it may be blank
			t.required("password")
		}
		auth.User, auth.Secret = t.setting("username"), l.secret(t, "password")
		if auth.Secret == (spec.Setting{}) {
			auth.User = l.secret(t, "username")
		}
	case spec.ClientCredentials:
		ignore(t.required, "token_url", "client_id", "client_secret")
		auth.TokenURL = l.endpoint(t, "token_url")
		auth.User, auth.Secret = t.setting("client_id"), l.secret(t, "client_secret")
		for _, scope := range t.texts("scopes") {
			auth.Scopes = append(auth.Scopes, scope.text)
		}
	case spec.Passthrough:
		auth.TargetHeader = cmp.Or(t.word("target_header"), "Authorization")
		checkHeader(t, "target_header", auth.TargetHeader)
	default:
		// Without a valid type, there is no telling which other keys are unknown.
		for _, n := range t.node.items {
			t.get(n.key, "")
		}
		return
	}
	l.Spec.Backend.Auth = auth
}

func pairs(t *table, key string, read func(t *table, name string) spec.Setting) []spec.Pair {
	var list []spec.Pair
	t.section(key, func(t *table) {
		for _, n := range t.node.items {
			list = append(list, spec.Pair{Name: n.key, Value: read(t, n.key)})
		}
	})
	return list
}

func headers(t *table, key string, read func(t *table, name string) spec.Setting) []spec.Pair {
	return pairs(t, key, func(t *table, name string) spec.Setting {
		checkHeader(t, name, name)
		value := read(t, name)
		if strings.ContainsFunc(value.Text, unicode.IsControl) {
			t.Errorf(t.posOf(name), "the header %s has a line break or a control character, which no header can hold", name)
		}
		return value
	})
}

func checkHeader(t *table, key, name string) {
	if !mcpheader.IsToken(name) {
		t.Errorf(t.posOf(key), "%q cannot be the name of a header; use letters, digits and hyphens", name)
	}
}
