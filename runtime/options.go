package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Options configure a server. The zero value of every field is a working default.
type Options struct {
	// Name, Title and Version tell clients what the server is. Name defaults to the program's.
	Name, Title, Version string
	// Instructions tell the model how to use the server.
	Instructions string

	// Profile chooses the schemas that are listed. The default is [ProfilePortable].
	Profile Profile
	// Groups, if any, are the only groups offered. An item with no group is always offered.
	Groups []string
	// ReadOnly offers only the tools that are marked read-only.
	ReadOnly bool
	// Filter decides whether a request may see an item. A hidden item is neither
	// listed nor callable. The result must depend only on the request.
	Filter func(*Request, Item) bool
	// Middleware wraps the handler of every tool, prompt and resource. The first is outermost.
	Middleware []Middleware
	// ErrorText chooses what a client is told of an error from a handler or from middleware.
	// By default that is the text of the error and of its causes. It is not called for
	// [ErrInvalidArguments] or a [ProtocolError], which are written for the client.
	ErrorText func(ctx context.Context, err error) string
	// Complete suggests values for the arguments that are not enums.
	Complete Completer
	// Tasks stores the calls that run as tasks. The default is [NewMemoryTaskStore] with its default limits.
	Tasks TaskStore
	// Logger gets the server's own log. The default is [slog.Default].
	Logger *slog.Logger
	// LogLevel, if not nil, replaces the minimum level of Logger for the server's own log.
	LogLevel slog.Leveler
	// Observe sees every request, for metrics, traces or an audit log.
	Observe Observer
	// Ready checks what the program depends on, such as its database. While it returns an error, /readyz fails.
	Ready func(context.Context) error

	// MaxRequestBytes limits one incoming message. The default is 16 MiB.
	MaxRequestBytes int
	// MaxDecodedBytes limits the memory that one request's arguments take, as
	// JSON text and as Go values together. The default is 128 MiB, or 8 times
	// MaxRequestBytes if that is more.
	MaxDecodedBytes int
	// MaxReplyBytes limits one reply. The default is 8 MiB.
	MaxReplyBytes int
	// MaxTextBytes is where a tool's text is cut. The default is 100 KiB.
	MaxTextBytes int
	// MaxDepth limits the nesting of JSON. The default is 256.
	MaxDepth int
	// MaxInFlight limits the requests that are being answered at once. The default is 1,024.
	MaxInFlight int
	// MaxSessions limits the HTTP sessions that are remembered, and the open
	// notification streams. The default is 10,000 of each.
	MaxSessions int
	// RateLimit is how many calls per second each caller may make. The default is no limit.
	RateLimit float64
	// RateBurst is how many calls a caller may make at once. The default is RateLimit, rounded up.
	RateBurst int

	// GracePeriod is how long calls may take to finish once the server stops. The default is 10 seconds.
	GracePeriod time.Duration
	// StallTimeout is how long an HTTP client may take to send a request, or to
	// accept a message. The default is one minute.
	StallTimeout time.Duration
	// SessionIdleTimeout is how long an unused HTTP session is remembered, and how long
	// a call in a session continues after its connection is lost. The default is one hour.
	SessionIdleTimeout time.Duration
	// SessionTTL is how long the id of an HTTP session is valid. The default is 24 hours.
	SessionTTL time.Duration
	// StateTTL is how long a client has to answer an input request. The default is 10 minutes.
	StateTTL time.Duration
	// TaskTTL is how long a task is kept after it ends. The default is one hour.
	TaskTTL time.Duration
	// CacheTTL is how long clients may cache lists and static resources. The
	// default is one minute, and a negative value forbids caching.
	CacheTTL time.Duration

	// HTTP is the address at which [Run] listens instead of using stdio. With
	// no host, as in ":8080", it is loopback.
	HTTP string
	// KeepAlive is how often a running HTTP request gets an event-stream comment,
	// so that proxies do not close it. A reply that takes this long is therefore
	// sent as an event stream, if the client's Accept header names that type. The
	// default is 15 seconds, and a negative value turns it off.
	KeepAlive time.Duration
	// SessionOptional serves HTTP clients of the revisions before 2026-07-28 that
	// never send the session id back. Their handlers cannot ask the client for input.
	SessionOptional bool
	// AllowUnauthenticated lets [Run] listen beyond loopback with no Verifier.
	AllowUnauthenticated bool
	// AllowedHosts are the names that the Host header may hold, besides
	// localhost, IP addresses and the host of ResourceURL. "*" allows all.
	AllowedHosts []string
	// AllowedOrigins are the web origins, such as "https://app.example.com", whose pages may call the server.
	AllowedOrigins []string
	// Verifier checks the bearer token of every HTTP request.
	Verifier Verifier
	// ResourceURL is the URL at which clients reach the MCP endpoint, for the
	// protected-resource metadata. By default it is taken from each request.
	ResourceURL string
	// AuthorizationServers are the issuers from which clients get their tokens.
	AuthorizationServers []string
	// Scopes are the OAuth scopes that clients ask for when they first sign in.
	// By default a client asks for every scope that some tool needs.
	Scopes []string
	// SigningKey signs session ids and request state. Replicas must share it.
	// It has at least 32 bytes, and the default is a random key for this server alone.
	SigningKey []byte
}

