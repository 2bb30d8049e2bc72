package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// tokenSource keeps an OAuth access token. The library's own would fetch under
// the context that it was made with, so that a call could not give up waiting.
type tokenSource struct {
	config  clientcredentials.Config
	http    *http.Client
	current atomic.Pointer[oauth2.Token]
	// fetching is a lock that can be given up on.
	fetching chan struct{}
}

func newTokenSource(client *http.Client, endpoint *url.URL, id, secret string, scopes []string) *tokenSource {
	return &tokenSource{
		config:   clientcredentials.Config{ClientID: id, ClientSecret: secret, TokenURL: endpoint.String(), Scopes: scopes},
		http:     client,
		fetching: make(chan struct{}, 1),
	}
}

func (s *tokenSource) get(ctx context.Context) (string, error) {
	select {
	case s.fetching <- struct{}{}:
		defer func() { <-s.fetching }()
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	if token := s.current.Load(); token.Valid() {
		return token.AccessToken, nil
	}
	token, err := s.config.Token(context.WithValue(ctx, oauth2.HTTPClient, s.http))
	if err != nil {
		return "", tokenError(ctx, err)
	}
	s.current.Store(token)
	return token.AccessToken, nil
}

// outageError is a failure to get a token that may soon pass.
type outageError struct{ error }

func tokenError(ctx context.Context, err error) error {
	_, transient := errors.AsType[*url.Error](err)
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		transient = isTransient(refusal.Response.StatusCode)
		err = fmt.Errorf("the token endpoint answered %s: %s", status(refusal.Response), cmp.Or(refusal.ErrorCode, "no reason given"))
	}
	if err = fmt.Errorf("cannot get an OAuth token: %w", cause(ctx, err)); transient {
		return outageError{err}
	}
	return err
}

// forget drops a token that the backend refused, unless a newer one has replaced it.
func (s *tokenSource) forget(refused string) {
	if token := s.current.Load(); token != nil && token.AccessToken == refused {
		s.current.CompareAndSwap(token, nil)
	}
}
