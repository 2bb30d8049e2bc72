package oidc_test

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/mcpgen/mcpgen/runtime/oidc"
)

// typed returns a valid token with a typ header.
func (i *issuer) typed(kind string) string {
	encode := base64.RawURLEncoding.EncodeToString
	signed := encode(fmt.Appendf(nil, `{"alg":"EdDSA","kid":%q,"typ":%q}`, i.keyID, kind)) + "." + encode([]byte(i.payload(nil)))
	return signed + "." + encode(ed25519.Sign(i.key, []byte(signed)))
}

func TestOnlyBearerAccessTokensAreAccepted(t *testing.T) {
	issuer, byDefault := start(t)
	strictly, err := oidc.NewVerifier(t.Context(), oidc.Config{Issuer: issuer.URL, Audience: audience, RequireAccessTokenType: true})
	if err != nil {
		t.Fatal(err)
	}
	logout := claims{"events": claims{"http://schemas.openid.net/event/backchannel-logout": claims{}}}
	for _, test := range []struct {
		name, token         string
		byDefault, strictly bool
	}{
		{"at+jwt", issuer.typed("at+jwt"), true, true},
		{"application/AT+JWT", issuer.typed("application/AT+JWT"), true, true},
		{"JWT", issuer.typed("JWT"), true, false},
		{"no type", issuer.token(nil), true, false},
		{"an events claim of the issuer's own", issuer.token(claims{"events": []string{"a"}}), true, false},
		{"logout+jwt", issuer.typed("logout+jwt"), false, false},
		{"oauth-id-jag+jwt", issuer.typed("oauth-id-jag+jwt"), false, false},
		{"a logout token with no type", issuer.token(logout), false, false},
		{"cnf", issuer.token(claims{"cnf": claims{"jkt": "thumbprint"}}), false, false},
	} {
		_, defaultErr := byDefault(t.Context(), test.token)
		_, strictErr := strictly(t.Context(), test.token)
		if (defaultErr == nil) != test.byDefault || (strictErr == nil) != test.strictly {
			t.Errorf("%s: got %v by default, and %v with RequireAccessTokenType", test.name, defaultErr, strictErr)
		}
	}
}

func TestAudiences(t *testing.T) {
	issuer, verifier := start(t)
	for aud, want := range map[string]bool{
		"HTTPS://Tools.Example.COM/mcp":      true,
		audience + "?profile=exact":          true,
		audience + "?profile=exact&tenant=a": false,
		audience + "/other":                  false,
		"https://tools.example.com/MCP":      false,
		"http://tools.example.com/mcp":       false,
		"https://tools.example.com:8443/mcp": false,
	} {
		if _, err := verifier(t.Context(), issuer.token(claims{"aud": aud})); (err == nil) != want {
			t.Errorf("%s: got %v", aud, err)
		}
	}
}

func TestAccessTokensMayUseAnotherAlgorithmThanIDTokens(t *testing.T) {
	issuer := startIssuer()
	defer issuer.Close()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	issuer.provider.Algorithms = []string{"RS256"}
	issuer.provider.PublicKeys = []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "ec", Algorithm: "ES256"}}
	verifier, err := oidc.NewVerifier(t.Context(), oidc.Config{Issuer: issuer.URL, Audience: audience})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := verifier(t.Context(), oidctest.SignIDToken(key, "ec", "ES256", issuer.payload(nil))); err != nil {
		t.Error(err)
	}
}

func TestEveryPlaceOfMetadata(t *testing.T) {
	keys, _ := start(t)
	for place, path := range map[string]string{
		"/.well-known/oauth-authorization-server":        "",
		"/.well-known/oauth-authorization-server/tenant": "/tenant",
		"/.well-known/openid-configuration/tenant":       "/tenant",
		"/tenant/.well-known/openid-configuration":       "/tenant/",
	} {
		mux := http.NewServeMux()
		mux.HandleFunc(place, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `{"issuer":%q,"jwks_uri":%q}`, "http://"+r.Host+path, keys.URL+"/keys")
		})
		server := httptest.NewServer(mux)
		t.Cleanup(server.Close)
		verifier, err := oidc.NewVerifier(t.Context(), oidc.Config{Issuer: server.URL + path, Audience: audience})
		if err == nil {
			_, err = verifier(t.Context(), keys.token(claims{"iss": server.URL + path}))
		}
		if err != nil {
			t.Errorf("%s: %v", place, err)
		}
	}
}
