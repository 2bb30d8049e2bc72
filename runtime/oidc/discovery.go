package oidc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// maxMetadataBytes limits an issuer's metadata document.
const maxMetadataBytes = 1 << 20

// findKeys returns the URL of an issuer's keys. It tries the places where MCP
// clients look for its metadata: those of OpenID Connect and of RFC 8414.
func findKeys(ctx context.Context, client *http.Client, issuer string) (string, error) {
	u, err := url.Parse(issuer)
	if err != nil {
		return "", err
	}
	origin, path := u.Scheme+"://"+u.Host, strings.TrimSuffix(u.EscapedPath(), "/")
	places := []string{
		origin + path + "/.well-known/openid-configuration",
		origin + "/.well-known/oauth-authorization-server" + path,
	}
	if path != "" {
		places = append(places, origin+"/.well-known/openid-configuration"+path)
	}
	var problems []error
	for _, place := range places {
		keys, err := readKeysURL(ctx, client, place, issuer)
		if err == nil {
			return keys, nil
		}
		if _, unreachable := errors.AsType[*url.Error](err); unreachable {
			return "", err // The other places are on the same host.
		}
		problems = append(problems, fmt.Errorf("%s: %w", place, err))
	}
	return "", errors.Join(problems...)
}

func readKeysURL(ctx context.Context, client *http.Client, place, issuer string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, place, nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", errors.New(response.Status)
	}
	var metadata struct {
		Issuer string `json:"issuer"`
		Keys   string `json:"jwks_uri"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxMetadataBytes)).Decode(&metadata)
	switch {
	case err != nil:
		return "", fmt.Errorf("it is not a metadata document: %w", err)
	case metadata.Issuer != issuer:
		return "", fmt.Errorf("its issuer %q did not match Config.Issuer", metadata.Issuer)
	case metadata.Keys == "":
		return "", errors.New("it has no jwks_uri, so no token could be checked")
	}
	return metadata.Keys, nil
}
