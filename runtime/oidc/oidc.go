// Package oidc verifies the JWT access tokens of an OpenID Connect or OAuth issuer.
package oidc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/time/rate"

	"github.com/mcpgen/mcpgen/runtime"
)

const (
	issuerTimeout = 10 * time.Second
	// Every token with a bad signature makes go-oidc fetch the keys again, in
	// case they have changed. This limit keeps strangers from flooding the issuer that way.
	fetchInterval = time.Second
	fetchBurst    = 5
	// fetchFailure is the start of go-oidc's error when it cannot fetch the keys. That error has no type.
	fetchFailure = "failed to verify signature: fetching keys"
)

// Config says whose tokens to accept.
type Config struct {
	// Issuer is the issuer's URL, exactly as its tokens have it. It is https, unless it is loopback.
	Issuer string
	// Audience is what a token's aud claim must hold: usually the URL of this
	// server's MCP endpoint. It keeps out the tokens that were meant for other services.
	Audience string
	// RequireAccessTokenType accepts only tokens whose typ header is at+jwt, as
	// RFC 9068 requires. Set it if the issuer marks its access tokens that way.
	RequireAccessTokenType bool
	// HTTPClient reaches the issuer. The default gives up after 10 seconds.
	HTTPClient *http.Client
}

// NewVerifier reads the issuer's metadata, within ctx, and returns a verifier that
// checks each token's signature, issuer, audience and expiry. It refuses other
// kinds of JWT, such as logout tokens, and tokens that are bound to a key. It
// follows the issuer's changes of key, by fetching the keys again when a token
// fits none that it has. Until then, a key that was withdrawn is still trusted.
//
// The caller's subject is the token's sub claim, or else its client_id, and its
// scopes are those of the scope claim, or else of scp.
func NewVerifier(ctx context.Context, config Config) (runtime.Verifier, error) {
	if config.Audience == "" {
		return nil, errors.New("oidc: Config.Audience is empty; set it to the URL of this server's MCP endpoint")
	}
	if !isSecure(config.Issuer) {
		return nil, fmt.Errorf("oidc: Config.Issuer must be like https://login.example.com, and is %q", config.Issuer)
	}
	client := *cmp.Or(config.HTTPClient, &http.Client{Timeout: issuerTimeout})
	keysURL, err := findKeys(ctx, &client, config.Issuer)
	if err != nil {
		return nil, fmt.Errorf("oidc: discovering %s: %w", config.Issuer, err)
	}
	pace := rate.NewLimiter(rate.Every(fetchInterval), fetchBurst)
	client.Transport = pacedTransport{cmp.Or(client.Transport, http.DefaultTransport), pace}
	keys := oidc.NewRemoteKeySet(oidc.ClientContext(context.Background(), &client), keysURL)
	verifier := oidc.NewVerifier(config.Issuer, keys, &oidc.Config{
		SkipClientIDCheck: true, // checkAudience does it.
		// The metadata lists only the algorithms of ID tokens, so every public-key algorithm is allowed.
		SupportedSigningAlgs: []string{
			oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512,
			oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA,
		},
	})

	return func(ctx context.Context, token string) (*runtime.Caller, error) {
		if err := checkType(token, config.RequireAccessTokenType); err != nil {
			return nil, err
		}
		verified, err := verifier.Verify(ctx, token)
		if err != nil && strings.HasPrefix(err.Error(), fetchFailure) {
			return nil, fmt.Errorf("%w: %w", runtime.ErrUnavailable, err)
		}
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(checkAudience(verified, config.Audience), checkUse(verified)); err != nil {
			return nil, err
		}
		return callerOf(verified)
	}, nil
}

func isSecure(issuer string) bool {
	u, err := url.Parse(issuer)
	if err != nil || u.Host == "" {
		return false
	}
	address, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || u.Scheme == "http" && (u.Hostname() == "localhost" || address.IsLoopback())
}

func callerOf(token *oidc.IDToken) (*runtime.Caller, error) {
	var all json.RawMessage
	var claims struct {
		// encoding/json gives a key in another case to the first field that fits. These
		// come first, so that an issuer's own claim, such as "Scope", grants nothing.
		OtherClientID json.RawMessage `json:"CLIENT_ID"`
		OtherScope    json.RawMessage `json:"SCOPE"`
		OtherSCP      json.RawMessage `json:"SCP"`

		ClientID string `json:"client_id"`
		Scope    scopes `json:"scope"`
		SCP      scopes `json:"scp"`
	}
	if err := errors.Join(token.Claims(&all), token.Claims(&claims)); err != nil {
		return nil, fmt.Errorf("oidc: reading the claims: %w", err)
	}
	caller := &runtime.Caller{
		Subject: cmp.Or(token.Subject, claims.ClientID), Scopes: claims.Scope, Expiry: token.Expiry, Claims: all,
	}
	if caller.Subject == "" {
		// All such tokens would be one caller, and could use each other's sessions.
		return nil, errors.New("oidc: the token has neither sub nor client_id")
	}
	if len(caller.Scopes) == 0 {
		caller.Scopes = claims.SCP
	}
	return caller, nil
}

// scopes is a claim that issuers write as a list, or as one string with spaces.
type scopes []string

func (s *scopes) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*s = strings.Fields(text)
		return nil
	}
	return json.Unmarshal(data, (*[]string)(s))
}

type pacedTransport struct {
	next    http.RoundTripper
	limiter *rate.Limiter
}

func (t pacedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := t.limiter.Wait(request.Context()); err != nil {
		return nil, err
	}
	return t.next.RoundTrip(request)
}
