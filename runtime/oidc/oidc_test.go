package oidc_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"go.uber.org/goleak"

	"github.com/mcpgen/mcpgen/internal/testing/testtools"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/oidc"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const audience = "https://tools.example.com/mcp"

type issuer struct {
	*httptest.Server
	mu       sync.Mutex
	key      ed25519.PrivateKey
	keyID    string
	provider oidctest.Server
}

func startIssuer() *issuer {
	i := &issuer{provider: oidctest.Server{Algorithms: []string{"EdDSA"}}}
	i.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		i.mu.Lock()
		defer i.mu.Unlock()
		i.provider.ServeHTTP(w, r)
	}))
	i.provider.SetIssuer(i.URL)
	i.changeKey("key-1")
	return i
}

func (i *issuer) changeKey(id string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	public, private, _ := ed25519.GenerateKey(nil)
	i.key, i.keyID = private, id
	i.provider.PublicKeys = []oidctest.PublicKey{{PublicKey: public, KeyID: id, Algorithm: "EdDSA"}}
}

type claims map[string]any

// token returns a valid token, with these claims changed. A nil value removes a claim.
func (i *issuer) token(changes claims) string {
	return oidctest.SignIDToken(i.key, i.keyID, "EdDSA", i.payload(changes))
}

func (i *issuer) payload(changes claims) string {
	all := claims{"iss": i.URL, "aud": audience, "sub": "user-1", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	encoded, _ := json.Marshal(all)
	return string(encoded)
}

func start(t *testing.T) (*issuer, runtime.Verifier) {
	t.Helper()
	i := startIssuer()
	t.Cleanup(i.Close)
	verifier, err := oidc.NewVerifier(t.Context(), oidc.Config{Issuer: i.URL, Audience: audience})
	if err != nil {
		t.Fatal(err)
	}
	return i, verifier
}

// protected is a server whose echo tool, alias repeat, is filtered from all but admins.
type protected struct {
	*httptest.Server
	log strings.Builder // read it only after Close
}

func protect(t *testing.T, verifier runtime.Verifier) *protected {
	t.Helper()
	p := new(protected)
	server, err := runtime.NewServer(runtime.Options{
		Verifier: verifier,
		Logger:   slog.New(slog.NewTextHandler(&p.log, &slog.HandlerOptions{Level: slog.LevelDebug})),
		Filter: func(r *runtime.Request, item runtime.Item) bool {
			return item.Name != "echo" || r.Caller().HasScope("admin")
		},
	}, new(testtools.Tools).MCPRouter())
	if err != nil {
		t.Fatal(err)
	}
	p.Server = httptest.NewServer(server.Handler())
	t.Cleanup(p.Close)
	return p
}

// send lists the tools, or calls one, and returns the status, the challenge and the body in one line.
func (p *protected) send(t *testing.T, token, tool string) string {
	t.Helper()
	method, params := "tools/list", ""
	if tool != "" {
		method, params = "tools/call", `"name":"`+tool+`","arguments":{"n":1},`
	}
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, p.URL+"/mcp", strings.NewReader(
		`{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":{`+params+
			`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`))
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {method},
	}
	if tool != "" {
		request.Header.Set("Mcp-Name", tool)
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := p.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%d %s %s", response.StatusCode, response.Header.Get("WWW-Authenticate"), body)
}

