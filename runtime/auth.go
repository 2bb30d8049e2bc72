package runtime

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"slices"
	"time"
)

// Caller is the user or the client that a bearer token identifies.
type Caller struct {
	// Subject identifies the caller. Sessions, request state and the rate limit are bound to it.
	Subject string
	// Scopes are the OAuth scopes that the token grants.
	Scopes []string
	// Expiry, if not zero, is when the token stops being valid. Notification streams end then.
	Expiry time.Time
	// Claims is a JSON object with whatever else the verifier knows, or nil.
	Claims []byte

	unrestricted bool
}

// HasScope reports whether the caller has a scope. A nil Caller has none.
func (c *Caller) HasScope(scope string) bool {
	return c != nil && (c.unrestricted || slices.Contains(c.Scopes, scope))
}

// identity is what sessions, request state and rate limits are bound to. An
// anonymous request never matches an authenticated caller, even one with an empty subject.
func (c *Caller) identity() string {
	if c == nil || c == anonymousCaller {
		return ""
	}
	return "=" + c.Subject
}

type callerKey struct{}

// anonymousCaller stands for the nil that was given to WithCaller. It differs from no
// caller in one way: scopes are checked, and it has none. The program never sees it.
var anonymousCaller = &Caller{}

// WithCaller says who is calling, for a program that authenticates requests in its
// own HTTP middleware. Put the result in the request that goes to [Server.Handler],
// or to an SDK's server with mounted tools. The caller's scopes are then checked
// as a token's are. A nil caller is an anonymous one, who has no scopes, and for
// whom [Request.Caller] is nil.
//
// A server that has a [Verifier] ignores it over HTTP.
func WithCaller(ctx context.Context, caller *Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, cmp.Or(caller, anonymousCaller))
}

func callerFrom(ctx context.Context) *Caller {
	caller, _ := ctx.Value(callerKey{}).(*Caller)
	return caller
}

// Verifier checks a bearer token. If it returns an error, the request gets a
// 401, or a 503 if that is [ErrUnavailable]. The client is not shown the error.
type Verifier func(ctx context.Context, token string) (*Caller, error)

// ErrUnavailable is how a [Verifier] says that it could not check the token, as
// opposed to finding it invalid.
var ErrUnavailable error = constantError("the token cannot be checked at present")

// StaticToken returns a verifier that accepts one token. Its caller has the
// subject "static" and the given scopes, or every scope if none is given.
func StaticToken(token string, scopes ...string) Verifier {
	want := sha256.Sum256([]byte(token))
	return func(_ context.Context, given string) (*Caller, error) {
		got := sha256.Sum256([]byte(given))
		if subtle.ConstantTimeCompare(got[:], want[:]) != 1 || given == "" {
			return nil, errors.New("it is not the server's token")
		}
		return &Caller{Subject: "static", Scopes: scopes, unrestricted: len(scopes) == 0}, nil
	}
}

// checkScopes refuses a caller who lacks one of the scopes. Scopes do not apply to a request without a caller.
func checkScopes(caller *Caller, scopes []string) error {
	for _, scope := range scopes {
		if caller != nil && !caller.HasScope(scope) {
			err := refuse(http.StatusForbidden, CodeDenied, "insufficient_scope: the token lacks the scope %q", scope)
			err.scopes = scopes
			return err
		}
	}
	return nil
}

// noteHTTP is called before the server first answers over HTTP.
func (s *Server) noteHTTP() {
	s.editing.Lock()
	defer s.editing.Unlock()
	s.servesHTTP = true
	s.warnOfScopes()
}

// warnOfScopes logs, once, that scopes are not enforced. The caller holds s.editing.
func (s *Server) warnOfScopes() {
	if !s.servesHTTP || s.opts.Verifier != nil {
		return
	}
	for _, e := range s.catalog.Load().entries[KindTool] {
		if len(e.Tool.Scopes) > 0 && !s.warnedOfScopes {
			s.warnedOfScopes = true
			s.opts.Logger.Warn("scopes are not checked, so any HTTP client can call the tools that have them; "+
				"set Options.Verifier, unless your middleware calls runtime.WithCaller", "tool", e.Name)
		}
	}
}
