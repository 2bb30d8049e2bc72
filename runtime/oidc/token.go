package oidc

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
)

// checkType refuses a JWT whose header says that it is something other than an
// access token, such as logout+jwt. Many issuers give access tokens the general
// type JWT, or none, so those pass unless requireAccessToken is set.
func checkType(token string, requireAccessToken bool) error {
	encoded, _, _ := strings.Cut(token, ".")
	var header struct {
		Type string `json:"typ"`
	}
	decoded, err := base64.RawURLEncoding.DecodeString(encoded)
	if err == nil {
		err = json.Unmarshal(decoded, &header)
	}
	if err != nil {
		return errors.New("oidc: the token is not a JWT")
	}
	switch kind := strings.TrimPrefix(strings.ToLower(header.Type), "application/"); {
	case kind == "at+jwt":
	case requireAccessToken:
		return fmt.Errorf("oidc: the token has the type %.64q, and Config.RequireAccessTokenType requires at+jwt", header.Type)
	case strings.HasSuffix(kind, "+jwt"):
		return fmt.Errorf("oidc: the token has the type %.64q, so it is not an access token", header.Type)
	}
	return nil
}

// checkUse refuses a token whose claims say that it must not be used as a bearer token.
func checkUse(token *oidc.IDToken) error {
	const logoutEvent = "http://schemas.openid.net/event/backchannel-logout"
	var claims map[string]json.RawMessage
	if err := token.Claims(&claims); err != nil {
		return fmt.Errorf("oidc: reading the claims: %w", err)
	}
	if confirmation := claims["cnf"]; confirmation != nil && string(confirmation) != "null" {
		return errors.New("oidc: the token is bound to a key by its cnf claim, " +
			"and this server cannot check that the client has the key")
	}
	// A logout token does not have to declare its type.
	var events map[string]json.RawMessage
	if json.Unmarshal(claims["events"], &events) == nil && events[logoutEvent] != nil {
		return errors.New("oidc: the token is a logout token")
	}
	return nil
}

func checkAudience(token *oidc.IDToken, want string) error {
	matches := func(audience string) bool { return canonicalAudience(audience) == canonicalAudience(want) }
	if !slices.Contains(token.Audience, want) && !slices.ContainsFunc(token.Audience, matches) {
		return fmt.Errorf("oidc: expected audience %q got %q", want, token.Audience)
	}
	return nil
}

// canonicalAudience removes the differences between URLs that name the same MCP
// endpoint: the letter case of the scheme and the host, a path of only "/", and
// the profile parameter, which a client includes if it connects with one.
func canonicalAudience(audience string) string {
	u, err := url.Parse(audience)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return audience
	}
	u.Host = strings.ToLower(u.Host)
	if u.Path == "/" {
		u.Path = ""
	}
	u.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(parameter string) bool {
		return strings.HasPrefix(parameter, "profile=")
	}), "&")
	return u.String()
}