const minSigningKeyBytes = 32

func (o *Options) check() error {
	if min(o.MaxRequestBytes, o.MaxReplyBytes, o.MaxTextBytes, o.MaxDepth, o.MaxInFlight, o.MaxSessions, o.RateBurst) < 0 ||
		min(o.GracePeriod, o.StallTimeout, o.SessionIdleTimeout, o.SessionTTL, o.StateTTL, o.TaskTTL) < 0 ||
		o.MaxDecodedBytes < 0 || o.RateLimit < 0 {
		return errors.New("a limit or a timeout in the options is negative; leave it zero for the default")
	}
	if n := len(o.SigningKey); n > 0 && n < minSigningKeyBytes {
		return fmt.Errorf("the signing key (Options.SigningKey or %s) has %d bytes, and needs at least %d",
			keyVariable, n, minSigningKeyBytes)
	}
	for _, host := range o.AllowedHosts {
		if host != "*" && strings.ContainsAny(host, "/*, ") {
			return fmt.Errorf(`an allowed host must be one whole name, like mcp.example.com, or "*", `+
				`and %q would match nothing`, host)
		}
	}
	for _, origin := range o.AllowedOrigins {
		_, host, _ := strings.Cut(strings.TrimSuffix(origin, "/"), "://")
		if origin != "*" && origin != "null" && (host == "" || strings.ContainsAny(host, "/*, ")) {
			return fmt.Errorf(`an allowed origin must be one whole origin, like https://app.example.com, or "*", `+
				`and %q would match nothing`, origin)
		}
	}
	for _, scope := range o.Scopes {
		if scope == "" || strings.ContainsFunc(scope, func(c rune) bool { return c <= ' ' || c > '~' || c == '"' || c == '\\' }) {
			return fmt.Errorf("%q in Options.Scopes is not an OAuth scope; give each scope as its own element, without spaces", scope)
		}
	}
	return checkResourceURL(o.ResourceURL)
}

func checkResourceURL(text string) error {
	if text == "" {
		return nil
	}
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Fragment != "" || u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf("the resource URL must be like https://example.com/mcp, and is %q", text)
	}
	return nil
}

func programName() string {
	if len(os.Args) == 0 {
		return ""
	}
	return filepath.Base(os.Args[0])
}

func (o *Options) applyDefaults() {
	o.Name = cmp.Or(o.Name, programName())
	o.Version = cmp.Or(o.Version, "0.0.0")
	o.Profile = cmp.Or(o.Profile, ProfilePortable)
	o.Logger = cmp.Or(o.Logger, slog.Default())
	if o.LogLevel != nil {
		o.Logger = slog.New(levelHandler{o.Logger.Handler(), o.LogLevel})
	}
	o.MaxRequestBytes = cmp.Or(o.MaxRequestBytes, 16<<20)
	o.MaxDecodedBytes = cmp.Or(o.MaxDecodedBytes, max(128<<20, 8*min(o.MaxRequestBytes, math.MaxInt/8)))
	o.MaxReplyBytes = cmp.Or(o.MaxReplyBytes, 8<<20)
	o.MaxTextBytes = cmp.Or(o.MaxTextBytes, 100<<10)
	o.MaxDepth = cmp.Or(o.MaxDepth, 256)
	o.MaxInFlight = cmp.Or(o.MaxInFlight, 1024)
	o.MaxSessions = cmp.Or(o.MaxSessions, 10_000)
	if math.IsInf(o.RateLimit, 1) {
		o.RateLimit = 0
	}
	o.RateBurst = cmp.Or(o.RateBurst, int(min(math.Ceil(o.RateLimit), math.MaxInt32)))
	o.GracePeriod = cmp.Or(o.GracePeriod, 10*time.Second)
	o.StallTimeout = cmp.Or(o.StallTimeout, time.Minute)
	o.SessionIdleTimeout = cmp.Or(o.SessionIdleTimeout, time.Hour)
	o.SessionTTL = cmp.Or(o.SessionTTL, 24*time.Hour)
	o.StateTTL = cmp.Or(o.StateTTL, 10*time.Minute)
	o.KeepAlive = cmp.Or(o.KeepAlive, 15*time.Second)
	o.TaskTTL = cmp.Or(o.TaskTTL, time.Hour)
	o.CacheTTL = max(cmp.Or(o.CacheTTL, time.Minute), 0)
}