func TestTokens(t *testing.T) {
	issuer, verifier := start(t)
	server := protect(t, verifier)
	scoped := func(changes claims) string {
		changes["scope"] = "profile"
		return issuer.token(changes)
	}
	stranger := startIssuer()
	defer stranger.Close()
	payload := strings.Split(scoped(claims{}), ".")[1]

	const invalid = `401 Bearer error="invalid_token"`
	cases := []struct{ name, token, want string }{
		{"valid", scoped(claims{}), `200  {"jsonrpc":"2.0","id":1,"result":`},
		{"one of several audiences", scoped(claims{"aud": []string{"other", audience}}), "200 "},
		{"missing", "", "401 Bearer resource_metadata="},
		{"not a JWT", "opaque-token", invalid},
		{"expired", scoped(claims{"exp": time.Now().Add(-time.Minute).Unix()}), invalid},
		{"no expiry", scoped(claims{"exp": nil}), invalid},
		{"not valid yet", scoped(claims{"nbf": time.Now().Add(time.Hour).Unix()}), invalid},
		{"wrong audience", scoped(claims{"aud": "https://other.example.com/mcp"}), invalid},
		{"no audience", scoped(claims{"aud": nil}), invalid},
		{"wrong issuer", scoped(claims{"iss": stranger.URL}), invalid},
		{"no subject", scoped(claims{"sub": nil}), invalid},
		{"wrong key", stranger.token(claims{"iss": issuer.URL, "scope": "profile"}), invalid},
		{"unsigned", base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + payload + ".", invalid},
		{"under-scoped", issuer.token(claims{"scope": "profiles admin"}), `403 Bearer error="insufficient_scope", scope="profile"`},
	}
	for _, c := range cases {
		got := server.send(t, c.token, "whoami")
		if !strings.HasPrefix(got, c.want) || strings.Contains(got, "user-1") != strings.HasPrefix(c.want, "200") {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
	server.Close()
	for _, c := range cases {
		if c.token != "" && strings.Contains(server.log.String(), c.token) {
			t.Errorf("the log holds the token %q", c.name)
		}
	}
}

func TestAFilteredToolCannotBeCalledByAnyName(t *testing.T) {
	issuer, verifier := start(t)
	server := protect(t, verifier)
	admin, reader := issuer.token(claims{"scope": "admin"}), issuer.token(nil)
	for tool, shown := range map[string]string{"": `"name":"echo"`, "echo": "structuredContent", "repeat": "structuredContent"} {
		if got := server.send(t, admin, tool); !strings.Contains(got, shown) {
			t.Errorf("an admin asking for %q got %s", tool, got)
		}
		got := server.send(t, reader, tool)
		if strings.Contains(got, shown) || tool != "" && got != strings.ReplaceAll(server.send(t, reader, "absent"), "absent", tool) {
			t.Errorf("a reader asking for %q got %s, want it to look absent", tool, got)
		}
	}
}

func TestClaims(t *testing.T) {
	issuer, verifier := start(t)
	for _, c := range []struct {
		claims  claims
		subject string
	}{
		{claims{"scope": "a  b"}, "user-1"},
		{claims{"scope": []string{"a", "b"}}, "user-1"},
		{claims{"scp": "a b", "client_id": "service-1"}, "user-1"},
		{claims{"scp": []string{"a", "b"}, "sub": nil, "client_id": "service-1"}, "service-1"},
	} {
		caller, err := verifier(t.Context(), issuer.token(c.claims))
		if err != nil || caller.Subject != c.subject || !slices.Equal(caller.Scopes, []string{"a", "b"}) ||
			caller.Expiry.IsZero() || !strings.Contains(string(caller.Claims), audience) {
			t.Errorf("%v: got %+v, %v", c.claims, caller, err)
		}
	}
}

func TestKeysAreFollowedAndRemembered(t *testing.T) {
	issuer, verifier := start(t)
	// go-oidc stores fetched keys just after it has answered, so a step may need a second try.
	accepted := func(token string) (err error) {
		for range 100 {
			if _, err = verifier(t.Context(), token); err == nil {
				return nil
			}
			time.Sleep(time.Millisecond)
		}
		return err
	}
	for _, id := range []string{"key-2", "key-3"} {
		issuer.changeKey(id)
		if err := accepted(issuer.token(nil)); err != nil {
			t.Fatalf("with %s: %v", id, err)
		}
	}
	issuer.Close()
	if err := accepted(issuer.token(nil)); err != nil {
		t.Errorf("with a known key, and the issuer down: %v", err)
	}
}

func TestAnIssuerThatIsDownIsNotABadToken(t *testing.T) {
	issuer, verifier := start(t)
	issuer.Close()
	if _, err := verifier(t.Context(), issuer.token(nil)); !errors.Is(err, runtime.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}

func TestBadConfig(t *testing.T) {
	issuer, _ := start(t)
	for want, config := range map[string]oidc.Config{
		"Config.Audience is empty": {Issuer: issuer.URL},
		`and is ""`:                {Audience: audience},
		`and is "ftp://`:           {Issuer: strings.Replace(issuer.URL, "http", "ftp", 1), Audience: audience},
		"did not match":            {Issuer: issuer.URL + "/", Audience: audience},
	} {
		if _, err := oidc.NewVerifier(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestOnlyTheStandardClaimsCount(t *testing.T) {
	issuer, verifier := start(t)
	caller, err := verifier(t.Context(),
		issuer.token(claims{"Scope": "admin", "SCP": "admin", "Scp": "admin", "org": claims{"scope": "admin"},
			"name": json.RawMessage(`"cut \ud83d"`)}))
	if err != nil || caller.Subject != "user-1" || len(caller.Scopes) > 0 {
		t.Errorf("got %+v and %v, want user-1 with no scopes", caller, err)
	}
	if caller, err := verifier(t.Context(), issuer.token(claims{"sub": nil, "Client_ID": "a"})); err == nil {
		t.Errorf("got %+v from a token with no subject", caller)
	}
}

func TestAnIssuerWithNoKeysStopsStartUp(t *testing.T) {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"issuer":"http://%s"}`, r.Host)
	}))
	defer issuer.Close()
	_, err := oidc.NewVerifier(t.Context(), oidc.Config{Issuer: issuer.URL, Audience: audience})
	if err == nil || !strings.Contains(err.Error(), "no jwks_uri") {
		t.Errorf("got %v", err)
	}
}
