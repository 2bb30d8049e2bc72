package oidc_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/mcpgen/mcpgen/internal/testing/testtools"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/oidc"
)

// startAuthorizationServer serves RFC 8414 metadata and a token endpoint. A token
// is for the resource that the client names, and its code is the scopes to grant.
func startAuthorizationServer(t *testing.T) string {
	keys, _ := start(t)
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	reply := func(w http.ResponseWriter, body claims) {
		w.Header().Set("Content-Type", "application/json")
		json.NewEncoder(w).Encode(body)
	}
	mux.HandleFunc("/.well-known/oauth-authorization-server", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, claims{
			"issuer": server.URL, "jwks_uri": keys.URL + "/keys",
			"authorization_endpoint": server.URL + "/authorize", "token_endpoint": server.URL + "/token",
			"code_challenge_methods_supported": []string{"S256"},
		})
	})
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		token := keys.token(claims{"iss": server.URL, "aud": r.FormValue("resource"), "scope": r.FormValue("code")})
		reply(w, claims{"access_token": token, "token_type": "Bearer"})
	})
	return server.URL
}

func TestTheOfficialClientSignsIn(t *testing.T) {
	issuer := startAuthorizationServer(t)
	front := httptest.NewUnstartedServer(nil)
	endpoint := "http://" + front.Listener.Addr().String() + "/mcp"
	verifier, err := oidc.NewVerifier(t.Context(), oidc.Config{Issuer: issuer, Audience: endpoint})
	if err != nil {
		t.Fatal(err)
	}
	server, err := runtime.NewServer(runtime.Options{
		Verifier: verifier, ResourceURL: endpoint, AuthorizationServers: []string{issuer}, Scopes: []string{"basic"},
	}, new(testtools.Tools).MCPRouter())
	if err != nil {
		t.Fatal(err)
	}
	front.Config.Handler = server.Handler()
	front.Start()
	defer front.Close()

	for _, query := range []string{"", "?profile=exact"} {
		var asked []string
		handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
			PreregisteredClient: &oauthex.ClientCredentials{ClientID: "client"},
			RedirectURL:         front.URL + "/callback",
			AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
				page, err := url.Parse(args.URL)
				if err != nil {
					return nil, err
				}
				asked = append(asked, page.Query().Get("scope"))
				return &auth.AuthorizationResult{Code: page.Query().Get("scope"), State: page.Query().Get("state")}, nil
			},
		})
		if err != nil {
			t.Fatal(err)
		}
		client := mcp.NewClient(&mcp.Implementation{Name: "client", Version: "1"}, nil)
		session, err := client.Connect(t.Context(),
			&mcp.StreamableClientTransport{Endpoint: endpoint + query, OAuthHandler: handler}, nil)
		if err != nil {
			t.Fatalf("at /mcp%s: %v", query, err)
		}
		if _, err := session.ListTools(t.Context(), nil); err != nil || !slices.Equal(asked, []string{"basic"}) {
			t.Errorf("at /mcp%s: the client asked for the scopes %q, and got %v", query, asked, err)
		}
		session.Close()
	}
}
