package runtime_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

func TestUncheckedScopesAreWarnedOf(t *testing.T) {
	t.Parallel()
	scoped := tools(runtime.Tool{Name: "wipe", Scopes: []string{"write"}, Handler: echo})
	for _, test := range []struct {
		name     string
		verifier runtime.Verifier
		steps    func(*runtime.Server) error
		warnings int
	}{
		{"stdio", nil, func(s *runtime.Server) error { return s.Add(scoped) }, 0},
		{"no scopes", nil, func(s *runtime.Server) error { s.Handler(); return s.Add(tools(tool("echo", echo))) }, 0},
		{"a verifier", verifyAny, func(s *runtime.Server) error { s.Handler(); return s.Add(scoped) }, 0},
		{"added before", nil, func(s *runtime.Server) error { err := s.Add(scoped); s.Handler(); s.Handler(); return err }, 1},
		{"added after", nil, func(s *runtime.Server) error { s.Handler(); return s.Add(scoped) }, 1},
		{"a listener", nil, func(s *runtime.Server) error { _, stop := listen(t, s); stop(); return s.Add(scoped) }, 1},
	} {
		var log strings.Builder
		server, err := runtime.NewServer(runtime.Options{Verifier: test.verifier, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		if err == nil {
			err = test.steps(server)
		}
		if got := strings.Count(log.String(), "tool=wipe"); err != nil || got != test.warnings {
			t.Errorf("%s: %v; the log has %d warnings, want %d:\n%s", test.name, err, got, test.warnings, &log)
		}
	}
}

// verifyAny accepts a token such as "user+read+write": a subject, and then its scopes.
func verifyAny(_ context.Context, token string) (*runtime.Caller, error) {
	switch token {
	case "wrong-secret":
		return nil, fmt.Errorf("%s is not signed", token)
	case "unreachable":
		return nil, fmt.Errorf("fetching keys: %w", runtime.ErrUnavailable)
	case "expired":
		return &runtime.Caller{Expiry: time.Unix(1, 0)}, nil
	}
	parts := strings.Split(token, "+")
	return &runtime.Caller{Subject: parts[0], Scopes: parts[1:]}, nil
}

func TestBearerTokens(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	url, stop := listen(t, newServer(t, runtime.Options{
		Verifier: verifyAny, ResourceURL: "https://mcp.example/api/mcp", AuthorizationServers: []string{"https://issuer.example"},
		Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
	}))
	c := httpClient(t, url, modern)
	const metadata = `resource_metadata="https://mcp.example/.well-known/oauth-protected-resource/api/mcp"`
	for _, test := range []struct {
		authorization, challenge string
		status                   int
	}{
		{"", "Bearer " + metadata, 401},
		{"Basic secret", "Bearer " + metadata, 401},
		{"Bearer wrong-secret", `Bearer error="invalid_token", ` + metadata, 401},
		{"Bearer expired", `Bearer error="invalid_token", ` + metadata, 401},
		{"Bearer unreachable", "", 503},
		{"Bearer secret+read", `Bearer error="insufficient_scope", scope="read write", ` + metadata, 403},
		{"bearer secret+read+write", "", 200},
	} {
		_, header := c.do(test.status, http.MethodPost, c.toolCall("root", "{}"), "Authorization", test.authorization)
		if got := header.Get("WWW-Authenticate"); got != test.challenge {
			t.Errorf("%q got the challenge %q, want %q", test.authorization, got, test.challenge)
		}
	}
	c.post(http.StatusOK, c.message("tools/list", ""), "Authorization", "Bearer user-1").want(t, "result.cacheScope", "private")
	c.url = strings.Replace(url, "/mcp", "/.well-known/oauth-protected-resource/api/mcp", 1)
	body, _ := c.do(http.StatusOK, http.MethodGet, "", "Host", "mcp.example")
	body.want(t, "resource", "https://mcp.example/api/mcp",
		"authorization_servers.0", "https://issuer.example", "scopes_supported", `["read","write"]`)
	stop()
	if strings.Contains(log.String(), "secret") || !strings.Contains(log.String(), "is not signed") {
		t.Errorf("the log must hold the reason and no token:\n%s", &log)
	}
}

func TestStaticToken(t *testing.T) {
	all, _ := runtime.StaticToken("right")(t.Context(), "right")
	some, _ := runtime.StaticToken("right", "read")(t.Context(), "right")
	if !all.HasScope("write") || !some.HasScope("read") || some.HasScope("write") {
		t.Errorf("got %+v and %+v", all, some)
	}
	for token, given := range map[string]string{"right": "righ", "": ""} {
		if _, err := runtime.StaticToken(token)(t.Context(), given); err == nil {
			t.Errorf("%q passed for %q", given, token)
		}
	}
}

func TestTheRateLimitIsForEachCaller(t *testing.T) {
	t.Parallel()
	url, _ := listen(t, newServer(t, runtime.Options{Verifier: verifyAny, RateLimit: 1e-6, RateBurst: 2}))
	c := httpClient(t, url, modern)
	for _, user := range []string{"Bearer user-1", "Bearer user-2"} {
		for _, status := range []int{200, 200, 429} {
			c.post(status, c.toolCall("echo", "{}"), "Authorization", user)
		}
		c.post(http.StatusOK, c.message("tools/list", ""), "Authorization", user)
	}
}

func TestTheFirstChallengeNamesTheScopesToAskFor(t *testing.T) {
	t.Parallel()
	url, _ := listen(t, newServer(t, runtime.Options{Verifier: verifyAny, Scopes: []string{"profile", "read"}}))
	c := httpClient(t, url, modern)
	for _, test := range []struct {
		authorization, scopes string
		status                int
	}{
		{"", "profile read", 401},
		{"Bearer expired", "profile read", 401},
		{"Bearer user+read", "read write profile", 403},
	} {
		_, header := c.do(test.status, http.MethodPost, c.toolCall("admin", "{}"), "Authorization", test.authorization)
		if got := header.Get("WWW-Authenticate"); !strings.Contains(got, `scope="`+test.scopes+`"`) {
			t.Errorf("%q got the challenge %s, want the scopes %q", test.authorization, got, test.scopes)
		}
	}
	c.url = strings.Replace(url, "/mcp", "/.well-known/oauth-protected-resource/mcp", 1)
	metadata, _ := c.do(http.StatusOK, http.MethodGet, "")
	metadata.want(t, "scopes_supported", `["profile","read"]`)

	spaced := runtime.Options{Scopes: []string{"read write"}}
	if _, err := runtime.NewServer(spaced); !strings.Contains(fmt.Sprint(err), "its own element") {
		t.Errorf("two scopes in one string gave %v", err)
	}
}

func TestASubscriptionFailsWhenItsTokenExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shortLived := func(context.Context, string) (*runtime.Caller, error) {
			return &runtime.Caller{Subject: "user", Expiry: time.Now().Add(20 * time.Second)}, nil
		}
		handler := newServer(t, runtime.Options{Verifier: shortLived}).Handler()
		c := httpClient(t, "http://localhost/mcp", modern)
		c.header.Set("Authorization", "Bearer token")
		body := c.record(t.Context(), handler, c.message("subscriptions/listen", `"notifications":{}`)).Body
		if !strings.Contains(body.String(), "\n:\n") {
			t.Errorf("the stream had no keep-alive: %s", body)
		}
		c.receive(body)
		c.next().want(t, "method", "notifications/subscriptions/acknowledged")
		c.next().want(t, "id", "1", "error.code", "-31002", "error.message", "~token has expired")
	})
}
