package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// tokenSource caches an OAuth access token. The library's own TokenSource fetches
// with the context that it was made with, so a call could not stop waiting for it.
type tokenSource struct {
	http    *http.Client
	current atomic.Pointer[oauth2.Token]

	// fetching is a lock that a call can stop waiting for. It guards the fields below.
	fetching chan struct{}
	config   clientcredentials.Config
	// notBefore is when the endpoint's last Retry-After ends. Until then every call gets refusal.
	notBefore time.Time
	refusal   failure
}

func newTokenSource(client *http.Client, endpoint *url.URL, id, secret string, scopes []string) *tokenSource {
	return &tokenSource{
		config:   clientcredentials.Config{ClientID: id, ClientSecret: secret, TokenURL: endpoint.String(), Scopes: scopes},
		http:     client,
		fetching: make(chan struct{}, 1),
	}
}

// get returns a token, or the reason that there is none. The caller hides the secrets in that reason.
func (s *tokenSource) get(ctx context.Context) (string, *failure) {
	select {
	case s.fetching <- struct{}{}:
		defer func() { <-s.fetching }()
	case <-ctx.Done():
		return "", &failure{text: context.Cause(ctx).Error()}
	}
	if token := s.current.Load(); token.Valid() {
		return token.AccessToken, nil
	}
	if wait := time.Until(s.notBefore); wait > 0 {
		again := s.refusal
		again.retryAfter = wait
		return "", &again
	}
	token, err := s.fetch(context.WithValue(ctx, oauth2.HTTPClient, s.http))
	if err != nil {
		failed := tokenFailure(ctx, err)
		s.refusal, s.notBefore = *failed, time.Now().Add(min(failed.retryAfter, maxTokenPause))
		return "", failed
	}
	s.current.Store(token)
	return token.AccessToken, nil
}

// maxTokenPause keeps one mistaken Retry-After from stopping every call for good.
const maxTokenPause = 5 * time.Minute

// fetch sends the client's secret in a header, and if that is refused, in the form.
// The library can do that by itself, but it would also repeat a request that got a 429.
func (s *tokenSource) fetch(ctx context.Context) (*oauth2.Token, error) {
	config := s.config
	config.AuthStyle = cmp.Or(config.AuthStyle, oauth2.AuthStyleInHeader)
	token, err := config.Token(ctx)
	if err != nil && s.config.AuthStyle == oauth2.AuthStyleAutoDetect && mayBeWrongStyle(err) {
		config.AuthStyle = oauth2.AuthStyleInParams
		token, err = config.Token(ctx)
	}
	if err == nil {
		s.config.AuthStyle = config.AuthStyle
	}
	return token, err
}

func mayBeWrongStyle(err error) bool {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// Some endpoints answer 500 to a request that they do not understand.
		code := refusal.Response.StatusCode
		return code == http.StatusInternalServerError || !isTransient(code)
	}
	_, noReply := errors.AsType[*url.Error](err)
	return !noReply
}

func tokenFailure(ctx context.Context, err error) *failure {
	const start = "cannot get an OAuth token: "
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return &failure{
			text: fmt.Sprintf(start+"the token endpoint answered %s: %s",
				status(refusal.Response), cmp.Or(refusal.ErrorCode, "no reason given")),
			transient:  isTransient(refusal.Response.StatusCode),
			retryAfter: retryAfter(refusal.Response.Header.Get("Retry-After")),
		}
	}
	_, noReply := errors.AsType[*url.Error](err)
	return &failure{text: start + cause(ctx, err).Error(), transient: noReply && mayPass(err)}
}

// forget drops a token that the backend refused, unless a newer one has replaced it.
func (s *tokenSource) forget(refused string) {
	if token := s.current.Load(); token != nil && token.AccessToken == refused {
		s.current.CompareAndSwap(token, nil)
	}
}
